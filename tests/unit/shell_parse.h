/* For the tests of the parser: the commands in a tree, and random scripts whose commands are known. */
#ifndef REIN_TESTS_SHELL_PARSE_H
#define REIN_TESTS_SHELL_PARSE_H

#include "unit.h"

#include "base/buf.h"
#include "shell/syntax.h"

struct commands {
	const struct statement **items;
	size_t len, cap;
};

static inline void collect(const struct statement *statement, struct commands *into);

static inline void collect_word(const struct word *word, struct commands *into)
{
	if (!word)
		return;
	vec_each(part, &word->parts) {
		collect_word(part->subscript, into);
		vec_each(operand, &part->operands)
			collect_word(operand, into);
		if (part->body)
			collect(part->body, into);
	}
}

/* Every simple command that has a name, wherever it is nested. */
static inline void collect(const struct statement *statement, struct commands *into)
{
	if (statement->kind == STATEMENT_SIMPLE && statement->words.len)
		vec_push(arena, into, statement);
	vec_each(assignment, &statement->assignments) {
		collect_word(assignment->subscript, into);
		collect_word(&assignment->value, into);
	}
	vec_each(word, &statement->words)
		collect_word(word, into);
	vec_each(redirect, &statement->redirects)
		collect_word(redirect->target, into);
	vec_each(child, &statement->children)
		collect(*child, into);
}

/* The commands of a generated script are named c0, c1 and so on, each once. */
struct generator {
	uint32_t seed;
	size_t commands, documents;
};

/*
 * In a form, \1 is a list, \2 a command, \3 a word, \4 a new command's name, \5 a list in backticks and \6
 * the delimiter of a here-document. The first three forms of each kind nest nothing.
 */
static const char *const list_forms[] = {
	"\2",
	"\2 \n",
	"\2 # no `c` $(c) '\n",
	"\2; \1",
	"\2 & \1",
	"\2 &&\n\1",
	"\2 || \1",
	"\2 | \2 |& \2",
	"! \2",
	"time \4 \3",
	"\2\n\n\1",
	"\4 <<\6 | \4\n it's \"$( \1\n)\" \\$(c)\n\6_\n\6\n\1",
	"\4 <<'\6' <<-\6\n$(c) `c\n\6\n\t$( \4 )\n\t\6\n\1",
};
static const char *const command_forms[] = {
	"\4",
	"\4 a\\\nb",
	"\4 2>&1 -f",
	"\4 \3 \3",
	"v=\3 \4 \3",
	"\4 >\3 \3",
	"\4 <<<\3",
	"v=(a \3\n\3)",
	"( \1\n)",
	"{ \1\n} >f",
	"if \1\nthen \1\nelif \4; then \4; else \1\nfi",
	"while \1\ndo \1\ndone",
	"until \4; do \1\ndone <f",
	"for v in \3 \3; do \1\ndone",
	"for ((i = 0; i < $(\4); i++)); do \1\ndone",
	"f() { \1\n}",
	"function f { \1\n}",
	"case \3 in a | b) \1\n;; (\3) \4 ;& *) ;; esac",
	"[[ -n \3 && ( a < \3 || a =~ ^(b|c)$ ) ]]",
	"(( v += $(\4) ))",
};
static const char *const word_forms[] = {
	"'$(c) \"'",
	"a\\ \\$b#",
	"\"\\`c\\` '$v\"",
	"$'\\'\\t'",
	"$( \1\n)",
	"\"a $( \1\n) b\"",
	"\5",
	"<( \1\n)",
	"${v:-\5}",
	"\"${v%%$(\4)}\"",
	"${v[$(\4)]}",
	"$((1 + (2 * $(\4))))",
	"\3\3",
	"{a,b}*.[ch]",
};

static inline void generate_form(struct generator *generator, struct buf *out, const char *form, int depth);

/* Two levels at most: shfmt 3.6 misreads a third. */
static inline void generate_backticks(struct generator *generator, struct buf *out, int depth)
{
	struct buf inner = { .arena = arena };
	generate_form(generator, &inner, depth > 0 ? "\4 \"$(\4)\" \5" : "\4", 0);
	buf_putc(out, '`');
	for (const char *c = buf_cstr(&inner); *c; c++) {
		if (*c == '`' || *c == '\\')
			buf_putc(out, '\\');
		buf_putc(out, *c);
	}
	buf_putc(out, '`');
}

static inline void generate_form(struct generator *generator, struct buf *out, const char *form, int depth)
{
	static const struct {
		const char *const *forms;
		size_t count;
	} kinds[] = { { list_forms, COUNT_OF(list_forms) },
		      { command_forms, COUNT_OF(command_forms) },
		      { word_forms, COUNT_OF(word_forms) } };
	size_t document = generator->documents++;
	for (; *form; form++) {
		if (*form <= '\3') {
			size_t choice =
				next_random(&generator->seed) % (depth > 0 ? kinds[*form - 1].count : 3);
			generate_form(generator, out, kinds[*form - 1].forms[choice], depth - 1);
		} else if (*form == '\4') {
			buf_printf(out, "c%zu", generator->commands++);
		} else if (*form == '\5') {
			generate_backticks(generator, out, depth);
		} else if (*form == '\6') {
			buf_printf(out, "E%zuE", document);
		} else {
			buf_putc(out, *form);
		}
	}
}

static inline struct str generate(struct generator *generator)
{
	struct buf out = { .arena = arena };
	generator->commands = 0;
	generate_form(generator, &out, "\1", 5);
	return buf_str(&out);
}

#endif
