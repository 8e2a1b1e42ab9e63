/* Instructions that an agent is given twice, and patterns that no file matches. */
#include <ctype.h>

#include "base/glob.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/table.h"
#include "base/text.h"
#include "insight/gc_inside.h"

#define MIN_WORDS 6
#define MIN_LETTERS 30
#define MAX_QUOTE 60

struct instruction {
	const struct gc_guide *guide;
	int line, section;
	struct str text, words;
	/* With the same words: the one before it in its guide, and the last in the folder's guide before. */
	const struct instruction *earlier, *beside;
};

struct repeat {
	const struct instruction *original, *first;
	size_t count;
};

struct comparison {
	struct collector *collector;
	VEC(struct instruction *) all; /* guide by guide, in order */
	struct table latest; /* by folder and words */
	VEC(struct repeat) repeats; /* one for each pair of files */
};

/* Without marks, letter case and spacing. Empty if it is too short to be an instruction. */
static struct str words_of(struct arena *arena, struct str line)
{
	struct buf words = { .arena = arena };
	size_t count = 0;
	bool in_word = false;
	for (size_t i = strspn(line.ptr, "0123456789"); i < line.len; i++) {
		unsigned char c = (unsigned char)line.ptr[i];
		bool is_letter = isalnum(c) || !isascii(c);
		if (is_letter && !in_word && count++)
			buf_putc(&words, ' ');
		if (is_letter)
			buf_putc(&words, (char)tolower(c));
		in_word = is_letter;
	}
	return count >= MIN_WORDS && words.len >= MIN_LETTERS ? buf_str(&words) : str_of("");
}

static bool imports(struct arena *arena, const struct gc_guide *guide, const char *name)
{
	return str_contains(guide->text.body, str_format(arena, "@%s", name)) ||
	       str_contains(guide->text.body, str_format(arena, "@./%s", name));
}

/*
 * Whether an agent that reads `inner` has `outer` too, which lies beside or above it. Files of different
 * names are for different agents, unless one imports the other.
 */
static bool comes_with(struct arena *arena, const struct gc_guide *outer, const struct gc_guide *inner)
{
	const char *name = path_name(outer->path);
	if (outer == inner || outer->kind->role != GUIDE_INSTRUCTIONS)
		return false;
	if (inner->kind->role == GUIDE_RULE)
		return guide_goes_with_rules(name);
	return same(name, path_name(inner->path)) ||
	       (same(path_parent(arena, outer->path), path_parent(arena, inner->path)) &&
		imports(arena, inner, name));
}

static struct str key_of(struct arena *arena, const char *folder, struct str words)
{
	return str_of(str_format(arena, "%s/%.*s", folder, STR_ARG(words)));
}

/* Where else the agent that reads it is told the same; NULL if nowhere. */
static const struct instruction *original_of(struct arena *arena, const struct comparison *comparison,
					     const struct instruction *copy)
{
	/* The sections of one file are often recipes, each complete in itself. */
	if (copy->earlier && copy->earlier->section == copy->section)
		return copy->earlier;
	for (const char *folder = copy->guide->path; !same(folder, ".");) {
		folder = path_parent(arena, folder);
		for (const struct instruction *other =
			     table_get(&comparison->latest, key_of(arena, folder, copy->words));
		     other; other = other->beside)
			if (comes_with(arena, other->guide, copy->guide))
				return other;
	}
	return NULL;
}

/* The repeats of one guide stand together, at the end. */
static void count_repeat(struct comparison *comparison, const struct instruction *copy,
			 const struct instruction *original)
{
	struct repeat *repeats = comparison->repeats.items;
	for (size_t i = comparison->repeats.len; i-- > 0 && repeats[i].first->guide == copy->guide;)
		if (repeats[i].original->guide == original->guide) {
			repeats[i].count++;
			return;
		}
	vec_push(comparison->collector->arena, &comparison->repeats, { original, copy, 1 });
}

static void add_instruction(struct comparison *comparison, struct instruction found)
{
	struct arena *arena = comparison->collector->arena;
	found.words = words_of(arena, found.text);
	if (!found.words.len)
		return;
	void **latest = table_put(arena, &comparison->latest,
				  key_of(arena, path_parent(arena, found.guide->path), found.words));
	struct instruction *instruction = arena_new(arena, struct instruction);
	*instruction = found;
	const struct instruction *last = *latest;
	instruction->earlier = last && last->guide == found.guide ? last : NULL;
	instruction->beside = instruction->earlier ? last->beside : last;
	*latest = instruction;
	vec_push(arena, &comparison->all, instruction);
}

