/*
 * The evaluator behind effect.h, shared by the files of this folder.
 *
 * A value is a C string that may hold two kinds of mark. A hole stands for text that is not known yet:
 * either never, or not until a search has been run, which happens only if the value names a file that is
 * written or deleted. A live wildcard is one that the shell would expand, and is likewise left until then.
 * Since marks are plain bytes, they survive concatenation, variables and `sh -c` without further work.
 */
#ifndef REIN_SHELL_MACHINE_H
#define REIN_SHELL_MACHINE_H

#include "base/table.h"
#include "shell/arguments.h"
#include "shell/effect.h"
#include "shell/syntax.h"

#define HOLE_OPEN '\x01' /* then the hole's number, then HOLE_CLOSE */
#define HOLE_CLOSE '\x02'
#define LIVE_MARK '\x03' /* before a wildcard character */
#define LIVE_STAR "\x03*"

struct machine;

/* What a command prints. With neither `text` nor `list`, nothing is known of it. */
struct stream {
	const char *text;
	/* Appends its lines. False if they cannot be worked out after all. */
	bool (*list)(struct machine *machine, const struct stream *stream, struct strings *lines);
	const void *data; /* for `list` */
	bool exact; /* its lines are written in the command, not found by a search */
	const char *file; /* if it is read from one */
	const struct invocation *by;
	const struct stream *from; /* the input of `by` */
	const struct stream *after; /* what was printed before it, in a group */
};

struct hole {
	struct str source;
	const struct stream *stream; /* each of its lines may fill the hole; may be NULL */
};

/* Where the evaluation stands. */
struct place {
	struct strings dirs; /* every folder that could be current, since a `cd` may have failed */
	enum work_state work;
	bool unreachable;
};

struct outcome {
	struct place ok, failed;
	const struct stream *output; /* NULL if it prints nothing */
};

/* One simple command, with its words expanded. */
struct run {
	const char *program;
	struct strings words; /* from the program's own name on */
	struct strings args; /* the same without it */
	struct strings env;
	struct str source;
	struct place place;
	const struct stream *input; /* may be NULL */
	struct outcome outcome; /* handlers change what they know better */
	struct stream *output; /* the outcome's, for handlers to fill in */
	struct effect *effect; /* its RUN */
};

struct variable {
	struct str name;
	struct strings values; /* several for an array; none if it is not known */
	const struct statement *function;
	int process; /* the nesting of shells in which it was set */
	bool exported;
	bool cleared; /* what it inherited is gone too */
};

struct earlier_value {
	struct variable *variable;
	struct variable was;
};

struct pair {
	const char *key, *value;
};

struct trap {
	const char *code;
	struct place place;
};

/* The machine or container in which commands run. */
struct site {
	bool remote; /* its files cannot be seen from here */
	bool throwaway; /* only what is mounted from here outlives it */
	VEC(struct pair) mounts; /* a folder there, and the folder here */
};

struct machine {
	struct arena *arena;
	const struct effect_context *context;
	struct effects effects;
	const struct effect *cause;
	struct site site;

	VEC(struct hole) holes;
	struct table variables;
	VEC(struct earlier_value) history;
	struct strings positional; /* from $0 on; none if they are not known */
	struct strings exports;
	int process;
	bool exits_on_error;
	VEC(struct trap) traps;

	/* What earlier commands of the line do to the disk; only the latest few are kept. */
	struct strings made_dirs;
	VEC(struct pair) written, moved; /* a path and its text; a destination and its source */
	bool added, unstaged; /* git has begun, or ceased, to track files */
	bool moved_branches; /* by a commit or a new name */

	int depth, tree_depth; /* of commands that run commands; of the syntax */
	size_t steps, bytes;
};

/* evaluate.c */
struct outcome evaluate(struct machine *machine, const struct statement *statement, struct place place,
			const struct stream *input);
/* In a subshell. */
struct outcome evaluate_apart(struct machine *machine, const struct statement *statement, struct place place,
			      const struct stream *input);
struct outcome evaluate_text(struct machine *machine, const char *code, struct place place,
			     const struct stream *input);
/* In a new shell process, with `positional` from $0 on. Sets the run's output. */
void evaluate_in_child(struct machine *machine, struct run *run, const char *code, struct strings positional);
struct place place_merge(struct machine *machine, struct place a, struct place b);
/* Counts a unit of work, and `bytes` of new text. False once the evaluation has been given up. */
bool machine_step(struct machine *machine, size_t bytes);
void machine_give_up(struct machine *machine, const char *why);

