/* One file of kit/rules/. */
#include "book.h"

#include "base/path.h"
#include "core/tier.h"

struct line {
	const char *text;
	int number;
};

struct lines {
	VEC(struct line) all;
};

static bool check_keys(struct book *book, const struct node *map, const char *const *keys)
{
	struct strings known = strings_of(book->arena, keys);
	if (map->kind != NODE_MAP) {
		book->line = map->line;
		book_problem(book, "expected a map of %s", strings_prose(book->arena, &known, "and"));
		return false;
	}
	vec_each(entry, &map->entries) {
		book->line = entry->line;
		if (!strings_have(&known, entry->key))
			book_problem(book, "unknown key '%s'; use %s", entry->key,
				     strings_prose(book->arena, &known, "or"));
		else if (node_find(map, entry->key) != entry)
			book_problem(book, "'%s' is given twice; join the two", entry->key);
	}
	return true;
}

/* "" if the key is missing. */
static const char *text_of(struct book *book, const struct node *map, const char *key)
{
	const struct node_entry *entry = node_find(map, key);
	if (!entry)
		return "";
	book->line = entry->line;
	if (!node_text(entry->value))
		book_problem(book, "'%s' must be text; write several lines as a block, after '|'", key);
	return node_text(entry->value) ? node_text(entry->value) : "";
}

/* Without comments and blank lines; an indented line continues the one before. */
static struct lines lines_of(struct book *book, const struct node *map, const char *key)
{
	struct lines lines = { 0 };
	struct str rest = str_of(text_of(book, map, key)), line;
	for (int number = book->line + str_ends(rest, "\n"); str_next_line(&rest, &line); number++) {
		struct str text = str_trim(line);
		if (!text.len || str_starts(text, "#"))
			continue;
		if (!str_starts(line, " ") || !lines.all.len) {
			vec_push(book->arena, &lines.all, { str_dup(book->arena, text), number });
			continue;
		}
		struct line *last = &lines.all.items[lines.all.len - 1];
		const char *joint = str_ends(str_of(last->text), "|") ? "" : " ";
		last->text = str_format(book->arena, "%s%s%.*s", last->text, joint, STR_ARG(text));
	}
	return lines;
}

/* Returns the programs that the patterns name. */
static struct strings read_patterns(struct book *book, const struct node *map, const char *key,
				    enum pattern_role role, size_t rule)
{
	struct strings all = { 0 };
	struct lines lines = lines_of(book, map, key);
	vec_each(line, &lines.all) {
		book->line = line->number;
		struct strings programs = pattern_compile(book, str_of(line->text), role, rule);
		strings_add_all(book->arena, &all, &programs);
	}
	return all;
}

static void read_examples(struct book *book, const struct node *map, const char *key, const char *id)
{
	struct lines lines = lines_of(book, map, key);
	vec_each(line, &lines.all)
		buf_printf(&book->examples, "%s\t%s\t%s\n", key, id, line->text);
}

