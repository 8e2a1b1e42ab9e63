/* Changed files, each as it was and as it is on disk. */
#ifndef REIN_SENSORS_DIFF_H
#define REIN_SENSORS_DIFF_H

#include "base/file.h"
#include "core/repo.h"

#define DIFF_MAX_FILE (2 * MB)

enum side {
	BEFORE,
	AFTER,
	SIDES,
};

struct diff_version {
	bool exists;
	bool unread; /* it exists, but is unwanted, too large, no regular file or not checked out */
	struct str text;
};

struct diff_file {
	const char *path;
	struct diff_version versions[SIDES];
};

/* Sorted by path. */
struct diff {
	struct diff_file *items;
	size_t len, cap;
};

/*
 * Reads the sorted `paths` from `commit` ("" for none) and from the disk. Only the content of those that
 * `wanted` accepts is read, up to a bound for all together.
 */
bool diff_read(struct arena *arena, const struct repo *repo, const char *commit, const struct strings *paths,
	       bool (*wanted)(const char *path), struct diff *diff, struct error *err);

/* NULL if the path did not change. */
struct diff_file *diff_find(const struct diff *diff, const char *path);

/* The commit at which HEAD left the branch that it is to be merged into. The error says how to get one. */
const char *diff_merge_base(struct arena *arena, const struct repo *repo, struct error *err);

/* The sorted paths that differ between `commit` and the disk, untracked ones too. */
bool diff_paths_since(struct arena *arena, const struct repo *repo, const char *commit, struct strings *paths,
		      struct error *err);

#endif
