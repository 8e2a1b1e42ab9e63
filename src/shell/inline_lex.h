/* One tokenizer for Python, JavaScript, Ruby and Perl. It knows just enough to tell code from text. */
#ifndef REIN_SHELL_INLINE_LEX_H
#define REIN_SHELL_INLINE_LEX_H

#include "shell/inline.h"

enum token_kind {
	TOKEN_END,
	TOKEN_NAME, /* with its sigil */
	TOKEN_NUMBER,
	TOKEN_OPERATOR,
	TOKEN_NEWLINE, /* only where it can end a statement */
	TOKEN_OPEN, /* a bracket */
	TOKEN_QUOTE, /* opens a run of TOKEN_TEXT and TOKEN_HOLE */
	TOKEN_HOLE, /* opens the code that a string interpolates */
	TOKEN_TEXT, /* with its escapes resolved */
	TOKEN_CLOSE, /* every opening token has one, even in broken code */
};

enum quote_kind {
	QUOTE_TEXT,
	QUOTE_COMMAND,
	QUOTE_WORDS,
	QUOTE_GLOB,
	QUOTE_REGEX
};

struct token {
	enum token_kind kind;
	enum quote_kind quote;
	struct str text;
	size_t close; /* the index of its TOKEN_CLOSE; its own if it opens nothing */
	unsigned indent; /* of the line it is on */
	bool after_blank;
};

struct tokens {
	struct token *items;
	size_t len, cap;
};

/* The last token is a TOKEN_END. */
struct tokens inline_lex(struct arena *arena, enum inline_language language, struct str code);

/* Whether a name, operator or bracket is one of `texts`, which spaces separate. */
bool token_is(const struct token *token, const char *texts);

/* The rest is shared by inline_lex.c and inline_quote.c. */

struct lexer {
	struct arena *arena;
	enum inline_language language;
	struct str rest;
	struct tokens tokens;
	VEC(size_t) open; /* indices of the tokens that are not closed yet */
	const char *after_documents; /* where the next line starts, if here-documents come first */
	unsigned indent;
	int depth;
	bool after_blank;
};

/* Each makes a token of the next `count` bytes. */
struct token *lexer_add(struct lexer *lexer, enum token_kind kind, size_t count);
struct token *lexer_open(struct lexer *lexer, enum token_kind kind, size_t count);
void lexer_close(struct lexer *lexer, size_t count);

/* NUL past the end. */
char lexer_at(const struct lexer *lexer, size_t offset);
size_t lexer_name_length(const struct lexer *lexer, size_t offset);

/* Whether an operator is more likely to come next than an operand. */
bool lexer_after_value(const struct lexer *lexer);

/* Reads the code of a string's hole, which the next `count` bytes open, and its closing brace. */
void lex_hole(struct lexer *lexer, size_t count);

/* Reads a string, regular expression or here-document; false if none comes next. */
bool lex_quote(struct lexer *lexer);

#endif
