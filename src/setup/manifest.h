/* `.harness/installed.json`: what `init` put into the project, so that any clone can take it out again. */
#ifndef REIN_SETUP_MANIFEST_H
#define REIN_SETUP_MANIFEST_H

#include "base/json.h"
#include "core/repo.h"

/* How much of a file is rein's. */
enum share {
	SHARE_FILE,
	SHARE_BLOCK,
	SHARE_HOOKS,
};

struct record {
	const char *path; /* from the root, after following symlinks */
	enum share share;
	const char *original; /* the hash of the file before rein touched it; NULL if rein made it */
	const char *written; /* manifest_hash of the file or block as rein left it */
	const char *agent; /* whose hooks they are */
	json_object *blanks; /* see agents/wiring_edit.h */
};

struct manifest {
	bool found;
	struct strings agents; /* those that should be wired, even where a file was left alone */
	struct strings folders; /* those that rein made */
	VEC(struct record) records;
};

/* A missing file is an empty manifest. */
bool manifest_load(struct arena *arena, const struct repo *repo, struct manifest *manifest,
		   struct error *err);

const char *manifest_text(struct arena *arena, const struct manifest *manifest);

/* NULL if there is none. */
const struct record *manifest_find(const struct manifest *manifest, const char *path);

/* Adds the record, or replaces the one for its path. */
void manifest_put(struct arena *arena, struct manifest *manifest, const struct record *record);

/* The same for LF and CRLF, since git may convert one to the other in a teammate's clone. */
const char *manifest_hash(struct arena *arena, struct str text);

/* Whether `text` is what rein wrote. Accepts a NULL record. */
bool manifest_is_unedited(struct arena *arena, const struct record *record, struct str text);

#endif
