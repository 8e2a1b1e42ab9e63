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

#endif
