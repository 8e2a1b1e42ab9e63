/* Paths that an agent may read but not change. */
#ifndef REIN_RECORDS_PROTECT_H
#define REIN_RECORDS_PROTECT_H

#include "core/config.h"

struct protection {
	const char *path; /* as it matched: from the root if it is in the project */
	const char *rule, *source, *why, *fix;
};

/* Whether a write to the absolute `path` would change a protected file, by that name or through a symlink. */
bool protect_find(struct arena *arena, const struct repo *repo, const struct config *config, const char *path,
		  struct protection *found);

/* The same for a path from the root that a diff names, by whether it was there before and not by the disk. */
bool protect_find_changed(struct arena *arena, const struct config *config, const char *path, bool existed,
			  struct protection *found);

/* Whether an `unprotect` rule covers `path`, which is from the root. */
bool protect_is_lifted(const struct config *config, const char *path);

#endif
