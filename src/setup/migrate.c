#include "setup/migrate.h"

#include "base/json_edit.h"
#include "core/config.h"

#define MAX_DEPTH 3

struct setting {
	const char *path[MAX_DEPTH + 1]; /* ends with NULL */
	const char *value; /* JSON, and so YAML too */
};

struct settings {
	struct setting *items;
	size_t len, cap;
};

static void add_tracks(struct arena *arena, const struct config *usual, struct settings *settings)
{
	struct strings names = config_track_names(arena, usual);
	vec_each(name, &names) {
		const struct track *track = config_track(usual, *name);
		vec_push(arena, settings,
			 { { "tracks", *name, "spec" }, track->needs_spec ? "true" : "false" });
		if (track->needs_design)
			vec_push(arena, settings, { { "tracks", *name, "design" }, "\"required\"" });
		if (track->needs_adr)
			vec_push(arena, settings, { { "tracks", *name, "adr" }, "\"required\"" });
	}
}

/* A config.json gets only keys that the hx template knows too. In YAML, `tracks` would be a change of
 * meaning.
 */
static struct settings settings_for(struct arena *arena, bool is_json)
{
	struct config usual;
	struct findings none = { 0 };
	const char *version = str_format(arena, "%d", CONFIG_VERSION);
	config_parse(arena, "", str_of(str_format(arena, "version: %s", version)), &usual, &none);
	struct settings settings = { 0 };
	vec_push(arena, &settings, { { "version" }, version });
	vec_push(arena, &settings,
		 { { "trace", "min_coverage" }, str_format(arena, "%g", usual.trace.min_coverage) });
	if (is_json) {
		add_tracks(arena, &usual, &settings);
	} else {
		vec_push(arena, &settings,
			 { { "stop", "budget" }, str_format(arena, "%ld", usual.stop_budget) });
		vec_push(arena, &settings,
			 { { "workflow", "minutes" }, str_format(arena, "%ld", usual.workflow.minutes) });
		vec_push(arena, &settings,
			 { { "workflow", "call_minutes" },
			   str_format(arena, "%ld", usual.workflow.call_minutes) });
	}
	vec_push(arena, &settings, { { "ship", "auto" }, usual.ship.automatic ? "true" : "false" });
	vec_push(arena, &settings,
		 { { "ship", "min_confidence" }, str_format(arena, "%g", usual.ship.min_confidence) });
	vec_push(arena, &settings,
		 { { "ship", "max_rounds" }, str_format(arena, "%ld", usual.ship.max_rounds) });
	return settings;
}

static bool holds(const struct node *node, const char *const *path)
{
	for (; path[1]; path++)
		node = node_get(node, *path);
	return node_find(node, *path);
}

/* Whether all that `old` says, `new` says too. An empty value may have become a map. */
static bool keeps(const struct node *old, const struct node *new)
{
	if (old->kind == NODE_NULL)
		return new && (new->kind == NODE_NULL || new->kind == NODE_MAP);
	if (!new || old->kind != new->kind || !same(node_text(old), node_text(new)) ||
	    old->entries.len > new->entries.len)
		return false;
	for (size_t i = 0; i < old->entries.len; i++) {
		const struct node_entry *entry = &old->entries.items[i];
		if (!keeps(entry->value,
			   entry->key ? node_get(new, entry->key) : new->entries.items[i].value))
			return false;
	}
	return true;
}

/* The value, inside a map for each key of `path`. */
static const char *nested(struct arena *arena, const char *const *path, const char *value, const char *quote)
{
	return *path ? str_format(arena, "{%s%s%s: %s}", quote, *path, quote,
				  nested(arena, path + 1, value, quote))
		     : value;
}

static struct str into_json(struct arena *arena, struct str text, const struct setting *setting)
{
	const struct json_span *parent = json_outline(arena, text, NULL);
	const char *const *path = setting->path;
	for (; json_member(parent, *path); path++)
		parent = json_member(parent, *path);
	if (!parent || !json_object_is_type(parent->value, json_type_object))
		return text;
	json_object *member = json_parse(arena, str_of(nested(arena, path, setting->value, "\"")), NULL);
	return json_append(arena, text, parent, *path, json_get(member, *path));
}

