/* What was done in a work tree between two snapshots. */
#ifndef REIN_CORE_CHANGES_H
#define REIN_CORE_CHANGES_H

#include "core/snapshot.h"

/*
 * The sorted paths whose content differs, whether they were then staged, committed or left as they are.
 * What a pull, merge, rebase or switch brought in is left out. `before` must be identified.
 */
bool changes_between(struct arena *arena, const struct snapshot *before, struct snapshot *now,
		     struct strings *paths, struct error *err);

/* A commit that a pull, merge, rebase or switch brought in, and the sorted paths that came with it. */
struct arrival {
	const char *commit;
	struct strings paths;
};

struct arrivals {
	struct arrival *items;
	size_t len, cap;
};

/* Those since `before`, newest first. A merge that stopped at a conflict counts too. */
struct arrivals changes_arrivals(struct arena *arena, const struct snapshot *before,
				 const struct snapshot *now);

#endif
