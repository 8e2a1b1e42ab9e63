/* The branch into which a project's work is merged. */
#ifndef REIN_CORE_TRUNK_H
#define REIN_CORE_TRUNK_H

#include "core/repo.h"

struct trunk {
	const char *name; /* such as "main"; NULL if none was found */
	const char *ref; /* origin's copy as last fetched, if there is one; else the local branch */
};

struct trunk trunk_find(struct arena *arena, const struct repo *repo);

/* Whether `ref` has all the work of `commit`: merged, or with git 2.38 also squashed or rebased. */
bool trunk_holds(struct arena *arena, const struct repo *repo, const char *ref, const char *commit);

#endif