static const char *read_id(struct book *book, const struct node *rule)
{
	const char *id = text_of(book, rule, "id");
	if (id[strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789-")])
		book_problem(book, "'%s' is no id; use small letters, digits and dashes", id);
	if (strings_have(&book->ids, id))
		book_problem(book, "another rule is called '%s'; rename one", id);
	strings_add(book->arena, &book->ids, id);
	return id;
}

static enum tier read_tier(struct book *book, const struct node *rule)
{
	const char *name = text_of(book, rule, "tier");
	if (same(name, tier_names[IRREVERSIBLE]))
		return IRREVERSIBLE;
	if (!same(name, tier_names[WRITE_DANGEROUS]))
		book_problem(book, "a rule cannot have the tier '%s'; use WRITE_DANGEROUS or IRREVERSIBLE",
			     name);
	return WRITE_DANGEROUS;
}

static bool is_complete(struct book *book, const struct node *rule)
{
	size_t problems = book->problems.len;
	for (const char *const *key = WORDS("id", "tier", "match", "why", "fix", "safe", "stops", "passes");
	     *key; key++) {
		book->line = rule->line;
		if (!lines_of(book, rule, *key).all.len)
			book_problem(book, "the rule has no '%s'; add it", *key);
	}
	return book->problems.len == problems;
}

static void read_rule(struct book *book, const struct node *rule)
{
	if (!check_keys(book, rule,
			WORDS("id", "tier", "match", "unless", "why", "fix", "safe", "stops", "passes")) ||
	    !is_complete(book, rule))
		return;
	const char *id = read_id(book, rule);
	struct strings matched = read_patterns(book, rule, "match", ROLE_MATCH, book->rules.len);
	struct strings excused = read_patterns(book, rule, "unless", ROLE_UNLESS, book->rules.len);
	vec_each(program, &excused)
		if (!strings_have(&matched, *program))
			book_problem(book, "'unless' names %s, and 'match' does not; remove it", *program);
	for (const char *const *key = WORDS("stops", "passes", "safe"); *key; key++)
		read_examples(book, rule, *key, id);

	const char *source =
		str_format(book->arena, "rein:kit/rules/%s:%d", path_name(book->file), rule->line);
	const char *fix =
		str_format(book->arena, "%s: `%s`", text_of(book, rule, "fix"), text_of(book, rule, "safe"));
	struct rulebook_rule compiled = { .tier = (uint8_t)read_tier(book, rule) };
	compiled.id = book_add_text(book, id);
	compiled.source = book_add_text(book, source);
	compiled.why = book_add_text(book, text_of(book, rule, "why"));
	compiled.fix = book_add_text(book, fix);
	vec_push(book->arena, &book->rules, compiled);
}

/* The entries under `key`, which must be of this kind if it is there. */
static const struct node *collection(struct book *book, const struct node *family, const char *key,
				     enum node_kind kind)
{
	static const struct node empty;
	const struct node *node = node_get(family, key);
	if (node && node->kind != kind) {
		book->line = node->line;
		book_problem(book, "'%s' must be a %s", key, kind == NODE_MAP ? "map" : "list");
	}
	return node && node->kind == kind ? node : &empty;
}

void family_read_sets(struct book *book, const struct node *family)
{
	const struct node *sets = collection(book, family, "sets", NODE_MAP);
	vec_each(entry, &sets->entries) {
		struct strings members = pattern_words(book->arena, str_of(text_of(book, sets, entry->key)));
		vec_each(set, &book->sets)
			if (same(set->name, entry->key))
				book_problem(book, "another set is called '%s'; rename one", entry->key);
		vec_push(book->arena, &book->sets, { entry->key, members });
	}
}

void family_read(struct book *book, const struct node *family)
{
	if (!check_keys(book, family,
			WORDS("sets", "known", "values", "switches", "attached", "reads", "dry_runs",
			      "no_dry_runs", "rules", "read_only", "write_safe")))
		return;
	struct lines known = lines_of(book, family, "known");
	vec_each(line, &known.all) {
		struct strings names = pattern_words(book->arena, str_of(line->text));
		book->line = line->number;
		vec_each(name, &names)
			book_program(book, *name);
	}
	read_patterns(book, family, "switches", ROLE_SWITCHES, 0);
	read_patterns(book, family, "values", ROLE_VALUES, 0);
	read_patterns(book, family, "attached", ROLE_ATTACHED, 0);
	read_patterns(book, family, "reads", ROLE_READS, 0);
	read_patterns(book, family, "dry_runs", ROLE_DRY_RUN, 0);
	read_patterns(book, family, "no_dry_runs", ROLE_NO_DRY_RUN, 0);
	read_examples(book, family, "read_only", path_name(book->file));
	read_examples(book, family, "write_safe", path_name(book->file));
	const struct node *rules = collection(book, family, "rules", NODE_LIST);
	vec_each(entry, &rules->entries)
		read_rule(book, entry->value);
}
