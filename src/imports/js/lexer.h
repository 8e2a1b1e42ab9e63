/*
 * The tokens of JavaScript and TypeScript. What a slash, a backtick or a `<` opens depends on the context,
 * so the caller decides, and goes on with the function for that kind of text.
 */
#ifndef REIN_IMPORTS_JS_LEXER_H
#define REIN_IMPORTS_JS_LEXER_H

#include "base/str.h"

/* Any other punctuation is its own character. */
enum js_token {
	JS_END = 0,
	JS_NAME = 256, /* from here to JS_TYPEOF, words */
	JS_IMPORT, /* from here to JS_DEFINE, those that may start an import */
	JS_EXPORT,
	JS_REQUIRE,
	JS_DEFINE,
	JS_CONDITION, /* if, while: a statement follows the parentheses */
	JS_PREFIX, /* return, case: an expression follows */
	JS_TYPEOF,
	JS_STRING, /* also a template of one line without substitutions */
	JS_LITERAL, /* a number, or a string that its line leaves open */
	JS_STEP, /* ++ and -- */
	JS_OPERATOR,
	JS_DIRECTIVE, /* a comment that starts with `/// <reference` */
	JS_TAG_OPEN,
	JS_TAG_CLOSE, /* a whole closing tag */
	JS_TAG_EMPTY, /* the end of a tag that closes itself */
};

/* A copy looks ahead without moving the original. `*end` must be a NUL. */
struct js_lexer {
	const char *start; /* of the last token */
	const char *cursor, *end;
	bool comment_unclosed;
};

static inline bool js_is_word(int token)
{
	return token >= JS_NAME && token <= JS_TYPEOF;
}

static inline bool js_starts_form(int token)
{
	return token >= JS_IMPORT && token <= JS_DEFINE;
}

static inline struct str js_text(const struct js_lexer *lexer)
{
	return (struct str){ lexer->start, (size_t)(lexer->cursor - lexer->start) };
}

/* Skips blanks and comments. What follows a comment that never closes is read as code. */
int js_lex(struct js_lexer *lexer);

/* After a slash: passes the rest of a regular expression. False, at the line's end, if it is none. */
bool js_lex_regex(struct js_lexer *lexer);

/* Passes the text of a template, up to and with '`', the '{' of a substitution, or JS_END. */
int js_lex_template(struct js_lexer *lexer);

/* Inside a JSX tag: JS_NAME, JS_STRING, JS_TAG_EMPTY, JS_END or a character. */
int js_lex_tag(struct js_lexer *lexer);

/* Passes JSX text, up to and with JS_TAG_OPEN, JS_TAG_CLOSE, '{', JS_END or a '>' or '}' that is illegal. */
int js_lex_children(struct js_lexer *lexer);

#endif
