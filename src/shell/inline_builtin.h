/* The library calls that the scanner knows. */
#ifndef REIN_SHELL_INLINE_BUILTIN_H
#define REIN_SHELL_INLINE_BUILTIN_H

#include "shell/inline_scanner.h"

struct call {
	const struct builtin *builtin;
	struct items arguments; /* the receiver of a method is the first */
	struct str source;
};

typedef const struct value *builtin_run(struct scanner *s, const struct call *call);

enum {
	GIVES_PATH = 1 << 0, /* an object, not a string */
	RESTARTS = 1 << 1, /* an absolute part drops those before it */
	BARE_NAMES = 1 << 2, /* a listing without its folder */
};

struct builtin {
	/* Separated by spaces. A method's starts with a dot, or with a slash if only path objects have it. */
	const char *names;
	builtin_run *run;
	int variant; /* the enum inline_kind of an act, else flags */
	const char *text;
};

/* inline_table.c */

const struct builtin *builtin_find(enum inline_language language, struct str name);
const struct builtin *builtin_of_quote(enum quote_kind kind);

/* The usual name of a symbol that has several, or "=" and the text of a constant. */
const char *builtin_canonical(enum inline_language language, const char *symbol);

/* inline_act.c */

/* The argument at that position, or else the option with one of `names`, or else NULL. */
const struct value *call_argument(const struct call *call, size_t position, const char *names);

/* The arguments that have no name, with lists spread out. */
struct items call_flat(struct scanner *s, const struct call *call);

builtin_run act_on_first; /* variant */
builtin_run act_on_each; /* variant */
builtin_run act_remove; /* a tree if the options say so, else variant, which may be -1 for nothing */
builtin_run act_write; /* appends if the options say so */
builtin_run act_move;
builtin_run act_chdir; /* for the time of any block */
builtin_run act_open; /* the second argument is a mode such as "w" */
builtin_run act_perl_open;
builtin_run act_shell; /* the first argument is a line */
builtin_run act_run; /* the first argument is a line or a vector */
builtin_run act_system; /* one argument is a line, several are a vector */
builtin_run act_spawn; /* a program, then a list */
builtin_run act_execv; /* a program, then a vector that names it again */
builtin_run act_like; /* as the command `text` would on the two first arguments */

/* inline_compute.c */

/* Puts `values` in for each %s or {} of `template`. */
const struct value *builtin_fill(struct scanner *s, const struct value *template, const struct items *values);

builtin_run give_first, give_list, give_text, give_module, give_environment, give_shift;
builtin_run give_literal, give_expansion; /* of `text` */
builtin_run give_joined, give_folder, give_base, give_sibling, give_home_expanded, give_variables_expanded;
builtin_run give_glob, give_listing, give_walk; /* a listing is of the pattern `text` */
builtin_run give_formatted, give_split, give_glued, give_quoted;
builtin_run give_each, give_mapped, give_filtered, give_pushed, give_numbered, give_entries, give_awaited;

#endif
