/* The plain forms of deleting, writing and starting processes in a script given to an interpreter. */
#ifndef REIN_SHELL_INLINE_H
#define REIN_SHELL_INLINE_H

#include "base/list.h"

enum inline_language {
	INLINE_PYTHON,
	INLINE_JAVASCRIPT,
	INLINE_RUBY,
	INLINE_PERL,
};

enum inline_kind {
	INLINE_DELETE_FILE,
	INLINE_DELETE_TREE,
	INLINE_OVERWRITE,
	INLINE_APPEND,
	INLINE_MOVE, /* from, to */
	INLINE_CHDIR,
	INLINE_SHELL, /* one operand, a command line */
	INLINE_EXEC, /* the operands are an argument vector */
};

struct inline_act {
	enum inline_kind kind;
	struct str source;
	/*
	 * Bash source, so that one evaluator serves every language. Each operand but INLINE_SHELL's is one
	 * word: a literal is quoted, a glob is not, the home folder is "$HOME", an environment variable
	 * "$NAME", a new temporary path "$(mktemp -d)", an argument of the script "$1", and a piece that
	 * cannot be worked out "$UNKNOWN". INLINE_SHELL's is the line itself, with $UNKNOWN for such a piece.
	 */
	struct strings operands;
};

struct inline_acts {
	struct inline_act *items;
	size_t len, cap;
};

/*
 * In the order of the source, with a function's acts at each of its calls, and one act for each item of a
 * loop. Comments and strings are not code. The time is linear in the length: a script that would take longer,
 * or is nested too deeply, ends in an INLINE_SHELL of $UNKNOWN.
 */
struct inline_acts inline_scan(struct arena *arena, enum inline_language language, struct str code);

#endif
