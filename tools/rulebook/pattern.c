/* The match language; see docs/reference/rulebook.md. */
#include "book.h"

#include <ctype.h>

#include "base/regex.h"
#include "gate/sql.h"

#define MAX_SET_DEPTH 8

struct strings pattern_words(struct arena *arena, struct str text)
{
	struct strings words = { 0 };
	for (text = str_trim(text); text.len; text = str_trim(text)) {
		size_t len = 0;
		while (len < text.len && !isspace((unsigned char)text.ptr[len]))
			len++;
		strings_add(arena, &words, str_dup(arena, str_take(text, len)));
		text = str_drop(text, len);
	}
	return words;
}

/* Adds `glob` once for each member of each <set> in it. */
static void expand(struct book *book, const char *glob, int depth, struct strings *globs)
{
	struct str before, name, after;
	if (!str_cut(str_of(glob), "<", &before, &name) || !str_cut(name, ">", &name, &after)) {
		strings_add_new(book->arena, globs, glob);
		return;
	}
	vec_each(set, &book->sets) {
		if (!str_is(name, set->name) || depth == MAX_SET_DEPTH)
			continue;
		vec_each(member, &set->members)
			expand(book,
			       str_format(book->arena, "%.*s%s%.*s", STR_ARG(before), *member,
					  STR_ARG(after)),
			       depth + 1, globs);
		return;
	}
	book_problem(book, "<%.*s> is not defined, or holds itself; see to it under 'sets'", STR_ARG(name));
}

/* A glob cannot hold a blank or a bar as such, since they separate terms and alternatives. */
static const char *unescape(struct arena *arena, const char *glob)
{
	struct buf out = { .arena = arena };
	for (struct str rest = str_of(glob); rest.len;) {
		if (str_skip(&rest, "\\s")) {
			buf_putc(&out, ' ');
		} else if (str_skip(&rest, "\\p")) {
			buf_putc(&out, '|');
		} else {
			buf_putc(&out, rest.ptr[0]);
			rest = str_drop(rest, 1);
		}
	}
	return buf_cstr(&out);
}

static struct strings alternatives(struct book *book, struct str text)
{
	struct strings globs = { 0 };
	if (!text.len || str_starts(text, "|") || str_ends(text, "|") || str_contains(text, "||"))
		book_problem(book, "'%.*s' has an empty alternative; remove the spare '|'", STR_ARG(text));
	for (struct str glob; str_next(&text, '|', &glob);)
		expand(book, str_dup(book->arena, glob), 0, &globs);
	vec_each(glob, &globs)
		*glob = unescape(book->arena, *glob);
	return globs;
}

static uint32_t add_alternatives(struct book *book, struct str text)
{
	struct strings globs = alternatives(book, text);
	vec_each(glob, &globs)
		if (**glob == '-' && (*glob)[1])
			book_problem(book, "'%s' is an option among words; give it a pattern of its own",
				     *glob);
	return book_add_globs(book, &globs);
}

static struct rulebook_term option_term(struct book *book, struct str text)
{
	struct str names, values;
	bool has_value = str_cut(text, "=", &names, &values);
	struct strings globs = alternatives(book, names);
	vec_each(name, &globs) {
		if (**name != '-')
			book_problem(book, "'%s' is a word among options; give it a pattern of its own",
				     *name);
		else if (!(*name)[1])
			book_problem(book, "a lone '-' is an operand; write it as '[-]'");
		else if (strlen(*name) > 2 && (*name)[1] != '-')
			*name = str_format(book->arena, "-%s", *name);
	}
	return (struct rulebook_term){ .kind = TERM_OPTION,
				       .globs = book_add_globs(book, &globs),
				       .detail = has_value ? add_alternatives(book, values) : 0 };
}

static struct rulebook_term text_term(struct book *book, struct str text)
{
	struct error err;
	const char *expression = str_dup(book->arena, text);
	if (!regex_compile(book->arena, expression, &err))
		book_problem(book, "the regular expression is wrong: %s", err.message);
	return (struct rulebook_term){ .kind = TERM_TEXT, .detail = book_add_text(book, expression) };
}

