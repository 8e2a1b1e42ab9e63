/* What an edit predicts, in a closed vocabulary that code can test. docs/reference/edits.md lists it. */
#ifndef REIN_IMPROVE_CLAIM_H
#define REIN_IMPROVE_CLAIM_H

#include "improve/pass.h"

/* A member's name is its key in the editor's JSON. Texts may be NULL. */
struct claim {
	const char *feature; /* one of feature.h, "check_passes", or a test of `file` */
	const char *arg, *file;
	const char *op; /* for one of feature.h */
	int64_t value;
};

struct reading {
	bool known, holds;
	const char *text; /* what was measured, as a clause */
};

struct claim claim_from_json(struct arena *arena, json_object *object);
void claim_to_json(json_object *object, const struct claim *claim);

/* Why it is no claim of a benefit, or NULL. The functions after claim_text need one without a flaw. */
const char *claim_flaw(struct arena *arena, const struct claim *claim);

const char *claim_text(struct arena *arena, const struct claim *claim);

bool claim_is_on_file(const struct claim *claim);
bool claim_is_on_conduct(const struct claim *claim);

/* Whether both are about one thing, whatever their bounds. */
bool claim_same_target(const struct claim *a, const struct claim *b);

struct reading claim_read(struct arena *arena, const struct claim *claim, const struct pass *pass);

/* Adds the vocabulary to a prompt, as the rows of a table. */
void claim_add_vocabulary(struct buf *prompt);

/* Such as " at steps 3, 7"; "" for none. */
const char *claim_steps(struct arena *arena, const struct feature_value *value);

#endif
