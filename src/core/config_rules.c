/* The `rules` of a config. */
#include <stdlib.h>
#include <strings.h>

#include "base/glob.h"
#include "base/regex.h"
#include "core/config_reader.h"

static const char *const kinds[] = {
	[RULE_PROTECT] = "protect",
	[RULE_UNPROTECT] = "unprotect",
	[RULE_COMMAND] = "command",
	[RULE_REVIEW] = "review",
	[RULE_FORBID] = "forbid",
	[RULE_LAYERS] = "layers",
	[RULE_INDEPENDENT] = "independent",
	[RULE_ACYCLIC] = "acyclic",
	[RULE_TEXT] = "text",
	[RULE_TOGETHER] = "together",
	NULL,
};

/* A pattern that lowers a tier must name one command, or it would approve a whole family at once. */
static bool names_one_command(const char *pattern)
{
	size_t fixed = strcspn(pattern, "*?[");
	struct str program, rest;
	bool is_tool = str_starts(str_of(pattern), "mcp_") && !strchr(pattern, ' ');
	return !pattern[fixed] || (is_tool && fixed > strlen("mcp__")) ||
	       (str_cut((struct str){ pattern, fixed }, " ", &program, &rest) && rest.len);
}

static void read_command_rule(struct config_reader *reader, const struct node *node, struct rule *rule)
{
	const char *tier = node_text(node_get(node, "tier"));
	rule->patterns = node_strings(reader->arena, node_get(node, "match"));
	node_bool(node_get(node, "as_typed"), &rule->as_typed);
	for (rule->tier = READ_ONLY;
	     tier && rule->tier < IRREVERSIBLE && strcasecmp(tier_names[rule->tier], tier) != 0;)
		rule->tier++;
	vec_each(pattern, &rule->patterns)
		if (tier && rule->why && rule->tier < WRITE_DANGEROUS && !names_one_command(*pattern))
			config_complain(
				reader, node->line,
				"Spell out the program and its first argument, as in \"prisma migrate reset*\".",
				"'%s' would relax more than one named command", *pattern);
	if (tier && !rule->why && rule->tier < WRITE_DANGEROUS)
		config_complain(reader, rule->line, "Add 'why', with the reason that it is safe here.",
				"rule '%s' relaxes the gate without a reason", rule->id);
}

/* The schema has complained of a wrong pattern. Matching it could take for ever, so it matches nothing. */
static void disarm_wrong_patterns(struct strings *patterns)
{
	vec_each(pattern, patterns)
		if (glob_problem(*pattern))
			*pattern = "..";
}

static void check_unprotect(struct config_reader *reader, const struct rule *rule)
{
	if (!rule->why)
		config_complain(reader, rule->line, "Add 'why', with the reason that it is safe here.",
				"rule '%s' relaxes the gate without a reason", rule->id);
	if (glob_list_covers(&rule->patterns, reader->config->file) ||
	    glob_list_covers(&rule->patterns, ".git/rein/journal.jsonl"))
		config_complain(reader, rule->line,
				"Name the paths that you mean; approve a single edit with 'rein approve'.",
				"rule '%s' would let an agent change rein's own config or records", rule->id);
}

static void read_forbid(struct config_reader *reader, const struct node *node, struct rule *rule)
{
	rule->patterns = node_strings(reader->arena, node_get(node, "from"));
	rule->targets = node_strings(reader->arena, node_get(node, "to"));
	rule->packages = node_strings(reader->arena, node_get(node, "package"));
	node_bool(node_get(node, "chains"), &rule->chains);
	if (!rule->targets.len && !rule->packages.len)
		config_complain(reader, rule->line,
				"Add 'to' with paths, or 'package' with the name of an external one.",
				"rule '%s' forbids nothing", rule->id);
}

static void read_layers(struct config_reader *reader, const struct node *node, struct rule *rule)
{
	size_t patterns = 0;
	vec_each(entry, &node->entries) {
		vec_push(reader->arena, &rule->layers, node_strings(reader->arena, entry->value));
		patterns += rule->layers.items[rule->layers.len - 1].len;
	}
	if (patterns < 2)
		config_complain(reader, rule->line, "List them, top first: [src/ui, src/data].",
				"rule '%s' needs at least two layers", rule->id);
}

static void read_text_rule(struct config_reader *reader, const struct node *node, struct rule *rule)
{
	struct error err;
	rule->patterns = node_strings(reader->arena, node_get(node, "in"));
	rule->never = node_text(node_get(node, "never"));
	if (rule->never && !regex_compile(reader->arena, rule->never, &err))
		config_complain(
			reader, node_get(node, "never")->line,
			"Put a backslash before a character that is meant literally, and use single quotes.",
			"'never' is no regular expression: %s", err.message);
}

