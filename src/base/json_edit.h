/*
 * Changing a person's JSON file by splicing its text, so that every other byte stays. json_append and
 * json_remove undo each other. An edit returns new text, which needs a new outline.
 */
#ifndef REIN_BASE_JSON_EDIT_H
#define REIN_BASE_JSON_EDIT_H

#include "base/json.h"

/* Where a value lies in the text. */
struct json_span {
	const char *key; /* NULL unless it is a member of an object */
	json_object *value;
	size_t start; /* of its key, if it has one */
	size_t value_start, end;
	VEC(struct json_span) children;
};

/* `text` with spaces in place of its comments. */
struct str json_without_comments(struct arena *arena, struct str text);

/* NULL unless `text` is strict JSON without repeated keys; the error's message starts with "line N: ". */
const struct json_span *json_outline(struct arena *arena, struct str text, struct error *err);

/* Accepts NULL, and gives it if there is no such member. */
const struct json_span *json_member(const struct json_span *object, const char *key);

/* What stands between the brackets of an object or array. */
struct str json_inside(struct str text, const struct json_span *parent);

/* Adds a last child, laid out like its neighbours. `key` is NULL for an array, and must need no escapes. */
struct str json_append(struct arena *arena, struct str text, const struct json_span *parent, const char *key,
		       json_object *value);

/* If `child` is the only one, `blank` is left between the brackets. */
struct str json_remove(struct arena *arena, struct str text, const struct json_span *parent,
		       const struct json_span *child, const char *blank);

struct str json_overwrite(struct arena *arena, struct str text, const struct json_span *span,
			  const char *literal);

#endif
