/* Testing a kept edit on other tasks, with the sequential test of `prune`. */
#ifndef REIN_IMPROVE_CONFIRM_H
#define REIN_IMPROVE_CONFIRM_H

#include "improve/library.h"
#include "improve/pairing.h"

/* Those with hidden tests that the edit was not proposed for. */
struct tasks confirm_tasks(struct arena *arena, const struct edit *edit, const struct tasks *tasks);

/* The test of `base` with and without the edit. Each pair that runs adds its sightings to `edit`. */
struct pairing *confirm_pairing(struct lab *lab, const struct tasks *tasks, const struct harness *base,
				size_t max_pairs, struct edit *edit);

/* Once it has run: notes its outcome in `edit`, unless that would put no answer in the place of one. */
void confirm_conclude(const struct pairing *pairing, struct edit *edit);

/* What the test showed, as a sentence. */
const char *confirm_summary(const struct pairing *pairing);

#endif
