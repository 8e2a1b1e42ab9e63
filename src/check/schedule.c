#include "check/schedule.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "check/outcome.h"
#include "check/results.h"
#include "core/git.h"

#define MIN_JOBS 6 /* one component's usual checks; most of them wait more than they compute */
#define MAX_JOBS 64
#define PROGRESS_MS 100

struct job {
	struct check *check; /* NULL if the slot is free */
	struct strings reports_before;
	long tries;
	bool bound_by_budget;
};

struct scheduler {
	struct arena *arena;
	const struct repo *repo;
	const struct check_request *request;
	int64_t deadline;
	struct check_report *report;
	const struct builds *awaited; /* by each check */
	size_t slots, running;
	struct job jobs[MAX_JOBS];
	struct proc *procs[MAX_JOBS];
};

static size_t count_slots(void)
{
	long slots = 0;
	if (!str_to_long(str_of(getenv("REIN_JOBS")), &slots) || slots < 1) {
		long processors = sysconf(_SC_NPROCESSORS_ONLN);
		slots = processors > MIN_JOBS ? processors : MIN_JOBS;
	}
	return slots > MAX_JOBS ? MAX_JOBS : (size_t)slots;
}

static int64_t timeout_ms(const struct scheduler *scheduler, const struct command *command)
{
	enum stage stage = scheduler->request->stage;
	const unsigned slow_stages = STAGE_BIT(STAGE_CI) | STAGE_BIT(STAGE_SCHEDULED);
	bool unhurried = stage >= STAGE_CI || (command->stages && !(command->stages & ~slow_stages));
	long seconds = command->timeout	     ? command->timeout
		       : stage == STAGE_EDIT ? 30
		       : unhurried	     ? 3600
					     : 600;
	return seconds * 1000;
}

static void run_out_of_time(struct scheduler *scheduler, struct check *check)
{
	const char *budget = clock_duration(scheduler->arena, scheduler->request->budget_ms);
	outcome_set(check, CHECK_OUT_OF_TIME,
		    str_format(scheduler->arena, "the budget of %s ran out", budget),
		    scheduler->request->stage == STAGE_STOP
			    ? "Raise stop.budget, or move the command to the ci stage."
			    : NULL);
}

static void launch(struct scheduler *scheduler, size_t slot)
{
	struct job *job = &scheduler->jobs[slot];
	struct check *check = job->check;
	int64_t allowed = timeout_ms(scheduler, check->command), left = scheduler->deadline - clock_ms();
	job->bound_by_budget = scheduler->deadline && left < allowed;
	job->reports_before = results_before(scheduler->arena, scheduler->repo, check);
	job->tries++;
	struct proc_spec spec = {
		.argv = command_argv(scheduler->arena, check->shell_line),
		.dir = repo_path(scheduler->arena, scheduler->repo, check->component->path),
		.env = git_clean_env,
		.timeout_ms = !job->bound_by_budget ? allowed
			      : left > 0	    ? left
						    : 1,
		.max_output = CHECK_MAX_OUTPUT_MB * MB,
		.merge_output = true,
		.dies_with_us = true,
	};
	check->outcome = CHECK_RUNNING;
	scheduler->procs[slot] = proc_start(scheduler->arena, &spec);
}

static void collect(struct scheduler *scheduler, size_t slot, const struct proc_result *result)
{
	struct job *job = &scheduler->jobs[slot];
	struct check *check = job->check, earlier = *check;
	check->ms += result->ms;
	outcome_judge(scheduler->arena, scheduler->repo, result, &job->reports_before, check);
	if (result->end == PROC_TIMED_OUT && job->bound_by_budget) {
		/* A retry that the budget cuts short leaves the failure standing. */
		if (job->tries > 1) {
			check->output = earlier.output;
			outcome_set(check, CHECK_FAILED, earlier.reason, earlier.fix);
		} else {
			run_out_of_time(scheduler, check);
		}
	} else if (check->verdict == REVISE && job->tries <= check->command->retries) {
		launch(scheduler, slot);
		return;
	}
	check->flaky = check->outcome == CHECK_PASSED && job->tries > 1;
	if (check->outcome != CHECK_PASSED)
		outcome_keep_log(scheduler->arena, scheduler->repo, check);
	*job = (struct job){ 0 };
	scheduler->procs[slot] = NULL;
	scheduler->running--;
}

static bool is_over(const struct check *check)
{
	return check->outcome != CHECK_WAITING && check->outcome != CHECK_RUNNING;
}

/* A build that `check` is still waiting for or, before that, one that let it down. */
static const struct check *find_obstacle(const struct scheduler *scheduler, const struct check *check)
{
	const struct check *pending = NULL;
	vec_each(entry, &scheduler->awaited[check - scheduler->report->checks.items]) {
		const struct check *build = *entry;
		if (build == check || build->outcome == CHECK_PASSED)
			continue;
		if (!is_over(build))
			pending = build;
		else if (!build->command->advisory)
			return build;
	}
	return pending;
}

static void start(struct scheduler *scheduler, struct check *check)
{
	size_t slot = 0;
	while (scheduler->jobs[slot].check)
		slot++;
	scheduler->jobs[slot].check = check;
	scheduler->running++;
	launch(scheduler, slot);
}

/* Starts or settles what can be. Returns a check that must still wait: a build, if one must. */
static struct check *advance(struct scheduler *scheduler)
{
	struct check *waiting = NULL;
	vec_each(check, &scheduler->report->checks) {
		if (check->outcome != CHECK_WAITING)
			continue;
		const struct check *obstacle = find_obstacle(scheduler, check);
		if (obstacle && is_over(obstacle)) {
			outcome_set(check, CHECK_SKIPPED,
				    str_format(scheduler->arena, "%s did not pass", obstacle->label), NULL);
			return advance(scheduler);
		}
		if (scheduler->deadline && clock_ms() >= scheduler->deadline)
			run_out_of_time(scheduler, check);
		else if (!obstacle && scheduler->running < scheduler->slots)
			start(scheduler, check);
		else if (!waiting ||
			 (same(check->command->name, "build") && !same(waiting->command->name, "build")))
			waiting = check;
	}
	return waiting;
}

void schedule_run(struct arena *arena, const struct repo *repo, const struct check_request *request,
		  int64_t deadline, const struct builds *awaited, struct check_report *report)
{
	struct scheduler scheduler = {
		arena, repo, request, deadline, report, .awaited = awaited, .slots = count_slots()
	};

	for (struct check *waiting; (waiting = advance(&scheduler)) || scheduler.running;) {
		/* Components that need each other would wait for ever. */
		if (waiting && !scheduler.running)
			start(&scheduler, waiting);
		if (request->progress)
			request->progress(report, request->context);
		proc_poll(scheduler.procs, scheduler.slots, PROGRESS_MS);
		for (size_t slot = 0; slot < scheduler.slots; slot++)
			if (scheduler.procs[slot] && proc_result(scheduler.procs[slot]))
				collect(&scheduler, slot, proc_result(scheduler.procs[slot]));
	}
	if (request->progress)
		request->progress(report, request->context);
}
