/* Seeded inputs for property tests. */
#ifndef REIN_TESTS_SAMPLE_H
#define REIN_TESTS_SAMPLE_H

#include "base/list.h"
#include "unit.h"

/* From one to `max` of the NULL-terminated `pieces`, joined by `separator`. */
static inline const char *random_text(uint32_t *seed, const char *const *pieces, uint32_t max,
				      const char *separator)
{
	struct strings all = strings_of(arena, pieces), picked = { 0 };
	for (uint32_t left = 1 + next_random(seed) % max; left && all.len; left--)
		strings_add(arena, &picked, all.items[next_random(seed) % all.len]);
	return strings_join(arena, &picked, separator);
}

#endif
