/* Whether a harness does as well without a part: a sequential test on pairs of trials. */
#ifndef REIN_IMPROVE_PRUNE_H
#define REIN_IMPROVE_PRUNE_H

#include "improve/lab.h"

#define PRUNE_THRESHOLD 20 /* of evidence; a false claim reaches it in at most 1 experiment of 20 */
#define PRUNE_MAX_UNSCORED 5 /* pairs */

enum prune_outcome {
	PRUNE_INCONCLUSIVE,
	PRUNE_KEEP,
	PRUNE_REMOVE,
};

/* Indexed by outcome. */
extern const char *const prune_outcome_names[];

/* Why a test ended. */
enum prune_end {
	PRUNE_DECIDED,
	PRUNE_OUT_OF_PAIRS,
	PRUNE_INTERRUPTED, /* `score` gave fewer pairs than it was asked for */
	PRUNE_UNSCORED, /* too many rewards were missing */
	PRUNE_TOO_HARD, /* no run scored above 0, so there was nothing to lose */
};

struct prune_test {
	enum prune_outcome outcome;
	enum prune_end end;
	double keep, drop; /* the evidence for each outcome */
	size_t pairs; /* that were counted */
	size_t helped, hurt, unscored; /* of those; `helped` scored higher with the component */
	double with, without; /* the sum of the scores in the pairs that have both */
	const char *why_unscored;
};

struct prune_plan {
	const struct tasks *tasks;
	const struct harness *with, *without;
	uint64_t seed;
	double margin; /* the loss that is worth a smaller harness; between 0 and 1 */
	size_t max_pairs;
	size_t batch; /* pairs that are run at a time; it has no bearing on the outcome */

	/* Runs and scores `pairs` pairs of neighbouring trials. Returns how many of the first it finished. */
	size_t (*score)(const struct trial *trials, size_t pairs, struct reward *rewards,
			const struct prune_test *so_far, void *context);
	void *context;
};

/* A seed that is the same for the same tasks and harnesses. */
uint64_t prune_seed(struct arena *arena, const struct prune_plan *plan);

/* Two trials for each of `max_pairs`. None is there twice, and more pairs only add to the end. */
struct trial *prune_draw(struct arena *arena, const struct prune_plan *plan);

struct prune_test prune_run(struct arena *arena, const struct prune_plan *plan);

/* The pairs that it takes to KEEP what decides every run, or to REMOVE what never changes one. */
size_t prune_pairs_needed(enum prune_outcome outcome, double margin);

#endif
