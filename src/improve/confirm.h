/* Testing a kept edit on other tasks, with the sequential test of `prune`. */
#ifndef REIN_IMPROVE_CONFIRM_H
#define REIN_IMPROVE_CONFIRM_H

#include "improve/library.h"
#include "improve/prune.h"

#define CONFIRM_MARGIN 0.1

/* Those with hidden tests that the edit was not proposed for. */
struct tasks confirm_tasks(struct arena *arena, const struct edit *edit, const struct tasks *tasks);

/*
 * Runs pairs of trials, of `base` with and without the edit, and adds what they show to `edit`. If the
 * test ends as PRUNE_INTERRUPTED, `stall` says why.
 */
struct prune_test confirm_run(struct lab *lab, const struct tasks *tasks, const struct harness *base,
			      size_t max_pairs, struct edit *edit, struct finding *stall);

/* What the test showed, as a sentence. */
const char *confirm_summary(struct arena *arena, const struct prune_test *test, size_t tasks);

#endif
