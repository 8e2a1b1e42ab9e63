/* The words, strings and marks of the languages that look like C, without their comments. */
#ifndef REIN_IMPORTS_TOKENS_H
#define REIN_IMPORTS_TOKENS_H

#include "base/list.h"

#define TOKENS_MAX_HOLES 8

enum dialect {
	DIALECT_C, /* also C++; the end of a line is a mark */
	DIALECT_CSHARP,
	DIALECT_GO,
	DIALECT_JAVA,
	DIALECT_KOTLIN,
	DIALECT_PHP, /* a qualified name is one word */
	DIALECT_RUST,
};

enum token_kind {
	TOKEN_END,
	TOKEN_BLANK, /* never handed out */
	TOKEN_WORD, /* without the @, r# or backquotes that escape it */
	TOKEN_STRING, /* what is between the quotes, as written */
	TOKEN_MARK,
	TOKEN_OTHER, /* a number, character, lifetime or variable, or the text of a string before a hole */
};

struct token {
	enum token_kind kind;
	struct str text;
};

/* How a string ends, and what opens a hole of code in it. */
struct quote {
	char mark;
	size_t marks, hashes;
	bool escapes, doubled, one_line;
	size_t hole_dollars, hole_braces;
	size_t depth; /* of the braces in the open hole */
};

/* A copy is a bookmark. */
struct tokens {
	struct token now, before;
	enum dialect dialect;
	const char *cursor, *end;
	struct quote holes[TOKENS_MAX_HOLES];
	size_t open_holes;
};

/* Stands on the first token. A NUL must follow `source`. Any bytes will do. */
struct tokens tokens_open(enum dialect dialect, struct str source);
void tokens_next(struct tokens *tokens);

/* Whether it is this word or mark. */
static inline bool token_is(struct token token, const char *text)
{
	return (token.kind == TOKEN_WORD || token.kind == TOKEN_MARK) && token.text.len == strlen(text) &&
	       memcmp(token.text.ptr, text, token.text.len) == 0;
}

/* Moves on if the token is this word or mark. */
static inline bool tokens_accept(struct tokens *tokens, const char *text)
{
	if (!token_is(tokens->now, text))
		return false;
	tokens_next(tokens);
	return true;
}

/* Takes a word. Empty, and stays, if the token is none. */
struct str tokens_word(struct tokens *tokens);

/* Takes words that `separator` joins, and gives them joined by dots. It also takes a last separator. */
struct str tokens_name(struct arena *arena, struct tokens *tokens, const char *separator);

#endif
