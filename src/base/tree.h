/* Copying and deleting trees that others made. No symlink in them is ever followed. */
#ifndef REIN_BASE_TREE_H
#define REIN_BASE_TREE_H

#include <sys/stat.h>

#include "base/error.h"
#include "base/list.h"

#define TREE_MAX_DEPTH 200

/* Zeroed, it leaves out nothing. */
struct tree_filter {
	bool (*leaves_out)(const char *path, void *context); /* the path is from the top of the tree */
	void *context;
};

/*
 * Copies a file, a symlink or a folder, with modes and times; sockets, pipes and devices are left out. A
 * folder is merged into one that is there, and anything else that is in the way is deleted. The parent of
 * `to` must exist. `filter` may be NULL.
 */
bool tree_copy(const char *from, const char *to, const struct tree_filter *filter, struct error *err);

/* The same for the entry `name` of an open folder. */
bool tree_copy_at(int dir, const char *name, const char *to, struct error *err);

/* Opens a folder that is no symlink; `dir` may be AT_FDCWD. Returns a descriptor, or -1. */
int tree_open(int dir, const char *name);

/* The sorted names in an open folder. */
struct strings tree_list(struct arena *arena, int dir);

/* Gives an entry of our own back the permissions that reading and deleting it take. */
void tree_unlock(int dir, const char *name, const struct stat *info);

/* Deletes what it can, also where permissions were taken away. */
void tree_remove(int dir, const char *name);

#endif