static struct str insert(struct arena *arena, struct str text, size_t at, const char *addition)
{
	return str_of(str_format(arena, "%.*s%s%.*s", STR_ARG(str_take(text, at)), addition,
				 STR_ARG(str_drop(text, at))));
}

/* What is left of the text from that line on, counted from 1. */
static struct str from_line(struct str text, int number)
{
	struct str line;
	while (--number > 0 && str_next_line(&text, &line))
		continue;
	return text;
}

/* `before` is the end of the text, in front of which the lines go. */
static struct str as_lines(struct arena *arena, struct str text, struct str before, int margin,
			   const char *const *path, const char *value)
{
	const char *newline = str_contains(text, "\r\n") ? "\r\n" : "\n";
	struct buf lines = { .arena = arena };
	buf_puts(&lines, before.len || str_ends(text, "\n") ? "" : newline);
	buf_puts(&lines, path[1] ? newline : "");
	for (; path[1]; path++, margin += 2)
		buf_printf(&lines, "%*s%s:%s", margin, "", *path, newline);
	buf_printf(&lines, "%*s%s: %s%s", margin, "", *path, value, newline);
	return insert(arena, text, text.len - before.len, buf_cstr(&lines));
}

static int margin_of(struct str text, int line)
{
	struct str rest = from_line(text, line);
	int margin = 0;
	while (str_skip(&rest, " "))
		margin++;
	return margin;
}

static bool is_sound(struct arena *arena, const struct node *old, struct str text,
		     const struct setting *setting)
{
	struct node_error syntax;
	const struct node *new = node_parse(arena, text, &syntax);
	return holds(new, setting->path) && keeps(old, new);
}

/* Of the maps that open on that line, one is the right one. */
static struct str as_flow(struct arena *arena, struct str text, const struct node *root,
			  const struct node *map, const struct setting *setting)
{
	const char *const *path = setting->path + (map != root);
	const char *entry = str_format(arena, "%s: %s%s", *path, nested(arena, path + 1, setting->value, ""),
				       map->entries.len ? ", " : "");
	struct str line;
	str_cut(from_line(text, map->line), "\n", &line, NULL);
	while (str_cut(line, "{", NULL, &line)) {
		struct str edited = insert(arena, text, (size_t)(line.ptr - text.ptr), entry);
		if (is_sound(arena, root, edited, setting))
			return edited;
	}
	return text;
}

/* YAML has many ways to write a map. Each guess at the edit is read back, so a wrong one does no harm. */
static struct str into_yaml(struct arena *arena, struct str text, const struct node *root,
			    const struct setting *setting)
{
	const struct node_entry *section = node_find(root, setting->path[0]);
	const struct node *map = section ? section->value : root;
	struct str lines;
	if (section) {
		int last = map->entries.len ? map->entries.items[map->entries.len - 1].line : section->line;
		int margin = margin_of(text, last) + (map->entries.len ? 0 : 2);
		lines = as_lines(arena, text, from_line(text, last + 1), margin, setting->path + 1,
				 setting->value);
	} else {
		lines = as_lines(arena, text, str_of(""), 0, setting->path, setting->value);
	}
	return is_sound(arena, root, lines, setting) ? lines : as_flow(arena, text, root, map, setting);
}

struct migration migrate_config(struct arena *arena, const char *file, struct str text)
{
	bool is_json = str_ends(str_of(file), ".json");
	struct migration migration = { text };
	struct settings settings = settings_for(arena, is_json);
	vec_each(setting, &settings) {
		struct node_error syntax;
		const struct node *root = node_parse(arena, migration.text, &syntax);
		if (!root || root->kind != NODE_MAP || holds(root, setting->path))
			continue;
		struct str edited = is_json ? into_json(arena, migration.text, setting)
					    : into_yaml(arena, migration.text, root, setting);
		struct strings path = strings_of(arena, setting->path);
		const char *line =
			str_format(arena, "%s: %s", strings_join(arena, &path, "."), setting->value);
		if (is_sound(arena, root, edited, setting)) {
			migration.text = edited;
			strings_add(arena, &migration.added, line);
		} else {
			vec_push(arena, &migration.left,
				 { "left-alone", file, 0,
				   str_format(arena, "cannot add '%s' to it as it is written", line),
				   "Add it by hand, or go without: that value applies already." });
		}
	}
	return migration;
}
