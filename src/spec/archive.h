/* Merging a change's deltas into the main specs and moving it to the archive: all of it, or nothing. */
#ifndef REIN_SPEC_ARCHIVE_H
#define REIN_SPEC_ARCHIVE_H

#include "spec/merge.h"

/* Exists only while an archiving runs, or after one was killed. */
#define SPEC_UNDO_DIR SPEC_CHANGES_DIR "/.rein-archiving"

struct spec_archive {
	const struct spec_change *change;
	const char *destination; /* from the root */
	VEC(struct spec_merge) merges;
	struct findings refusals;
	struct findings notes;
};

/* Changes nothing. */
struct spec_archive spec_archive_plan(struct arena *arena, const struct spec_project *project,
				      const struct spec_change *change);

/*
 * Carries out a plan that has no refusal. The caller holds a lock on openspec/, taken before the project
 * was read. After a failure, the specs are as they were; after a kill, spec_archive_recover makes them so.
 */
bool spec_archive_apply(struct arena *arena, const struct spec_project *project,
			const struct spec_archive *archive, struct error *err);

/* Under the same lock. Does nothing unless an archiving was cut short. */
bool spec_archive_recover(struct arena *arena, const char *root, struct error *err);

#endif
