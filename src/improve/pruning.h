/* What `rein prune` finds of one component. See docs/reference/evaluation.md. */
#ifndef REIN_IMPROVE_PRUNING_H
#define REIN_IMPROVE_PRUNING_H

#include "improve/pairing.h"
#include "improve/prunable.h"
#include "records/experiment.h"

struct pruning {
	const struct prunable *component;
	struct pairing pairing; /* its plan has no tasks unless trials are run */
	const char *summary;
	const char *next; /* what the user can do now; may be NULL */
};

/* Fills in `summary` and `next`. A safety rule is kept whatever the test says. */
void pruning_conclude(struct pruning *pruning);

enum verdict pruning_verdict(const struct pruning *pruning);

/* The record of a test that has run, less its verdict and caveats. */
struct experiment pruning_record(const struct pruning *pruning);

#endif
