#include "base/json.h"

#include <json-c/json_tokener.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

#include "base/file.h"
#include "base/text.h"

#define MAX_DEPTH 256

static void release(void *value)
{
	json_object_put(value);
}

static size_t line_at(struct str text, size_t offset)
{
	size_t line = 1;
	for (size_t i = 0; i < offset && i < text.len; i++)
		line += text.ptr[i] == '\n';
	return line;
}

json_object *json_parse(struct arena *arena, struct str text, struct error *err)
{
	if (str_starts(text, "\xFF\xFE") || str_starts(text, "\xFE\xFF")) {
		error_set(err, 0, "line 1: it is UTF-16, not UTF-8");
		return NULL;
	}
	text = str_without_bom(text);
	json_tokener *tokener = arena_require(json_tokener_new_ex(MAX_DEPTH));
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	errno = 0;
	json_object *value = json_tokener_parse_ex(tokener, text.len ? text.ptr : "",
						   text.len > INT_MAX ? INT_MAX : (int)text.len);
	bool starved = errno == ENOMEM; /* json-c 0.16 calls that a success */
	enum json_tokener_error problem = json_tokener_get_error(tokener);
	size_t end = json_tokener_get_parse_end(tokener);
	json_tokener_free(tokener);

	if (value)
		arena_defer(arena, release, value);
	if (value && !str_trim(str_drop(text, end)).len)
		return value;
	if (starved) {
		error_set(err, ENOMEM, "the JSON has too many values");
		return NULL;
	}
	const char *why = problem == json_tokener_continue  ? "the JSON ends too early"
			  : problem != json_tokener_success ? json_tokener_error_desc(problem)
			  : value			    ? "text follows the JSON"
							    : "the JSON is null";
	error_set(err, 0, "line %zu: %s", line_at(text, end), why);
	return NULL;
}

json_object *json_read(struct arena *arena, const char *path, struct error *err)
{
	struct str text;
	return file_read(arena, path, 16 * MB, &text, err) ? json_parse(arena, text, err) : NULL;
}

static json_object *typed(json_object *value, json_type type)
{
	return value && json_object_is_type(value, type) ? value : NULL;
}

json_object *json_get(json_object *object, const char *key)
{
	return typed(object, json_type_object) ? json_object_object_get(object, key) : NULL;
}

const char *json_string(json_object *value)
{
	return json_object_get_string(typed(value, json_type_string));
}

const char *json_get_string(json_object *object, const char *key)
{
	return json_string(json_get(object, key));
}

struct str json_get_str(json_object *object, const char *key)
{
	json_object *value = typed(json_get(object, key), json_type_string);
	if (!value)
		return str_of("");
	return (struct str){ json_object_get_string(value), (size_t)json_object_get_string_len(value) };
}

int64_t json_get_int(json_object *object, const char *key)
{
	return json_object_get_int64(typed(json_get(object, key), json_type_int));
}

double json_get_number(json_object *object, const char *key)
{
	json_object *value = json_get(object, key);
	return json_object_is_type(value, json_type_double) ? json_object_get_double(value)
							    : (double)json_get_int(object, key);
}

bool json_get_bool(json_object *object, const char *key)
{
	return json_object_get_boolean(typed(json_get(object, key), json_type_boolean));
}

struct strings json_get_strings(struct arena *arena, json_object *object, const char *key)
{
	struct strings list = { 0 };
	json_object *array = json_get(object, key);
	for (size_t i = 0; i < json_length(array); i++)
		if (json_string(json_at(array, i)))
			strings_add(arena, &list, json_string(json_at(array, i)));
	return list;
}

struct strings json_keys(struct arena *arena, json_object *object)
{
	struct strings keys = { 0 };
	if (!typed(object, json_type_object))
		return keys;
	for (struct lh_entry *entry = json_object_get_object(object)->head; entry; entry = entry->next)
		strings_add(arena, &keys, entry->k);
	return keys;
}

size_t json_length(json_object *array)
{
	return typed(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_at(json_object *array, size_t index)
{
	return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

json_object *json_new(struct arena *arena)
{
	json_object *object = arena_require(json_object_new_object());
	arena_defer(arena, release, object);
	return object;
}

static json_object *put(json_object *parent, const char *key, json_object *value)
{
	if ((key ? json_object_object_add(parent, key, value) : json_object_array_add(parent, value)) != 0)
		return arena_require(NULL);
	return value;
}

json_object *json_put_object(json_object *parent, const char *key)
{
	return put(parent, key, arena_require(json_object_new_object()));
}

json_object *json_put_array(json_object *parent, const char *key)
{
	return put(parent, key, arena_require(json_object_new_array()));
}

void json_put_string(json_object *parent, const char *key, const char *text)
{
	struct arena scratch = { 0 };
	struct str valid = text_valid(&scratch, str_of(text));
	put(parent, key, text ? arena_require(json_object_new_string_len(valid.ptr, (int)valid.len)) : NULL);
	arena_free(&scratch);
}

void json_put_strings(json_object *parent, const char *key, const struct strings *list)
{
	json_object *array = json_put_array(parent, key);
	vec_each(text, list)
		json_put_string(array, NULL, *text);
}

void json_put_int(json_object *parent, const char *key, int64_t number)
{
	put(parent, key, arena_require(json_object_new_int64(number)));
}

void json_put_number(json_object *parent, const char *key, double number)
{
	char digits[32];
	snprintf(digits, sizeof digits, "%.6g", number);
	put(parent, key, isfinite(number) ? arena_require(json_object_new_double_s(number, digits)) : NULL);
}

void json_put_bool(json_object *parent, const char *key, bool value)
{
	put(parent, key, arena_require(json_object_new_boolean(value)));
}

static const char *serialize(struct arena *arena, json_object *value, int flags)
{
	const char *text = json_object_to_json_string_ext(value, flags | JSON_C_TO_STRING_NOSLASHESCAPE);
	return text_escape_json(arena, str_dup(arena, str_of(arena_require((void *)text))));
}

const char *json_compact(struct arena *arena, json_object *value)
{
	return serialize(arena, value, JSON_C_TO_STRING_PLAIN);
}

const char *json_pretty(struct arena *arena, json_object *value)
{
	return serialize(arena, value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
}
