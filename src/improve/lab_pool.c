/* Workers on this machine. */
#include "base/clock.h"
#include "base/file.h"
#include "improve/lab_inside.h"

#define TICK_MS 100
#define SLACK_MS ((int64_t)3600 * 1000) /* for rein's own part of a trial */
#define STOP_MS 5000

struct seat {
	struct arena arena;
	size_t index;
};

static struct proc *start(const struct round *round, struct seat *seat, size_t index)
{
	const struct lab_job *job = &round->errands[index]->job;
	seat->index = index;
	return proc_start(
		&seat->arena,
		&(struct proc_spec){ WORDS(round->lab->setup->plan.rein, "trial", round->plan_file,
					   str_format(&seat->arena, "%zu", index)),
				     .timeout_ms =
					     (job->agent_seconds + job->verifier_seconds) * 1000 + SLACK_MS,
				     .max_output = MB, .merge_output = true, .dies_with_us = true });
}

void pool_run(struct round *round)
{
	size_t size = round->lab->jobs < LAB_MAX_JOBS ? (size_t)round->lab->jobs : LAB_MAX_JOBS, next = 0;
	struct seat *seats = arena_alloc(round->arena, size, sizeof *seats);
	struct proc **workers = arena_alloc(round->arena, size, sizeof(struct proc *));
	for (int64_t patience = 0;; proc_poll(workers, size, TICK_MS)) {
		round_tick(round);
		if (round->stopping && !patience)
			patience = clock_ms() + STOP_MS;
		size_t running = 0;
		for (size_t i = 0; i < size; i++) {
			if (workers[i] && proc_result(workers[i])) {
				round_lose(round, seats[i].index, proc_result(workers[i])->out);
				arena_free(&seats[i].arena);
				workers[i] = NULL;
			}
			if (!workers[i] && next < round->count && !round->draining)
				workers[i] = start(round, &seats[i], next++);
			if (workers[i] && patience && clock_ms() > patience)
				proc_stop(workers[i]);
			running += workers[i] != NULL;
		}
		if (!running)
			return;
	}
}
