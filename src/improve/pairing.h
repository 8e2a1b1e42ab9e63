/* The sequential test of prune.h, on real trials. `prune` and `improve --confirm` both run it. */
#ifndef REIN_IMPROVE_PAIRING_H
#define REIN_IMPROVE_PAIRING_H

#include "improve/prune.h"

struct pairing {
	struct lab *lab;
	struct prune_plan plan; /* the caller gives its tasks, harnesses, margin and most pairs */

	/* Is told of each pair that has run: two trials and their results. It may be NULL. */
	void (*observe)(const struct trial *trials, const struct trial_result *results, void *context);
	void *context;

	struct prune_test test;
	struct finding stall;
};

/* The runs that it pays for at least, and at most. */
void pairing_estimate(const struct pairing *pairing, size_t *least, size_t *most);

/*
 * Fills in `test`. A spent budget leaves that inconclusive. After a halt or an outage it is false, and
 * `stall` says which.
 */
bool pairing_run(struct pairing *pairing);

#endif