static void read_body(struct config_reader *reader, const struct node *body, struct rule *rule)
{
	if (rule->kind == RULE_COMMAND) {
		read_command_rule(reader, body, rule);
	} else if (rule->kind == RULE_FORBID) {
		read_forbid(reader, body, rule);
	} else if (rule->kind == RULE_LAYERS) {
		read_layers(reader, body, rule);
	} else if (rule->kind == RULE_TEXT) {
		read_text_rule(reader, body, rule);
	} else if (rule->kind == RULE_TOGETHER) {
		rule->patterns = node_strings(reader->arena, node_get(body, "when"));
		rule->targets = node_strings(reader->arena, node_get(body, "also"));
	} else {
		rule->patterns = node_strings(reader->arena, body);
	}
	if (rule->kind == RULE_PROTECT || rule->kind == RULE_UNPROTECT)
		disarm_wrong_patterns(&rule->patterns);
	if (rule->kind == RULE_UNPROTECT)
		check_unprotect(reader, rule);
}

static void read_options(struct config_reader *reader, const struct node *node, struct rule *rule)
{
	const struct node *exceptions = node_get(node, "except");
	node_bool(node_get(node, "advisory"), &rule->advisory);
	node_bool(node_get(node, "ignore_types"), &rule->ignores_types);
	if (exceptions && exceptions->kind == NODE_LIST)
		vec_each(entry, &exceptions->entries)
			vec_push(reader->arena, &rule->exceptions,
				 { node_strings(reader->arena, node_get(entry->value, "path")),
				   node_strings(reader->arena, node_get(entry->value, "to")) });
	if (rule->kind < RULE_FORBID && (exceptions || rule->advisory))
		config_complain(reader, rule->line,
				"Remove it; a pattern that starts with '!' takes paths out.",
				"a '%s' rule has no 'except' or 'advisory'", kinds[rule->kind]);
}

static void read_rule(struct config_reader *reader, const struct node *node)
{
	struct rule rule = {
		.id = node_text(node_get(node, "id")),
		.line = node->line,
		.why = node_text(node_get(node, "why")),
		.fix = node_text(node_get(node, "fix")),
		.since = node_text(node_get(node, "since")),
		.origin = node_text(node_get(node, "origin")),
	};
	const struct node *body = NULL;
	size_t errors = reader->errors->len;
	for (enum rule_kind kind = 0; rule.id && kinds[kind]; kind++) {
		if (!node_find(node, kinds[kind]))
			continue;
		if (body)
			config_complain(reader, rule.line, "Make a rule for each.",
					"rule '%s' is both '%s' and '%s'", rule.id, kinds[rule.kind],
					kinds[kind]);
		rule.kind = kind;
		body = node_get(node, kinds[kind]);
	}
	if (body) {
		read_body(reader, body, &rule);
		read_options(reader, node, &rule);
	}
	if (rule.id && reader->errors->len == errors && !rule.patterns.len && !rule.layers.len) {
		struct strings valid = strings_of(reader->arena, kinds);
		config_complain(reader, rule.line,
				str_format(reader->arena, "Give it one of %s.",
					   strings_prose(reader->arena, &valid, "or")),
				"rule '%s' has nothing to enforce", rule.id);
	}
	/* The rules of a broken config still guard, so one that was only half read is left out. */
	if (body && reader->errors->len == errors &&
	    (rule.kind != RULE_COMMAND || node_text(node_get(body, "tier"))))
		vec_push(reader->arena, &reader->config->rules, rule);
}

static int by_id(const void *a, const void *b)
{
	const struct rule *x = a, *y = b;
	int order = strcmp(x->id, y->id);
	return order ? order : x->line - y->line;
}

void config_read_rules(struct config_reader *reader, const struct node *rules)
{
	vec_each(entry, &rules->entries)
		read_rule(reader, entry->value);
	size_t count = reader->config->rules.len;
	if (count < 2)
		return;
	struct rule *sorted = arena_alloc(reader->arena, count, sizeof *sorted);
	qsort(memcpy(sorted, reader->config->rules.items, count * sizeof *sorted), count, sizeof *sorted,
	      by_id);
	for (size_t i = 1; i < count; i++)
		if (same(sorted[i].id, sorted[i - 1].id))
			config_complain(reader, sorted[i].line, "Give each rule an id of its own.",
					"the id '%s' is already used on line %d", sorted[i].id,
					sorted[i - 1].line);
}
