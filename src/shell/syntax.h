/* Bash, as a tree. It holds every command that a script could run, wherever it is nested. */
#ifndef REIN_SHELL_SYNTAX_H
#define REIN_SHELL_SYNTAX_H

#include "base/str.h"

#define SHELL_MAX_SIZE ((size_t)1 << 20)
#define SHELL_MAX_DEPTH 64

enum part_kind {
	PART_TEXT, /* `text`, with quotes, backslashes and $'...' escapes resolved */
	PART_VARIABLE, /* `text` is the name: "HOME", "1", "@" */
	PART_COMMAND, /* $(body) or backticks */
	PART_PROCESS, /* <(body) or >(body); `text` is "<" or ">" */
	PART_ARITHMETIC, /* $((...)); `operands` hold what it expands */
	PART_ARRAY, /* the (a b c) of an assignment; `operands` are its elements */
};

struct words {
	struct word *items;
	size_t len, cap;
};

struct part {
	enum part_kind kind;
	/* Quoted or escaped, so no globbing, braces, tilde or splitting. "" is one empty quoted text. */
	bool quoted;
	struct str text;
	/* Of ${...}: empty, or the operator as written, such as ":-", "%%" or "//"; "length" for ${#x} and
	 * "!" for ${!x}; "unknown" for one that bash lacks. */
	struct str operation;
	struct word *subscript; /* of ${x[...]}, or NULL */
	struct words operands; /* of ${...}: what follows the operator, as one word */
	const struct statement *body;
};

struct word {
	struct str source;
	VEC(struct part) parts;
};

struct assignment {
	struct str name;
	struct word *subscript; /* or NULL */
	bool appends;
	struct word value;
};

enum redirect_kind {
	REDIRECT_READ, /* < */
	REDIRECT_WRITE, /* >, >|, &> and >&FILE */
	REDIRECT_APPEND, /* >>, &>> and <> */
	REDIRECT_DUPLICATE, /* 2>&1, <&3 and >&- */
	REDIRECT_TEXT, /* a here-document or here-string: `target` is its content, all quoted, ending in a
			  newline */
};

struct redirect {
	enum redirect_kind kind;
	int fd; /* as written, else 0 or 1; -1 for {name}> */
	struct word *target;
};

enum statement_kind {
	STATEMENT_SIMPLE, /* `assignments`, then `words`. An argument of declare, export or local is a word */
	STATEMENT_LIST, /* `children` in turn; also { ...; } */
	STATEMENT_CHAIN, /* `children` joined by && and ||; see `after_failure` */
	STATEMENT_PIPELINE, /* two or more `children` */
	STATEMENT_SUBSHELL, /* one child; also coproc */
	STATEMENT_IF, /* `children`: condition, body, then again for each elif; a last odd one is the else */
	STATEMENT_WHILE, /* `children`: condition, body. until has a negated condition; for ((;;)) an
			    expression */
	STATEMENT_FOR, /* `name` takes each of `words` in one child; also select. Without "in", `words` is
			  "$@" */
	STATEMENT_CASE, /* `words`: the subject, then every pattern; `children`: the body of each branch */
	STATEMENT_FUNCTION, /* defines `name` as its one child */
	STATEMENT_EXPRESSION, /* [[ ]] or (( )); `words` hold what it expands */
};

struct statement {
	enum statement_kind kind;
	struct str source;
	bool negated, in_background; /* the keyword `time` leaves no trace */
	bool after_failure; /* in a chain: || comes before it, not && */
	struct str name;
	VEC(struct assignment) assignments;
	struct words words;
	VEC(struct redirect) redirects;
	VEC(struct statement *) children;
};

struct script {
	const struct statement *body; /* NULL if the source was not understood */
	const char *problem; /* then why, such as "a quote is never closed" */
	int line;
	bool past_limit; /* it is too long or too deeply nested, and not merely wrong */
};

/* The script borrows from `source` and lives in `arena`. The time is linear in the length. */
struct script shell_parse(struct arena *arena, struct str source);

#endif
