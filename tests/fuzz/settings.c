/*
 * Any bytes are a config, a person's JSON file and a journal. A config is refused with a reason or is whole,
 * a JSON edit can be taken back, and the journal's readers stay inside their text.
 */
#include <assert.h>
#include <stdint.h>

#include "base/glob.h"
#include "base/json_edit.h"
#include "base/text.h"
#include "core/config.h"
#include "core/journal_scan.h"
#include "core/secret.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_config(struct arena *arena, struct str text)
{
	struct config config;
	struct findings errors = { 0 };
	bool is_sound = config_parse(arena, ".harness/config.yaml", text, &config, &errors);
	assert(is_sound == !errors.len && (is_sound || !config.components.len));
	vec_each(error, &errors)
		assert(error->message && error->fix && error->line > 0);
	vec_each(component, &config.components)
		vec_each(command, &component->commands)
			assert(command->name && command->run[0]);
	/* The gate uses these even of a config that is wrong. */
	vec_each(rule, &config.rules)
		if (rule->kind == RULE_PROTECT)
			glob_list_covers(&rule->patterns, "src/a/b.c");
}

static void check_quoting(struct arena *arena, struct str bytes)
{
	const char *text = str_dup(arena, text_valid(arena, bytes));
	struct node_error err;
	const struct node *root =
		node_parse(arena, str_of(str_format(arena, "{a: %s}", node_quote(arena, text))), &err);
	assert(same(node_text(node_get(root, "a")), text));
}

static void check_json_edit(struct arena *arena, struct str text)
{
	const struct json_span *root = json_outline(arena, text, NULL);
	bool is_object = root && json_object_is_type(root->value, json_type_object);
	if (is_object ? json_member(root, "added") != NULL
		      : !root || !json_object_is_type(root->value, json_type_array))
		return;
	json_object *value = json_new(arena);
	json_put_string(json_put_array(value, "list"), NULL, "text");
	struct str longer = json_append(arena, text, root, is_object ? "added" : NULL, value);
	const struct json_span *edited = json_outline(arena, longer, NULL);
	assert(edited && edited->children.len == root->children.len + 1);
	const struct json_span *added = &edited->children.items[root->children.len];
	assert(json_object_equal(added->value, value));
	assert(str_equal(json_remove(arena, longer, edited, added, str_dup(arena, json_inside(text, root))),
			 text));
}

static void check_journal(struct arena *arena, struct str text)
{
	struct journal_scan scan = { text };
	for (struct journal_view view; journal_next(&scan, &view);) {
		assert(view.id > 0 && view.time > 0);
		journal_text(arena, view.subject);
		for (struct str rule; journal_next_rule(&view.also, &rule);)
			journal_text(arena, rule);
		for (struct journal_check_view check; journal_next_check(&view.checks, &check);)
			journal_text(arena, check.name);
	}
	struct journal_audit audit =
		journal_verify(arena, &(struct repo){ .root = "/", .state_dir = "/.git/rein" }, text);
	for (struct journal_record record; journal_pop(&text, &record);)
		assert(record.id > 0 && audit.records + (long)audit.findings.len + audit.torn > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct str text = { (const char *)data, size };
	check_config(&arena, text);
	check_quoting(&arena, text);
	check_json_edit(&arena, text);
	check_journal(&arena, text);
	secret_mask(&arena, text);
	arena_free(&arena);
	return 0;
}
