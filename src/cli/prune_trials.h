/* The part of `rein prune` that spends runs. */
#ifndef REIN_CLI_PRUNE_TRIALS_H
#define REIN_CLI_PRUNE_TRIALS_H

#include "cli/experiment_view.h"
#include "improve/prunable.h"
#include "improve/prune.h"

struct pruning {
	const struct call *call;
	struct lab lab;
	struct prune_plan plan;
	const struct prunable *component;
	struct prune_test test; /* zeroed until trials have run */
	const char *summary;
	const char *next; /* what the user can do now; may be NULL */
};

/* Fills in the last three. Returns 0, or else an exit status after printing why not. */
int prune_by_trials(struct pruning *pruning);

enum verdict prune_verdict(enum prune_outcome outcome);

#endif
