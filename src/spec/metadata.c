#include "spec/metadata.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"

#define DATE_FORM "0000-00-00"

bool spec_is_kebab(const char *name)
{
	struct str s = str_of(name);
	return s.len && strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == s.len && name[0] != '-' &&
	       !str_ends(s, "-") && !str_contains(s, "--");
}

static bool starts_with_date(const char *text)
{
	for (const char *form = DATE_FORM; *form; form++, text++)
		if (*form == '-' ? *text != '-' : !isdigit((unsigned char)*text))
			return false;
	return true;
}

const char *spec_undated(const char *name)
{
	size_t len = strlen(DATE_FORM);
	return starts_with_date(name) && name[len] == '-' ? name + len + 1 : name;
}

const char *spec_today(struct arena *arena)
{
	time_t now = time(NULL);
	struct tm local = { 0 };
	localtime_r(&now, &local);
	return str_format(arena, "%04d-%02d-%02d", local.tm_year + 1900, local.tm_mon + 1, local.tm_mday);
}

static bool is_plain(const struct node *node, const char *words)
{
	return node_text(node) && !node->quoted && str_among(str_of(node->text), words);
}

static bool is_true(const struct node *node)
{
	return is_plain(node, "true True TRUE");
}

static bool is_false(const struct node *node)
{
	return is_plain(node, "false False FALSE");
}

static bool is_boolean(const struct node *node)
{
	return is_true(node) || is_false(node);
}

static bool is_string(const struct node *node)
{
	const char *text = node_text(node);
	if (!text || !*text || is_boolean(node))
		return false;
	char *end;
	(void)strtod(text, &end);
	return node->quoted || *end || isalpha((unsigned char)*text);
}

static bool is_date(const struct node *node)
{
	return node_text(node) && starts_with_date(node->text) && !node->text[strlen(DATE_FORM)];
}

static bool is_string_list(const struct node *node)
{
	vec_each(entry, &node->entries)
		if (!is_string(entry->value))
			return false;
	return node->kind == NODE_LIST;
}

static bool is_initiative(const struct node *node)
{
	const struct node *store = node_get(node, "store"), *id = node_get(node, "id");
	return node->entries.len == 2 && is_string(store) && spec_is_kebab(store->text) && is_string(id) &&
	       spec_is_kebab(id->text);
}

static const struct {
	const char *key;
	bool (*accepts)(const struct node *node);
	const char *wanted;
} fields[] = {
	{ "schema", is_string, "a name" },
	{ "created", is_date, "a day, such as 2026-01-31" },
	{ "goal", is_string, "a text" },
	{ "affected_areas", is_string_list, "a list of texts" },
	{ "initiative", is_initiative, "a 'store' and an 'id'" },
	{ "skip_specs", is_boolean, "true or false" },
	{ "retire_capabilities", is_boolean, "true or false" },
};

static void set_problem(struct spec_metadata *metadata, int line, const char *problem)
{
	if (metadata->problem)
		return;
	metadata->problem = problem;
	metadata->problem_line = line;
}

static void check_keys(struct arena *arena, struct spec_metadata *metadata)
{
	if (!node_find(metadata->keys, "schema"))
		set_problem(metadata, 1, "it has no 'schema'");
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		const struct node_entry *entry = node_find(metadata->keys, fields[i].key);
		if (entry && !fields[i].accepts(entry->value))
			set_problem(metadata, entry->line,
				    str_format(arena, "'%s' must be %s", fields[i].key, fields[i].wanted));
	}
}

static const struct node *parse_keys(struct arena *arena, struct str source, struct node_error *err)
{
	const struct node *keys = node_parse(arena, source, err);
	if (!keys || keys->kind != NODE_MAP)
		return keys;
	vec_each(entry, &keys->entries)
		if (node_find(keys, entry->key) != entry) {
			*err = (struct node_error){ entry->line,
						    str_format(arena, "'%s' is given twice", entry->key) };
			return NULL;
		}
	return keys;
}

