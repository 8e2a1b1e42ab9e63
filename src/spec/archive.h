/* Merging a change's deltas into the main specs and moving it to the archive: all of it, or nothing. */
#ifndef REIN_SPEC_ARCHIVE_H
#define REIN_SPEC_ARCHIVE_H

#include "spec/merge.h"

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
 * Waits for the lock on openspec/, and undoes an archiving that was cut short. Returns a descriptor to close,
 * or -1.
 */
int spec_archive_lock(struct arena *arena, const char *root, struct error *err);

/*
 * Carries out a plan that has no refusal. The caller took the lock before the project was read. After a
 * failure, the specs are as they were; after a kill, the next to take the lock makes them so.
 */
bool spec_archive_apply(struct arena *arena, const struct spec_project *project,
			const struct spec_archive *archive, struct error *err);

#endif
