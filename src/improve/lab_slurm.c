/* Workers as one job array on Slurm. */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "improve/lab_inside.h"

#define COMMAND_MS 120000
#define TICK_MS 100
#define FIRST_ASK_MS 1000
#define LAST_ASK_MS 15000 /* the pause between questions grows to this, to spare the controller */
#define SILENCE_MS (10 * 60 * 1000)
#define STOP_MS 30000
#define SLACK_MINUTES 10
#define LIFE_MS ((int64_t)365 * 24 * 3600 * 1000)
#define USE_VARIABLES \
	"Choose a partition, an account or a time limit with Slurm's SBATCH_ variables, or use --on local."

/* Reasons for which a job stays pending however long one waits. */
static const char hopeless[] = "PartitionTimeLimit PartitionNodeLimit PartitionConfig BadConstraints "
			       "QOSMaxWallDurationPerJobLimit AssocMaxWallDurationPerJobLimit";

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

/* Slurm keeps the environment of a job in its records, so it gets none that could hold a key. */
static struct proc_spec slurm_spec(struct arena *arena, const char *const *argv)
{
	struct strings env = { 0 };
	for (char **variable = environ; *variable; variable++) {
		struct str name = { *variable, strcspn(*variable, "=") };
		if (str_among(name, "PATH HOME LD_LIBRARY_PATH SLURM_CONF SLURM_CONF_SERVER") ||
		    (str_starts(name, "SBATCH_") && !str_among(name, "SBATCH_WAIT SBATCH_ARRAY_INX")))
			strings_add(arena, &env, *variable);
	}
	strings_add(arena, &env, NULL);
	return (struct proc_spec){
		argv, "/", env.items, .timeout_ms = COMMAND_MS, .max_output = 16 * MB, .bare_env = true
	};
}

static bool succeeded(struct arena *arena, const char *name, const struct proc_result *result,
		      struct error *err)
{
	if (result->end == PROC_NOT_STARTED)
		return error_fail(err, "%s is not on your PATH", name);
	return proc_ok(result) ||
	       error_fail(err, "%s failed: %s", name,
			  result->end == PROC_TIMED_OUT ? "it did not answer in time"
							: text_line(arena, result->err, 400));
}

static bool call(struct arena *arena, const char *const *argv, struct str input, struct str *out,
		 struct error *err)
{
	struct proc_spec spec = slurm_spec(arena, argv);
	spec.input = input;
	struct proc_result result = proc_run(arena, &spec);
	*out = str_trim(result.out);
	return succeeded(arena, argv[0], &result, err);
}

bool slurm_check(struct lab *lab, struct error *err)
{
	struct str out;
	/* Only sbatch reads it, so the jobs would be lost to squeue and scancel. */
	if (str_of(getenv("SBATCH_CLUSTERS")).len)
		return error_fail(
			err,
			"SBATCH_CLUSTERS is set, and rein follows jobs only on the cluster that it runs on");
	for (const char *const *tool = WORDS("sbatch", "squeue", "scancel", "flock"); *tool; tool++)
		if (!path_find_program(lab->arena, *tool))
			return error_fail(err, "%s is not on your PATH", *tool);
	return call(lab->arena, WORDS("squeue", "--me", "--noheader", "--name=rein-"), str_of(""), &out, err);
}

static bool write_environment(const struct round *round, const char *file, struct error *err)
{
	const struct lab_plan *plan = &round->lab->setup->plan;
	struct strings names = { 0 };
	struct buf entries = { .arena = round->arena };
	strings_add_all(round->arena, &names, &plan->variables);
	strings_add_all(round->arena, &names, &plan->agent_variables);
	vec_each(name, &names) {
		if (!getenv(*name))
			continue;
		buf_printf(&entries, "%s=%s", *name, getenv(*name));
		buf_putc(&entries, '\0');
	}
	return file_store(file, buf_str(&entries), err);
}

/* rein starts a lost trial again itself: at once, within the budget, and in the journal. */
static bool submit(struct round *round, const char *name, struct error *err)
{
	struct arena *arena = round->arena;
	int64_t seconds = 0;
	for (size_t i = 0; i < round->count; i++) {
		const struct lab_job *job = &round->errands[i]->job;
		int64_t own = job->verifier_seconds + (job->tests ? 0 : job->agent_seconds);
		seconds = own > seconds ? own : seconds;
	}
	const char *dir = text_shell_quote(arena, round->dir);
	const char *script = str_format(arena,
					"#!/bin/sh\nexec %s trial %s/" ROUND_PLAN
					" \"$SLURM_ARRAY_TASK_ID\" >%s/\"$SLURM_ARRAY_TASK_ID\".log 2>&1\n",
					text_shell_quote(arena, round->lab->setup->plan.rein), dir, dir);
	const char *limit = str_format(arena, "--time=%" PRId64, seconds / 60 + SLACK_MINUTES);
	struct str id;
	return call(arena,
		    WORDS("sbatch", "--parsable", "--no-requeue", "--export=ALL", "--chdir=/",
			  "--output=/dev/null", str_format(arena, "--job-name=%s", name),
			  str_format(arena, "--array=0-%zu%%%ld", round->count - 1, round->lab->jobs),
			  getenv("SBATCH_TIMELIMIT") ? NULL : limit),
		    str_of(script), &id, err);
}