static struct rulebook_term sql_term(struct book *book, struct str text)
{
	static const struct {
		const char *name;
		enum sql_harm harm;
	} harms[] = { { "drops", SQL_DROPS }, { "empties", SQL_EMPTIES }, { "overwrites", SQL_OVERWRITES } };
	for (size_t i = 0; i < COUNT_OF(harms); i++)
		if (str_is(text, harms[i].name))
			return (struct rulebook_term){ .kind = TERM_SQL, .detail = harms[i].harm };
	book_problem(book, "unknown harm '%.*s'; use drops, empties or overwrites", STR_ARG(text));
	return (struct rulebook_term){ .kind = TERM_SQL };
}

static struct rulebook_term plain_term(struct book *book, struct str text)
{
	if (str_is(text, "..."))
		return (struct rulebook_term){ .kind = TERM_GAP };
	if (str_is(text, "$"))
		return (struct rulebook_term){ .kind = TERM_END };
	if (str_starts(text, "-"))
		return option_term(book, text);
	if (str_skip(&text, "text="))
		return text_term(book, text);
	if (str_skip(&text, "sql="))
		return sql_term(book, text);
	enum term_kind kind = TERM_WORD;
	if (str_skip(&text, "has="))
		kind = TERM_HAS;
	else if (str_skip(&text, "path="))
		kind = TERM_PATH;
	else if (str_skip(&text, "env="))
		kind = TERM_ENV;
	return (struct rulebook_term){ .kind = (uint8_t)kind, .globs = add_alternatives(book, text) };
}

static uint16_t add_pattern(struct book *book, struct str text, enum pattern_role role, size_t rule);

static struct rulebook_term feeder_term(struct book *book, struct str text)
{
	struct str programs, terms;
	str_cut(text, " ", &programs, &terms);
	return (struct rulebook_term){ .kind = TERM_FROM,
				       .globs = add_alternatives(book, programs),
				       .detail = add_pattern(book, terms, ROLE_FEEDER, 0) };
}

static struct rulebook_term next_term(struct book *book, struct str *rest)
{
	bool negated = str_skip(rest, "!"), is_feeder = str_skip(rest, "from=(");
	struct str text;
	if (!str_cut(*rest, is_feeder ? ")" : " ", &text, rest) && is_feeder)
		book_problem(book, "'from=(' is not closed; add ')'");
	struct rulebook_term term = is_feeder ? feeder_term(book, text) : plain_term(book, text);
	if (negated && (term.kind == TERM_GAP || term.kind == TERM_END))
		book_problem(book, "'%.*s' cannot be negated; remove the '!'", STR_ARG(text));
	term.negated = negated;
	return term;
}

static uint16_t add_pattern(struct book *book, struct str text, enum pattern_role role, size_t rule)
{
	/* A feeder's terms are added on the way, so these wait until they can lie side by side. */
	VEC(struct rulebook_term) terms = { 0 };
	size_t words = 0;
	for (text = str_trim(text); text.len; text = str_trim(text)) {
		struct rulebook_term term = next_term(book, &text);
		if (term.kind <= TERM_END &&
		    (words < terms.len || (words && terms.items[words - 1].kind == TERM_END)))
			book_problem(book, "a word follows a condition or '$'; put the words first");
		words += term.kind <= TERM_END;
		vec_push(book->arena, &terms, term);
	}
	if (terms.len > RULEBOOK_MAX_TERMS)
		book_problem(book, "the pattern has more than %d terms; split it", RULEBOOK_MAX_TERMS);
	bool declares = role == ROLE_VALUES || role == ROLE_SWITCHES || role == ROLE_ATTACHED;
	if (declares && (terms.len != words + 1 || terms.items[words].kind != TERM_OPTION))
		book_problem(book,
			     "expected one list of options at the end, as in 'git commit -m|--message'");

	vec_push(book->arena, &book->patterns,
		 { (uint16_t)book->terms.len, (uint16_t)rule, (uint8_t)words, (uint8_t)terms.len,
		   (uint8_t)role });
	vec_each(term, &terms)
		vec_push(book->arena, &book->terms, *term);
	return (uint16_t)(book->patterns.len - 1);
}

struct strings pattern_compile(struct book *book, struct str line, enum pattern_role role, size_t rule)
{
	struct str names, terms;
	str_cut(line, " ", &names, &terms);
	struct strings programs = alternatives(book, names);
	uint16_t pattern = add_pattern(book, terms, role, rule);
	vec_each(name, &programs) {
		struct program *program = book_program(book, *name);
		vec_push(book->arena, &program->patterns, pattern);
	}
	return programs;
}
