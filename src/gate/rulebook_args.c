#include "gate/rulebook_args.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

/* More letters than this after one dash are a word or a value, not a cluster of options. */
#define MAX_CLUSTER 16

static bool any_glob(uint32_t globs, const char *text, int flags)
{
	for (const char *glob = rulebook_text + globs; *glob; glob += strlen(glob) + 1) {
		bool hopeless = islower((unsigned char)*glob) && *glob != tolower((unsigned char)*text);
		if (!hopeless && fnmatch(glob, text, flags) == 0)
			return true;
	}
	return false;
}

bool args_name_is(uint32_t globs, const char *name)
{
	return any_glob(globs, name, 0);
}

bool args_word_is(uint32_t globs, const char *word)
{
	return any_glob(globs, word, FNM_CASEFOLD);
}

/* Bit i of a state says that the first i terms have matched. Following all at once keeps the time linear. */
static uint32_t past_gaps(const struct rulebook_term *terms, unsigned count, uint32_t state)
{
	for (unsigned i = 0; i < count; i++)
		if (state >> i & 1 && terms[i].kind == TERM_GAP)
			state |= 2U << i;
	return state;
}

static uint32_t past_operand(const struct rulebook_term *terms, unsigned count, uint32_t state,
			     const char *operand)
{
	uint32_t next = 0;
	for (unsigned i = 0; i < count; i++) {
		if (!(state >> i & 1))
			continue;
		if (terms[i].kind == TERM_GAP)
			next |= 1U << i;
		else if (terms[i].kind == TERM_WORD &&
			 args_word_is(terms[i].globs, operand) != terms[i].negated)
			next |= 2U << i;
	}
	return past_gaps(terms, count, next);
}

bool args_begin_with(const struct args *args, const struct rulebook_pattern *pattern, bool lenient)
{
	const struct rulebook_term *terms = &rulebook_terms[pattern->first];
	unsigned count = pattern->words;
	uint32_t state = past_gaps(terms, count, 1);
	vec_each(operand, &args->operands) {
		if (!state || state >> count)
			break;
		uint32_t passed_over = lenient && operand->doubtful ? state : 0;
		state = past_operand(terms, count, state, operand->text) | passed_over;
	}
	bool closed = count && terms[count - 1].kind == TERM_END;
	return state >> (count - closed) & 1;
}

enum arity {
	UNDECLARED,
	SWITCH,
	TAKES_VALUE,
	TAKES_ATTACHED,
};

static const enum arity declared_by[ROLE_FEEDER + 1] = {
	[ROLE_SWITCHES] = SWITCH,
	[ROLE_VALUES] = TAKES_VALUE,
	[ROLE_ATTACHED] = TAKES_ATTACHED,
};

static enum arity arity_of(const struct args *args, const char *name)
{
	for (size_t i = 0; args->program && i < args->program->count; i++) {
		const struct rulebook_pattern *pattern = args_pattern(args, i);
		if (declared_by[pattern->role] && args_begin_with(args, pattern, false) &&
		    args_name_is(rulebook_terms[pattern->first + pattern->words].globs, name))
			return declared_by[pattern->role];
	}
	return UNDECLARED;
}

/* The readers below return what their option makes of the word that follows, `next`. */
static enum arity add_option(struct arena *arena, struct args *args, const char *name, enum arity arity,
			     const char *next)
{
	vec_push(arena, &args->options, { name, arity == TAKES_VALUE || arity == UNDECLARED ? next : NULL });
	return arity;
}

static enum arity read_cluster(struct arena *arena, struct args *args, const char *letters, const char *next)
{
	enum arity arity = SWITCH;
	for (size_t i = 0; i < MAX_CLUSTER && isalnum((unsigned char)letters[i]); i++) {
		const char *name = str_dup(arena, (struct str){ (char[]){ '-', letters[i] }, 2 });
		const char *rest = letters + i + 1;
		arity = arity_of(args, name);
		if (*rest == '=' || (*rest && (arity == TAKES_VALUE || arity == TAKES_ATTACHED))) {
			add_option(arena, args, name, TAKES_VALUE, rest + (*rest == '='));
			return SWITCH;
		}
		add_option(arena, args, name, arity, *rest ? NULL : next);
	}
	return arity;
}

static enum arity read_option(struct arena *arena, struct args *args, const char *word, const char *next)
{
	bool one_dash = word[1] != '-';
	struct str bare, value;
	bool attached = str_cut(str_of(word + 2 - one_dash), "=", &bare, &value);
	if (one_dash && bare.len == 1)
		return read_cluster(arena, args, word + 1, next);

	const char *name = one_dash || attached ? str_format(arena, "--%.*s", STR_ARG(bare)) : word;
	enum arity arity = arity_of(args, name);
	if (!attached)
		add_option(arena, args, name, arity, next);
	else if (!str_is(value, "false"))
		add_option(arena, args, name, TAKES_VALUE, value.ptr);
	if (one_dash && arity == UNDECLARED)
		arity = read_cluster(arena, args, word + 1, next);
	return attached ? SWITCH : arity;
}

/* Where -h means something else, such as a host, more words follow or it is declared. */
static bool asks_for_help(const struct args *args, const char *word, bool last)
{
	return same(word, "--help") || same(word, "-help") ||
	       (last && same(word, "-h") && arity_of(args, word) == UNDECLARED);
}

static int compare_name(const void *name, const void *program)
{
	return strcmp(name, rulebook_text + ((const struct rulebook_program *)program)->name);
}

static const struct rulebook_program *find_exactly(const char *name)
{
	return bsearch(name, rulebook_programs, rulebook_program_count, sizeof *rulebook_programs,
		       compare_name);
}

/* `python3.12`, `gcc-14` and `git.exe` are found without their endings. */
static const struct rulebook_program *find_program(struct arena *arena, const char *name)
{
	const struct rulebook_program *program = find_exactly(name);
	struct str stem = str_of(name);
	if (!program && (str_ends(stem, ".exe") || str_ends(stem, ".cmd") || str_ends(stem, ".bat"))) {
		stem.len -= strlen(".exe");
		program = find_exactly(str_dup(arena, stem));
	}
	while (!program && stem.len && strchr("0123456789.-", stem.ptr[stem.len - 1]))
		stem.len--;
	return program ? program : find_exactly(str_dup(arena, stem));
}

struct args args_read(struct arena *arena, const struct invocation *invocation)
{
	struct args args = { invocation, find_program(arena, invocation->program) };
	const struct strings *words = &invocation->args;
	enum arity before = SWITCH;
	bool options_ended = false;
	for (size_t i = 0; i < words->len; i++) {
		const char *word = words->items[i], *next = i + 1 < words->len ? words->items[i + 1] : NULL;
		if (before == TAKES_VALUE) {
			before = SWITCH;
		} else if (options_ended || word[0] != '-' || !word[1]) {
			vec_push(arena, &args.operands, { word, before == UNDECLARED });
			before = SWITCH;
		} else if (same(word, "--")) {
			options_ended = true;
			before = SWITCH;
		} else {
			args.help |= asks_for_help(&args, word, !next);
			before = read_option(arena, &args, word, next);
		}
	}
	args.help |= words->len && same(words->items[0], "help");
	return args;
}
