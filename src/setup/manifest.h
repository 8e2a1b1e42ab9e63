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
	const char *text; /* what has that hash, from which `update` merges; may be NULL */
	bool of_kit; /* it goes once the kit has no such file */
	const char *agent; /* whose hooks they are */
	json_object *blanks; /* see agents/wiring_edit.h */
	struct strings allowed; /* see agents/wiring_allow.h */
	bool allowing; /* the run that added to `allowed` may have been killed before it wrote them */
	const char *displaced; /* see agents/wiring_hx.h */
};

struct manifest {
	bool found;
	const char *rein; /* the version that last wrote it; may be NULL */
	bool workflow;
	const char *owner; /* in CODEOWNERS; may be NULL */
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

void manifest_drop(struct manifest *manifest, const char *path);

/* The same for LF and CRLF, since git may convert one to the other in a teammate's clone. */
const char *manifest_hash(struct arena *arena, struct str text);

/* Whether `text` is what rein wrote. Accepts a NULL record. */
bool manifest_is_unedited(struct arena *arena, const struct record *record, struct str text);

#endif
