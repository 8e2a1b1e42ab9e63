/* What the files of the coordinator share. */
#ifndef REIN_IMPROVE_LAB_INSIDE_H
#define REIN_IMPROVE_LAB_INSIDE_H

#include "agents/seclusion.h"
#include "improve/lab.h"
#include "improve/lab_plan.h"
#include "improve/render.h"

#define LAB_ROUNDS "rounds" /* in the store */
#define ROUND_MAX_JOBS 1000 /* Slurm's usual limit for an array */

struct lab_setup {
	struct lab_plan plan;
	const struct agent *agent; /* NULL for a command under `agents:` */
	struct seclusion seclusion;
	const char *identity; /* a hash of all that a trial's key takes from the agent */
	bool told_uncounted; /* that the agent reports no tokens */
};

/* One job, on its way to a result. */
struct errand {
	struct lab_job job;
	const struct task *task;
	const struct rendering *rendering;
	bool settled, paid;
	int faults, losses;
	const char *why; /* it has no result, or no score */
};

/* The errands that one plan holds. */
struct round {
	struct lab *lab;
	struct arena *arena;
	const char *dir, *plan_file;
	struct errand **errands;
	bool *heard; /* of each, whether a record has come */
	size_t count;
	size_t settled, total; /* of the whole call */
	bool draining, stopping;
	int64_t looked; /* when the limits were last looked at */
	struct finding *stall; /* has a rule once the call must end */
};

/* Runs the errands until each is settled. False, with the reason, if it had to end first. */
bool round_run_all(struct lab *lab, struct errand *errands, size_t count, struct finding *stall);

/* Journals and deletes what killed commands have left of their rounds. */
void round_sweep(struct lab *lab);

/* For a launcher, which calls the first at least every few tenths of a second. */
void round_tick(struct round *round);
void round_lose(struct round *round, size_t index, struct str output); /* unless it has been heard of */

/* Ends the call, and stops the workers. */
void round_fail(struct round *round, const char *rule, const char *message, const char *fix);

/* The launchers. Each returns when none of its workers is left. */
void pool_run(struct round *round);
void slurm_run(struct round *round);
bool slurm_check(struct lab *lab, struct error *err);

#endif