static const struct node *read_yaml(struct arena *arena, const struct spec_project *project, const char *path)
{
	struct str source;
	struct node_error err;
	return spec_read(arena, project, path, &source, NULL) ? parse_keys(arena, source, &err) : NULL;
}

static const char *tracked_pattern(const struct node *schema)
{
	const struct node *artifacts = node_get(schema, "artifacts");
	const char *tracks = node_text(node_get(node_get(schema, "apply"), "tracks"));
	if (!artifacts)
		return NULL;
	vec_each(artifact, &artifacts->entries) {
		const char *generates = node_text(node_get(artifact->value, "generates"));
		if (tracks ? same(generates, tracks)
			   : same(node_text(node_get(artifact->value, "id")), "tasks"))
			return generates;
	}
	return NULL;
}

/* False if there is no such schema. The project's own come before the built-in one. */
static bool read_schema(struct arena *arena, const struct spec_project *project, const char *name,
			struct spec_metadata *metadata)
{
	const char *path = str_format(arena, SPEC_DIR "/schemas/%s/schema.yaml", name);
	if (!strchr(name, '/') && file_is_regular(path_join(arena, project->root, path))) {
		const struct node *schema = read_yaml(arena, project, path);
		metadata->task_pattern = tracked_pattern(schema);
		return node_get(schema, "artifacts") != NULL;
	}
	metadata->has_builtin_schema = same(name, SPEC_DEFAULT_SCHEMA);
	metadata->task_pattern = metadata->has_builtin_schema ? "tasks.md" : NULL;
	return metadata->has_builtin_schema;
}

static void read_keys(struct arena *arena, const struct spec_project *project, struct spec_metadata *metadata)
{
	const struct node *schema = node_get(metadata->keys, "schema");
	const struct node *skip = node_get(metadata->keys, "skip_specs");
	check_keys(arena, metadata);
	if (!metadata->problem && !read_schema(arena, project, schema->text, metadata))
		set_problem(
			metadata, schema->line,
			str_format(arena, "there is no schema '%s' in " SPEC_DIR "/schemas", schema->text));
	metadata->skip_specs_ignored = metadata->problem && skip && !is_false(skip);
	metadata->skip_specs = !metadata->problem && is_true(skip);
	metadata->retire_capabilities =
		!metadata->problem && is_true(node_get(metadata->keys, "retire_capabilities"));
}

const struct spec_metadata *spec_metadata_read(struct arena *arena, const struct spec_project *project,
					       const char *change_path)
{
	struct spec_metadata *metadata = arena_new(arena, struct spec_metadata);
	struct str source;
	struct error err;
	struct node_error syntax;
	metadata->path = path_join(arena, change_path, SPEC_METADATA);
	if (spec_read(arena, project, metadata->path, &source, &err)) {
		metadata->keys = parse_keys(arena, source, &syntax);
		if (metadata->keys) {
			read_keys(arena, project, metadata);
			return metadata;
		}
		set_problem(metadata, syntax.line, syntax.message);
		metadata->skip_specs_ignored =
			regex_test(regex_builtin(arena, "^\\s*(['\"]?)skip_specs\\1\\s*:"), source);
	} else if (err.code == ENOENT) {
		read_schema(arena, project, project->schema, metadata);
	} else {
		set_problem(metadata, 0, "it cannot be read");
		metadata->skip_specs_ignored = true;
	}
	return metadata;
}

const char *spec_project_schema(struct arena *arena, const struct spec_project *project)
{
	const struct node *config = read_yaml(arena, project, SPEC_DIR "/config.yaml");
	const struct node *schema =
		node_get(config ? config : read_yaml(arena, project, SPEC_DIR "/config.yml"), "schema");
	return is_string(schema) ? schema->text : SPEC_DEFAULT_SCHEMA;
}