static void cancel(struct round *round, const char *name, bool running_too)
{
	struct str out;
	call(round->arena,
	     WORDS("scancel", "--me", str_format(round->arena, "--name=%s", name),
		   running_too ? NULL : "--state=PENDING"),
	     str_of(""), &out, NULL);
}

static bool all_are_heard(const struct round *round)
{
	for (size_t i = 0; i < round->count; i++)
		if (!round->heard[i])
			return false;
	return true;
}

/* The question to Slurm, which is put while the workers' records go on being read. */
struct inquiry {
	struct arena arena;
	struct proc *proc;
	int64_t next, pause, answered;
};

/* `reasons` has a line for each job. Among several partitions, a job shows the reason of just one. */
static void fail_if_hopeless(struct round *round, struct str reasons)
{
	struct str reason = { 0 };
	while (str_next_line(&reasons, &reason))
		if (!str_among(str_trim(reason), hopeless))
			return;
	if (reason.len && !str_contains(str_of(getenv("SBATCH_PARTITION")), ","))
		round_fail(
			round, "slurm",
			str_format(round->arena, "Slurm will never start the trials: %.*s", STR_ARG(reason)),
			USE_VARIABLES);
}

/*
 * True once Slurm has no job left. A job on a node that is down stays COMPLETING, and is not waited for.
 * Without --all, those in a hidden partition would seem to be gone.
 */
static bool queue_is_empty(struct round *round, struct inquiry *inquiry, const char *name)
{
	if (!inquiry->proc && clock_ms() >= inquiry->next) {
		struct arena *arena = &inquiry->arena;
		const char *const *argv =
			WORDS("squeue", "--all", "--me", "--noheader", "--format=%r",
			      str_format(arena, "--name=%s", name),
			      "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED,STOPPED,REQUEUED,RESIZING");
		struct proc_spec spec = slurm_spec(arena, argv);
		inquiry->proc = proc_start(arena, &spec);
	}
	proc_poll(&inquiry->proc, 1, TICK_MS);
	const struct proc_result *result = inquiry->proc ? proc_result(inquiry->proc) : NULL;
	if (!result)
		return false;
	struct error err;
	bool answered = succeeded(&inquiry->arena, "squeue", result, &err);
	bool is_empty = answered && !str_trim(result->out).len;
	if (answered) {
		inquiry->answered = clock_ms();
		fail_if_hopeless(round, str_trim(result->out));
	} else if (clock_ms() - inquiry->answered > SILENCE_MS) {
		round_fail(round, "slurm", err.message,
			   "Run it again when Slurm answers; what is finished is kept.");
	}
	inquiry->pause += inquiry->pause < LAST_ASK_MS ? inquiry->pause / 8 : 0;
	inquiry->next = clock_ms() + (round->draining ? FIRST_ASK_MS : inquiry->pause);
	inquiry->proc = NULL;
	arena_free(&inquiry->arena);
	return is_empty;
}

static void end(struct proc *proc)
{
	proc_stop(proc);
	while (!proc_result(proc))
		proc_poll(&proc, 1, COMMAND_MS);
}

static void await(struct round *round, const char *name)
{
	struct inquiry inquiry = { .next = clock_ms() + FIRST_ASK_MS,
				   .pause = FIRST_ASK_MS,
				   .answered = clock_ms() };
	bool was_drained = false;
	for (int64_t patience = 0; !all_are_heard(round) && !queue_is_empty(round, &inquiry, name);) {
		round_tick(round);
		if (round->draining && !was_drained) {
			cancel(round, name, false);
			inquiry.next = 0;
		}
		was_drained = round->draining;
		if (round->stopping && !patience)
			patience = clock_ms() + STOP_MS;
		if (patience && clock_ms() > patience)
			break;
	}
	if (inquiry.proc)
		end(inquiry.proc);
	arena_free(&inquiry.arena);
	if (!all_are_heard(round))
		cancel(round, name, true);
}

void slurm_run(struct round *round)
{
	struct arena *arena = round->arena;
	const char *name = str_format(arena, "rein-%s", path_name(round->dir));
	const char *environment = path_join(arena, round->dir, ROUND_ENVIRONMENT);
	/* It gets the round's lock only if we are killed, and then ends the jobs. */
	const char *const *argv =
		WORDS("flock", path_join(arena, round->dir, ROUND_LOCK), "/bin/sh", "-c",
		      "cd \"$1\" && : >" ROUND_DRAIN " && : >" ROUND_STOP " && rm -rf " ROUND_ENVIRONMENT
		      " " ROUND_HOME "; scancel --me --name=\"$2\"",
		      "sh", round->dir, name);
	struct proc_spec spec = slurm_spec(arena, argv);
	spec.timeout_ms = LIFE_MS;
	struct proc *heir = proc_start(arena, &spec);
	struct error err;
	if (write_environment(round, environment, &err) && submit(round, name, &err))
		await(round, name);
	else
		round_fail(round, "slurm", err.message, USE_VARIABLES);
	end(heir);
	for (size_t i = 0; i < round->count; i++) {
		struct str log = { 0 };
		if (round->heard[i])
			continue;
		if (!file_read(arena, str_format(arena, "%s/%zu.log", round->dir, i), MB, &log, NULL))
			log = str_of("no log, as if its node did not share the store");
		round_lose(round, i, log);
	}
}
