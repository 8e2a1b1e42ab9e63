/* Which files of a work tree git could give back, and which it could not. */
#ifndef REIN_GATE_INVENTORY_H
#define REIN_GATE_INVENTORY_H

#include <stdint.h>

#include "base/list.h"

enum holding {
	HELD_BY_GIT, /* tracked, and as committed */
	MODIFIED,
	UNTRACKED,
	IGNORED,
};

struct inventory_entry {
	const char *path; /* from the root */
	enum holding holding;
	bool whole_folder; /* an ignored folder, or a nested repository: its files are not listed */
	bool is_submodule;
	bool differs; /* from the index, or it may */
	bool unstaged; /* committed, but no longer tracked */
	const char *listed_as; /* that folder, if the path lies inside one */
};

struct inventory_entries {
	struct inventory_entry *items;
	size_t len, cap;
};

struct inventory {
	const char *root, *scope;
	struct inventory_entries entries; /* sorted */
};

/* Covers `scope`, a path from the root. NULL if git fails or `deadline` passes. */
struct inventory *inventory_take(struct arena *arena, const char *root, const char *scope, int64_t deadline);

/* Appends the files below `scope` that `revision` has and that are not tracked now; none if git fails. */
void inventory_arrivals(struct arena *arena, const char *root, const char *scope, const char *revision,
			int64_t deadline, struct strings *paths);

/*
 * Counts the commits of the last of `branches` that no remote, tag or branch outside that list has. False if
 * git fails, which it does for a missing branch unless it `may_be_missing`.
 */
bool inventory_lone_commits(struct arena *arena, const char *root, const struct strings *branches,
			    bool may_be_missing, int64_t deadline, long *count);

/* The entries at or below `path`. Inside a folder that is listed whole, `path` itself stands as one. */
struct inventory_entries inventory_under(struct arena *arena, const struct inventory *inventory,
					 const char *path);

#endif
