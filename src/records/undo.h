/* Copies of files that a tool call was about to destroy. docs/gate.md has the format. */
#ifndef REIN_RECORDS_UNDO_H
#define REIN_RECORDS_UNDO_H

#include <stdint.h>

#include "base/list.h"
#include "core/repo.h"

struct undo_copy {
	const char *id;
	const char *time;
	const char *root; /* the worktree of the call, or the current one if that is gone */
	const char *subject; /* the call, with secrets masked */
	bool before_undo; /* it holds what a restore overwrote */
	int64_t files, bytes;
	int64_t seconds; /* since the epoch */
	bool is_later; /* a later rein wrote it, so it can be neither restored nor trimmed */
};

struct undo_copies {
	struct undo_copy *items;
	size_t len, cap;
};

/*
 * Copies the absolute `paths`, folders with all in them, whole or not at all. Paths that do not exist are
 * passed over; if none does, it succeeds with no copy, and `*id` is NULL.
 */
bool undo_save(struct arena *arena, const struct repo *repo, const struct strings *paths, const char *subject,
	       const char **id, struct error *err);

/* The newest first. */
struct undo_copies undo_list(struct arena *arena, const struct repo *repo);

/* The absolute paths of the files and links in a copy. */
struct strings undo_paths(struct arena *arena, const struct repo *repo, const char *id);

/* Puts a copy's bytes, modes and links back. What is there now is saved as `*backup`, NULL if nothing is. */
bool undo_restore(struct arena *arena, const struct repo *repo, const char *id, const char **backup,
		  struct error *err);

/* Deletes copies past 30 days, and past 7 while the store is over 1 GB. */
void undo_trim(struct arena *arena, const struct repo *repo);

#endif
