/* Scoring a harness on tasks, alone or against another. See docs/reference/evaluation.md. */
#ifndef REIN_IMPROVE_EVAL_H
#define REIN_IMPROVE_EVAL_H

#include "improve/lab.h"
#include "improve/odds.h"
#include "records/experiment.h"

struct eval_arm {
	const char *name;
	const struct harness *harness;
};

/* The first arm is the one that is judged; a second is what it is compared with. */
struct eval_plan {
	const struct tasks *tasks;
	struct eval_arm arms[2];
	size_t arm_count;
	size_t runs; /* of each task in each arm */
};

struct eval_tally {
	int64_t runs, passed; /* of those that were scored */
};

/* Where the first arm did better than the second, and where worse. */
struct eval_split {
	int64_t better, worse, same;
	double p;
};

enum eval_claim {
	CLAIM_NONE,
	CLAIM_THESE_TASKS, /* the pairs of runs show a difference */
	CLAIM_SUCH_TASKS, /* and so do the tasks, each counted once */
};

struct evaluation {
	enum verdict verdict;
	struct findings findings; /* the tasks that failed, and the runs that have no score */
	struct experiment_arm scores[2];
	struct eval_tally (*by_task)[2];
	struct eval_split pairs, tasks;
	enum eval_claim claim;
	const char *summary;
};

/* Whether the hidden tests gave the full reward. */
bool eval_passed(const struct reward *reward);

/* The trials, ordered so that neither arm runs earlier than the other. */
struct trial *eval_trials(struct arena *arena, const struct eval_plan *plan, size_t *count);

/* Takes a result and a reward for each of those trials. */
struct evaluation eval_judge(struct arena *arena, const struct eval_plan *plan,
			     const struct trial_result *results, const struct reward *rewards);

/* How many of the plan's runs are not in the store, and so would be paid for. */
size_t eval_count_missing(struct lab *lab, const struct eval_plan *plan);

/* Runs and judges the plan, and adds to `record` what it found. False, with the reason, if it had to stop. */
bool eval_run(struct lab *lab, const struct eval_plan *plan, struct evaluation *found,
	      struct experiment *record, struct finding *stall);

/* "8 of 10 runs passed". */
const char *eval_score_text(struct arena *arena, const struct experiment_arm *score);

#endif
