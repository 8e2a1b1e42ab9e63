/*
 * What the files of the parser share. After the first problem the input is at its end for good, so every
 * loop stops by itself and no function needs to report failure.
 */
#ifndef REIN_SHELL_PARSE_H
#define REIN_SHELL_PARSE_H

#include "base/buf.h"
#include "shell/syntax.h"

/* A here-document whose body starts on the next line. */
struct document {
	struct str delimiter;
	bool is_literal, strips_tabs;
	struct word *content;
};

struct documents {
	struct document *items;
	size_t len, cap;
};

/* The source, or a text within it that bash reads a second time, such as the inside of backticks. */
struct input {
	const char *at, *end;
	const char *gap_start, *gap_end; /* the blanks and comment that were skipped last */
	struct documents documents;
	const char *orphaned_at; /* the end of a substitution that left a here-document waiting, or NULL */
	bool in_substitution;
};

struct parser {
	struct arena *arena;
	struct input in;
	int depth;
	size_t rereads_left; /* in bytes */
	const char *problem, *problem_at;
	bool past_limit;
};

/* parse_input.c */

void parser_fail(struct parser *p, const char *problem);
void parser_fail_at(struct parser *p, const char *at, const char *problem);
void parser_fail_unexpected(struct parser *p);

/* The next character after any line continuations, or NUL at the end. */
static inline char parser_peek(struct parser *p)
{
	while (p->in.end - p->in.at >= 2 && p->in.at[0] == '\\' && p->in.at[1] == '\n')
		p->in.at += 2;
	return p->in.at < p->in.end ? *p->in.at : '\0';
}

static inline bool is_among(char c, const char *set)
{
	return c && strchr(set, c);
}

bool parser_sees(struct parser *p, const char *text);
bool parser_take(struct parser *p, const char *text);
void parser_expect(struct parser *p, const char *text);

/* A keyword is a whole, unquoted word. */
bool parser_sees_keyword(struct parser *p, const char *keyword);
bool parser_take_keyword(struct parser *p, const char *keyword);
void parser_expect_keyword(struct parser *p, const char *keyword);

bool parser_sees_word(struct parser *p);

/* Each is empty if there is none. */
struct str parser_take_name(struct parser *p);
struct str parser_take_digits(struct parser *p);

/* Both skip comments too. The second also skips newlines, and reads the here-documents that follow them. */
void parser_skip_blanks(struct parser *p);
void parser_skip_lines(struct parser *p);

/* The source from `start` to the end of the last token. */
struct str parser_since(const struct parser *p, const char *start);

/* Brackets one level of nesting. */
void parser_descend(struct parser *p);
void parser_ascend(struct parser *p);

/* Goes back to `start`. Reading twice is rationed, which keeps the time linear. */
void parser_rewind(struct parser *p, const char *start);

/* Reads from `text` until parser_leave, which reports any problem in it at `origin`. */
struct input parser_enter(struct parser *p, struct str text);
void parser_leave(struct parser *p, const struct input *outer, const char *origin);

/* parse_word.c */

/* A word in the making. Adjacent text of the same quoting becomes one part, copied only if it must be. */
struct draft {
	struct arena *arena;
	struct word word;
	struct str text;
	struct buf copy;
	bool has_text, quoted;
};

enum context {
	IN_WORD,
	IN_REGEX, /* after =~ */
	IN_QUOTES,
	IN_DOCUMENT,
	IN_OPERAND, /* of ${...} */
	IN_QUOTED_OPERAND,
	IN_PARAMETER_SUBSCRIPT,
	IN_SUBSCRIPT,
	IN_ARITHMETIC,
};

void draft_add_text(struct draft *draft, struct str text, bool quoted);
void draft_add_part(struct draft *draft, const struct part *part);
struct word draft_finish(struct draft *draft, struct str source);

/* Both read up to, but not over, what ends the context. */
void parse_into(struct parser *p, struct draft *draft, enum context context);
struct word parse_text(struct parser *p, enum context context);

/* Skips blanks first, and fails if there is no word. */
struct word parse_word(struct parser *p);

/* Adds `text` as the body of a here-document with an unquoted delimiter. */
void parse_expanded(struct parser *p, struct draft *draft, struct str text, const char *origin);

/* For a word that bash expands twice: fails if its text would then run a command. */
void parser_refuse_hidden(struct parser *p, const struct word *word);

struct word *word_boxed(struct arena *arena, struct word word);

/* parse_escape.c */

/* After the opening of $'...': reads over the closing quote, and returns the text it stands for. */
struct str parse_escaped(struct parser *p);

/* parse_expansion.c */

/* After a dollar sign; false if it is only text. */
bool parse_dollar(struct parser *p, struct part *part, bool in_quotes);

/* At a backtick. */
const struct statement *parse_backticks(struct parser *p, bool in_quotes);

/* After "$(", "<(" or ">(". */
const struct statement *parse_substitution(struct parser *p);

/* Reads ((...)). False, having read nothing, for anything else, such as ((a); b). */
bool parse_arithmetic(struct parser *p, struct words *words);

/* parse_redirect.c */

/* False, having read nothing, if no redirection comes next. */
bool parse_redirect(struct parser *p, struct statement *statement);

/* At the start of a line, or the end of the input: reads the bodies that are due. */
void parse_documents(struct parser *p);

/* parse_simple.c, parse_compound.c and parse.c */

struct statement *parse_simple(struct parser *p);
struct statement *parse_compound(struct parser *p); /* NULL, having read nothing, if none comes next */
struct statement *parse_function(struct parser *p, struct str name); /* after the name and any "()" */
struct statement *parse_list(struct parser *p); /* may be empty */
struct statement *parse_all(struct parser *p); /* a list that takes up the whole input */

struct statement *statement_new(struct parser *p, enum statement_kind kind);

#endif