/* variables.c */
struct variable *variable_find(struct machine *machine, struct str name);
struct strings variable_values(struct machine *machine, struct str name);
struct variable *variable_change(struct machine *machine, struct str name); /* records its earlier state */
void variable_set(struct machine *machine, struct str name, const char *value); /* NULL: not known */
/* Both take the length that `history` had: undo all since, or allow that it may not have happened. */
void variables_restore(struct machine *machine, size_t mark);
void variables_blur(struct machine *machine, size_t mark);

/* expand.c */
void expand_word(struct machine *machine, const struct word *word, struct place place,
		 struct strings *fields);
/* As in an assignment: no splitting, braces or wildcards. */
const char *expand_to_one(struct machine *machine, const struct word *word, struct place place);

/* value.c */
const char *value_hole(struct machine *machine, struct str source, const struct stream *stream);
const char *value_any_of(struct machine *machine, struct str source, struct strings choices);
bool value_is_known(const char *value); /* it has no hole */
bool value_is_plain(const char *value); /* it has no mark at all */
bool value_starts_live(struct str text); /* before any other character, the mark's byte is part of a name */
/* The hole at or after `*at`, which then points at its mark and `*end` past it. NULL if there is none. */
const struct hole *value_next_hole(const struct machine *machine, const char **at, const char **end);
const char *value_display(struct machine *machine, const char *value); /* with holes as their source */
const char *value_with_wildcards(struct machine *machine, const char *value); /* with each made live */
bool stream_lines(struct machine *machine, const struct stream *stream, struct strings *lines);

/* target.c */
struct target {
	const char *path;
	enum reach reach;
	const char *pattern;
};
struct targets {
	struct target *items;
	size_t len, cap;
};
/* Every path that `value` could name at `place`. */
struct targets targets_of(struct machine *machine, struct place place, const char *value);
struct effect *effect_add(struct machine *machine, struct str source, struct effect effect);
/* Adds `like` once for each target of `value`. */
void effect_add_for(struct machine *machine, const struct run *run, const char *value, struct effect like);
void effect_add_at(struct machine *machine, const struct run *run, struct target target, struct effect like);
/* The only path that `value` can name, in normal form, or NULL. */
const char *target_single(struct machine *machine, struct place place, const char *value);
struct place place_enter(struct machine *machine, struct place place, const char *dir);
void remember_dir(struct machine *machine, struct place place, const char *dir);
void remember_text(struct machine *machine, struct place place, const char *file, const char *text);
const char *recall_text(struct machine *machine, struct place place, const char *file);

/* command.c */
struct outcome evaluate_simple(struct machine *machine, const struct statement *statement, struct place place,
			       const struct stream *input);
/* Runs `words` as a program on behalf of `outer`, and hands its output on. */
void run_inner(struct machine *machine, struct run *outer, struct strings words);
/* The same where `words` may name a script or module of the project instead; `outer` stays a program too. */
void run_perhaps(struct machine *machine, struct run *outer, struct strings words);

/* redirect.c */
const struct stream *redirect_input(struct machine *machine, const struct statement *statement,
				    struct place place, const struct stream *input);
/* Returns what is still printed. */
const struct stream *redirect_output(struct machine *machine, const struct statement *statement,
				     struct place place, const struct stream *output);

/* Programs whose meaning is known. Each table ends with a NULL handler. */
struct handler {
	const char *names;
	void (*handle)(struct machine *machine, struct run *run);
};
extern const struct handler builtin_handlers[], printer_handlers[], file_handlers[], copy_handlers[],
	search_handlers[], find_handlers[], interpreter_handlers[], remote_handlers[], git_handlers[];

/* wrappers.c: false if the program is no wrapper. */
bool run_wrapper(struct machine *machine, struct run *run);

/* search.c: `words` with `item` in place of each `marker`. */
struct strings words_with_item(struct machine *machine, struct strings words, const char *marker,
			       const char *item);

/* files.c */
void handle_patch(struct machine *machine, struct run *run);

/* copy.c: what `mv from to` does, where `to` is the new name itself. */
void move_file(struct machine *machine, struct run *run, const char *from, const char *to);
void handle_move(struct machine *machine, struct run *run);

/* interpreters.c: false if the program is no script that this line wrote. */
bool run_written_script(struct machine *machine, struct run *run);
void note_unseen_code(struct machine *machine, const struct run *run, const char *code);

#endif
