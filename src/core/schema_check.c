#include <stdlib.h>
#include <strings.h>

#include "base/glob.h"
#include "base/text.h"
#include "core/schema.h"
#include "core/schema_table.h"

struct checker {
	struct arena *arena;
	const char *file;
	struct findings *errors;
};

static void PRINTF(4, 5) complain(struct checker *checker, int line, const char *fix, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	const char *message = str_vformat(checker->arena, format, args);
	va_end(args);
	vec_push(checker->arena, checker->errors, { "config", checker->file, line, message, fix });
}

static const char *suggest(struct arena *arena, const struct strings *valid, const char *word)
{
	const char *nearest = strings_nearest(valid, word);
	if (nearest)
		return str_format(arena, "Did you mean '%s'?", nearest);
	return str_format(arena, "Use %s.", strings_prose(arena, valid, "or"));
}

static bool is_choice(const char *const *choices, const char *text)
{
	while (*choices && strcasecmp(*choices, text) != 0)
		choices++;
	return *choices != NULL;
}

static void check_text(struct checker *checker, const struct field *field, const struct node_entry *entry)
{
	const char *text = node_text(entry->value);
	int line = entry->value->kind == NODE_NULL ? entry->line : entry->value->line;
	const char *problem = text && field->shape == SHAPE_PATTERNS ? glob_problem(text) : NULL;
	if (entry->value->kind == NODE_NULL || (text && !str_trim(str_of(text)).len)) {
		complain(checker, line, "Give it a value, or remove it.", "'%s' is empty", field->key);
	} else if (!text) {
		complain(checker, line, "Write it as one value, in quotes if it starts with '{' or '['.",
			 "'%s' must be text", field->key);
	} else if (field->choices && !is_choice(field->choices, text)) {
		struct strings valid = strings_of(checker->arena, field->choices);
		complain(checker, line, suggest(checker->arena, &valid, text), "'%s' is not valid in '%s'",
			 text, field->key);
	} else if (problem) {
		complain(checker, line, "Write a pattern such as \"src/**/*.{js,ts}\".",
			 "'%s' is no pattern: %s", text_line(checker->arena, str_of(text), 200), problem);
	}
}

static void check_number(struct checker *checker, const struct field *field, const struct node_entry *entry)
{
	const char *text = node_text(entry->value) ? entry->value->text : "";
	char *end;
	long whole;
	double value = strtod(text, &end);
	bool readable = field->shape == SHAPE_INTEGER ? node_long(entry->value, &whole) : *text && !*end;
	if (readable && value >= (double)field->min && value <= (double)field->max)
		return;
	if (field->min == field->max)
		complain(checker, entry->line, field->doc, "'%s' must be %ld", field->key, field->min);
	else
		complain(checker, entry->line, field->doc,
			 "'%s' must be a %snumber from %ld to %ld, without a unit", field->key,
			 field->shape == SHAPE_INTEGER ? "whole " : "", field->min, field->max);
}

static int by_key(const void *a, const void *b)
{
	const struct node_entry *x = a, *y = b;
	int order = strcmp(x->key, y->key);
	return order ? order : x->line - y->line;
}

static void check_repeats(struct checker *checker, const struct node *map)
{
	size_t count = map->entries.len;
	if (count < 2)
		return;
	struct node_entry *sorted = arena_alloc(checker->arena, count, sizeof *sorted);
	qsort(memcpy(sorted, map->entries.items, count * sizeof *sorted), count, sizeof *sorted, by_key);
	for (size_t i = 1; i < count; i++)
		if (same(sorted[i].key, sorted[i - 1].key))
			complain(checker, sorted[i].line, "Merge the two, or remove one.",
				 "'%s' is repeated; it is already on line %d", sorted[i].key,
				 sorted[i - 1].line);
}

static struct strings keys_of(struct arena *arena, const struct field *fields)
{
	struct strings keys = { 0 };
	for (; fields->key; fields++)
		if (fields->key[0] != '$')
			strings_add(arena, &keys, fields->key);
	return keys;
}

/* Where else a key is valid: the usual cause of an unknown key is its indentation. */
static const char *find_home(const struct field *record, const char *key)
{
	for (const struct field *field = record->fields; field && field->key; field++) {
		const char *home = same(field->key, key) ? record->key : find_home(field, key);
		if (home)
			return home;
	}
	return NULL;
}

