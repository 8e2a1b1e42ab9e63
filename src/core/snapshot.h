/* The state of a work tree at one moment: its commit, and every file that differs from it. */
#ifndef REIN_CORE_SNAPSHOT_H
#define REIN_CORE_SNAPSHOT_H

#include <time.h>

#include "base/error.h"
#include "base/list.h"

struct snapshot_file {
	const char *path;
	const char *stamp; /* see file_stamp */
	const char *content; /* equal for equal content and mode; "" if deleted; NULL until identified */
	bool partly_staged;
};

struct snapshot_files {
	struct snapshot_file *items;
	size_t len, cap;
};

struct snapshot {
	const char *root;
	const char *head; /* "" before the first commit */
	struct timespec taken;
	struct snapshot_files dirty; /* staged, unstaged and untracked but not ignored; sorted */
	struct snapshot_files all; /* the whole tree, sorted, once snapshot_list has run */
	bool listed;
};

/* Costs one `git status`, and reads no file. */
struct snapshot *snapshot_take(struct arena *arena, const char *root, struct error *err);

/* Fills in the content of the dirty files. `known`, or NULL, spares reading those untouched since. */
void snapshot_identify(struct arena *arena, struct snapshot *snapshot, const struct snapshot *known);

/* Fills in `all`. The result is the same before and after the files are staged or committed. */
bool snapshot_list(struct arena *arena, struct snapshot *snapshot, struct error *err);

/* Whether the commit is the same and no dirty file was written to, added or cleaned. */
bool snapshot_equal(const struct snapshot *a, const struct snapshot *b);

/* The paths written to since a listed snapshot was taken, even if they were then put back. */
bool snapshot_touched_since(struct arena *arena, const struct snapshot *snapshot, struct strings *paths,
			    struct error *err);

/* NULL if it is not there. */
const struct snapshot_file *snapshot_find(const struct snapshot_files *files, const char *path);

struct strings snapshot_paths(struct arena *arena, const struct snapshot_files *files);

#endif
