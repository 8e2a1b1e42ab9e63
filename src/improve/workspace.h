/* The store's copy of a workspace, from which each trial starts, and what a trial changed in it. */
#ifndef REIN_IMPROVE_WORKSPACE_H
#define REIN_IMPROVE_WORKSPACE_H

#include <time.h>

#include "improve/task.h"

/* In a stored workspace. */
#define WORKSPACE_TREE "tree" /* with a history of one commit, and without the next */
#define WORKSPACE_GUIDES "guides" /* its own instructions to agents, which only checks and tests see */

/* In a result. */
#define DELTA_FILES "files"
#define DELTA_PATCH "diff.patch"

const char *workspace_name(struct arena *arena, const struct task *task);
const char *workspace_dir(struct arena *arena, const char *store, const char *name);

/* Makes the copy, unless it is there. `staging` is a folder on the store's file system. */
bool workspace_keep(const char *store, const char *staging, const struct task *task, struct error *err);

/* A folder in which an agent has worked. */
struct worked {
	const char *base; /* the tree that it began as */
	const char *dir;
	bool is_layer; /* it is the upper layer of an overlay, and holds only what was touched */
	struct timespec began; /* for a copy: what was changed before this is as in `base` */
	struct strings passed_over; /* paths of the harness */
};

struct delta {
	struct strings changed, deleted, links; /* as in `struct trial_result` */
};

/* Writes into the folder `result` all that delta_apply needs, and the patch. `scratch` is an empty folder. */
bool delta_collect(struct arena *arena, const struct worked *worked, const char *result, const char *scratch,
		   struct delta *delta, struct error *err);

/* Repeats a result's changes in `dir`: a copy of the base, or an empty layer that will lie over it. */
bool delta_apply(struct arena *arena, const char *result, const char *dir, bool is_layer, struct error *err);

#endif