static void complain_of_key(struct checker *checker, const struct field *record,
			    const struct node_entry *entry)
{
	struct strings valid = keys_of(checker->arena, record->fields);
	const char *home = strings_nearest(&valid, entry->key) ? NULL : find_home(&schema_root, entry->key);
	const char *fix = suggest(checker->arena, &valid, entry->key);
	if (home == schema_root.key)
		fix = "It belongs at the top, without indentation.";
	else if (home)
		fix = str_format(checker->arena, "It belongs under '%s'. %s", home, fix);
	complain(checker, entry->line, fix, "unknown key '%s'", entry->key);
}

static void check_value(struct checker *checker, const struct field *field, const struct node_entry *entry);

static void check_record(struct checker *checker, const struct field *record, const struct node_entry *entry)
{
	const struct node *map = entry->value;
	const char *name = entry->key ? str_format(checker->arena, "'%s'", entry->key)
			   : record == &schema_root
				   ? record->key
				   : str_format(checker->arena, "an entry of '%s'", record->key);
	if (record->shorthand && map->kind != NODE_MAP) {
		check_text(checker, &(struct field){ entry->key, SHAPE_TEXT }, entry);
		return;
	}
	if (map->kind != NODE_MAP && map->kind != NODE_NULL) {
		struct strings valid = keys_of(checker->arena, record->fields);
		complain(checker, entry->line,
			 str_format(checker->arena, "Its keys are %s.",
				    strings_prose(checker->arena, &valid, "and")),
			 "%s must hold 'key: value' pairs", name);
		return;
	}
	check_repeats(checker, map);
	vec_each(member, &map->entries) {
		const struct field *field = record->fields;
		while (field->key && !same(field->key, member->key))
			field++;
		if (field->key)
			check_value(checker, field, member);
		else
			complain_of_key(checker, record, member);
	}
	for (const struct field *field = record->fields; field->key; field++) {
		if (!field->required || node_find(map, field->key))
			continue;
		const char *fix =
			field->shape == SHAPE_INTEGER
				? str_format(checker->arena, "Add '%s: %ld'.", field->key, field->max)
				: str_format(checker->arena, "Add '%s'. %s", field->key, field->doc);
		complain(checker, entry->line, fix, "%s has no '%s'", name, field->key);
	}
}

static void check_records(struct checker *checker, const struct field *field, const struct node_entry *entry)
{
	bool named = field->shape == SHAPE_NAMED;
	if (entry->value->kind != NODE_NULL && entry->value->kind != (named ? NODE_MAP : NODE_LIST)) {
		complain(checker, entry->line,
			 named ? "Write each entry as 'NAME: ...', without a leading '-'."
			       : "Start each entry with '- '.",
			 "'%s' must be a %s", field->key, named ? "map of names" : "list");
		return;
	}
	if (named)
		check_repeats(checker, entry->value);
	vec_each(member, &entry->value->entries)
		check_record(checker, field, member);
}

static void check_value(struct checker *checker, const struct field *field, const struct node_entry *entry)
{
	bool ignored;
	switch (field->shape) {
	case SHAPE_ANY:
		break;
	case SHAPE_TEXT:
	case SHAPE_TEXTS:
	case SHAPE_PATTERNS:
		if (field->shape == SHAPE_TEXT || entry->value->kind != NODE_LIST)
			check_text(checker, field, entry);
		else
			vec_each(item, &entry->value->entries)
				check_text(checker, field, item);
		break;
	case SHAPE_LAYERS:
		vec_each(layer, &entry->value->entries)
			check_value(checker, &(struct field){ field->key, SHAPE_PATTERNS }, layer);
		if (entry->value->kind == NODE_MAP)
			complain(checker, entry->line, field->doc, "'%s' must be a list", field->key);
		break;
	case SHAPE_INTEGER:
	case SHAPE_NUMBER:
		check_number(checker, field, entry);
		break;
	case SHAPE_BOOLEAN:
		if (!node_bool(entry->value, &ignored))
			complain(checker, entry->line, field->doc, "'%s' must be true or false", field->key);
		break;
	case SHAPE_RECORD:
		check_record(checker, field, entry);
		break;
	case SHAPE_NAMED:
	case SHAPE_LIST:
		check_records(checker, field, entry);
		break;
	}
}

void schema_check(struct arena *arena, const char *file, const struct node *root, struct findings *errors)
{
	struct checker checker = { arena, file, errors };
	check_record(&checker, &schema_root, &(struct node_entry){ .line = root->line, .value = root });
}
