/*
 * json-c, with trees that live in an arena. Getters accept NULL and values of the wrong type, and then
 * give NULL, false, 0 or nothing, so lookups can be chained.
 */
#ifndef REIN_BASE_JSON_H
#define REIN_BASE_JSON_H

#include <json-c/json_object.h>
#include <json-c/linkhash.h>

#include "base/error.h"
#include "base/list.h"

/* Strict JSON after an optional BOM. NULL on an error, whose message starts with "line N: ". */
json_object *json_parse(struct arena *arena, struct str text, struct error *err);

/* Reads and parses a file of at most 16 MB; the error's code is ENOENT if it is missing. */
json_object *json_read(struct arena *arena, const char *path, struct error *err);

json_object *json_get(json_object *object, const char *key);
const char *json_string(json_object *value);
const char *json_get_string(json_object *object, const char *key);
struct str json_get_str(json_object *object, const char *key); /* may hold NULs */
int64_t json_get_int(json_object *object, const char *key);
double json_get_number(json_object *object, const char *key);
bool json_get_bool(json_object *object, const char *key);
struct strings json_get_strings(struct arena *arena, json_object *object, const char *key);
struct strings json_keys(struct arena *arena, json_object *object);
size_t json_length(json_object *array);
json_object *json_at(json_object *array, size_t index);

/* An empty object that lives in `arena`. What is put into it belongs to it. */
json_object *json_new(struct arena *arena);

/*
 * With a NULL `key`, these append to an array. A NULL `text` is null, and bytes that are not UTF-8 are
 * replaced. A `double` is rounded to six digits, and is null unless it is finite.
 */
json_object *json_put_object(json_object *parent, const char *key);
json_object *json_put_array(json_object *parent, const char *key);
void json_put_string(json_object *parent, const char *key, const char *text);
void json_put_strings(json_object *parent, const char *key, const struct strings *list);
void json_put_int(json_object *parent, const char *key, int64_t number);
void json_put_number(json_object *parent, const char *key, double number);
void json_put_bool(json_object *parent, const char *key, bool value);

/* Neither ends in a newline, nor holds a character that a terminal would obey. */
const char *json_compact(struct arena *arena, json_object *value);
const char *json_pretty(struct arena *arena, json_object *value);

#endif