/* Code, tables, nested lists and rein's own block repeat themselves for good reasons. */
static void read_instructions(struct comparison *comparison, const struct gc_guide *guide)
{
	struct instruction found = { guide, guide->text.lines_before };
	bool in_code = false, in_block = false;
	for (struct str rest = guide->text.body, line; str_next_line(&rest, &line);) {
		found.line++;
		found.text = str_trim(line);
		bool is_fence = str_starts(found.text, "```") || str_starts(found.text, "~~~");
		in_code ^= is_fence;
		if (in_code || is_fence || !found.text.len)
			continue;
		in_block = (in_block || str_is(found.text, "<!-- rein:begin -->")) &&
			   !str_is(found.text, "<!-- rein:end -->");
		if (line.ptr[0] == '#' || str_ends(found.text, ":") || str_starts(found.text, "**"))
			found.section++;
		if (!in_block && !str_ends(found.text, ":") && !strchr("#|<@ \t", line.ptr[0]))
			add_instruction(comparison, found);
	}
}

void gc_find_duplicates(struct collector *collector)
{
	struct arena *arena = collector->arena;
	struct comparison comparison = { collector };
	vec_each(guide, &collector->guides)
		if (guide->kind->role == GUIDE_INSTRUCTIONS || guide->kind->role == GUIDE_RULE)
			read_instructions(&comparison, guide);
	vec_each(copy, &comparison.all) {
		struct arena scratch = { 0 };
		const struct instruction *original = original_of(&scratch, &comparison, *copy);
		if (original)
			count_repeat(&comparison, *copy, original);
		arena_free(&scratch);
	}
	vec_each(repeat, &comparison.repeats) {
		const char *more =
			repeat->count > 1
				? str_format(arena, ", as %s of this file",
					     repeat->count > 2 ? str_format(arena, "are %zu more lines",
									    repeat->count - 1)
							       : "is one more line")
				: "";
		gc_advise(collector,
			  (struct finding){
				  "duplicate-instruction", repeat->first->guide->path, repeat->first->line,
				  str_format(arena, "'%s' is also at %s:%d%s",
					     text_line(arena, repeat->first->text, MAX_QUOTE),
					     repeat->original->guide->path, repeat->original->line, more),
				  "An agent is given both. Keep one, so that they cannot drift apart." });
	}
}

static bool covers_any(const struct collector *collector, const char *folder, const struct strings *patterns)
{
	vec_each(file, collector->input.files) {
		const char *path = path_inside(folder, *file);
		if (path && glob_list_covers(patterns, path))
			return true;
	}
	return false;
}

/* One text may hold several patterns, with commas between them. */
static struct strings paths_of(struct arena *arena, const struct node *paths)
{
	struct strings texts = node_strings(arena, paths), patterns = { 0 };
	struct regex *pattern =
		regex_builtin(arena, "(?:\\./)?((?:\\{[^}]*\\}|[^,\\s])(?:\\{[^}]*\\}|[^,])*)");
	vec_each(text, &texts)
		for (struct regex_match match = { 0 }; regex_next(pattern, str_of(*text), &match);)
			strings_add(arena, &patterns, str_dup(arena, str_trim(match.groups[1])));
	return patterns;
}

static void judge_guide_rule(struct collector *collector, const struct gc_guide *guide)
{
	struct arena *arena = collector->arena;
	const struct node_entry *entry = node_find(guide->text.keys, "paths");
	struct strings patterns = paths_of(arena, entry ? entry->value : NULL);
	const char *folder = guide->path;
	while (!same(folder, ".") && path_name(folder)[0] != '.')
		folder = path_parent(arena, folder);
	if (entry && patterns.len && !covers_any(collector, path_parent(arena, folder), &patterns))
		gc_advise(collector,
			  (struct finding){
				  "rule-unmatched", guide->path, entry->line + 1,
				  str_format(arena, "this rule is never loaded: no file matches '%s'",
					     strings_join(arena, &patterns, "', '")),
				  "Correct its 'paths', or delete it if those files are gone for good." });
}

void gc_find_unmatched(struct collector *collector)
{
	struct arena *arena = collector->arena;
	const struct config *config = collector->input.config;
	vec_each(guide, &collector->guides)
		if (guide->kind->role == GUIDE_RULE && !gc_is_of_kit(guide->path))
			judge_guide_rule(collector, guide);
	vec_each(rule, &config->rules)
		vec_each(exception, &rule->exceptions)
			if (!covers_any(collector, ".", &exception->paths))
				gc_advise(
					collector,
					(struct finding){
						"exception-unmatched", config->file, rule->line,
						str_format(
							arena,
							"the rule '%s' excepts '%s', which matches no file",
							rule->id,
							strings_join(arena, &exception->paths, "', '")),
						"Remove the exception, so that it cannot excuse a new file." });
}
