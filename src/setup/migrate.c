#include "setup/migrate.h"

#include "core/config.h"
#include "setup/config_add.h"

struct setting {
	const char *path[3]; /* the keys above it; ends with NULL */
	const char *key;
	const char *value; /* JSON */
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
			 { { "tracks", *name }, "spec", track->needs_spec ? "true" : "false" });
		if (track->needs_design)
			vec_push(arena, settings, { { "tracks", *name }, "design", "\"required\"" });
		if (track->needs_adr)
			vec_push(arena, settings, { { "tracks", *name }, "adr", "\"required\"" });
	}
}

static void add_number(struct arena *arena, struct settings *settings, const char *section, const char *key,
		       double number)
{
	vec_push(arena, settings, { { section }, key, str_format(arena, "%g", number) });
}

/* A config.json gets only keys that the hx template knows too. In YAML, `tracks` would change the meaning. */
static struct settings settings_for(struct arena *arena, bool is_json)
{
	struct config usual;
	struct findings none = { 0 };
	config_parse(arena, "", str_of(str_format(arena, "version: %d", CONFIG_VERSION)), &usual, &none);
	struct settings settings = { 0 };
	add_number(arena, &settings, NULL, "version", CONFIG_VERSION);
	add_number(arena, &settings, "trace", "min_coverage", usual.trace.min_coverage);
	if (is_json) {
		add_tracks(arena, &usual, &settings);
	} else {
		add_number(arena, &settings, "stop", "budget", (double)usual.stop_budget);
		add_number(arena, &settings, "workflow", "minutes", (double)usual.workflow.minutes);
		add_number(arena, &settings, "workflow", "call_minutes", (double)usual.workflow.call_minutes);
	}
	vec_push(arena, &settings, { { "ship" }, "auto", usual.ship.automatic ? "true" : "false" });
	add_number(arena, &settings, "ship", "min_confidence", usual.ship.min_confidence);
	add_number(arena, &settings, "ship", "max_rounds", (double)usual.ship.max_rounds);
	return settings;
}

static bool holds(const struct node *node, const struct setting *setting)
{
	for (const char *const *key = setting->path; *key; key++)
		node = node_get(node, *key);
	return node_find(node, setting->key);
}

static void add_setting(struct arena *arena, const char *file, const struct setting *setting,
			struct migration *migration)
{
	struct strings keys = strings_of(arena, setting->path);
	strings_add(arena, &keys, setting->key);
	const char *line = str_format(arena, "%s: %s", strings_join(arena, &keys, "."), setting->value);
	json_object *list = json_parse(arena, str_of(str_format(arena, "[%s]", setting->value)), NULL);
	struct str edited;
	if (config_add(arena, migration->text, setting->path, setting->key, json_at(list, 0), &edited) &&
	    edited.len <= CONFIG_MAX_SIZE) {
		migration->text = edited;
		strings_add(arena, &migration->added, line);
	} else {
		vec_push(arena, &migration->left,
			 { "left-alone", file, 0,
			   str_format(arena, "cannot add '%s' to it as it is written", line),
			   "Add it by hand, or go without: that value applies already." });
	}
}

struct migration migrate_config(struct arena *arena, const char *file, struct str text)
{
	struct migration migration = { text };
	struct node_error syntax;
	const struct node *root = node_parse(arena, text, &syntax);
	if (!root || root->kind != NODE_MAP)
		return migration;
	struct settings settings = settings_for(arena, str_ends(str_of(file), ".json"));
	vec_each(setting, &settings)
		if (!holds(root, setting))
			add_setting(arena, file, setting, &migration);
	return migration;
}
