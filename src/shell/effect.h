/* What a command line would do, without running any of it. This looks at the disk but judges nothing. */
#ifndef REIN_SHELL_EFFECT_H
#define REIN_SHELL_EFFECT_H

#include <stdint.h>

#include "shell/invocation.h"

enum effect_kind {
	EFFECT_RUN,
	EFFECT_WRAP, /* a program that only starts another, whose effects follow */
	EFFECT_UNSEEN_CODE, /* a shell or interpreter runs text that cannot be worked out */
	EFFECT_FETCHED_CODE, /* the same, straight from the network */

	/* These have a path. */
	EFFECT_CHMOD, /* changes only its mode or owner */
	EFFECT_EDIT, /* creates, appends to or changes in place */
	EFFECT_OVERWRITE,
	EFFECT_CLOBBER, /* a redirection empties the file that its command is about to read */
	EFFECT_DELETE,
	EFFECT_MOVE, /* takes the path away but keeps its content: at `destination`, if that is known */
	EFFECT_DISCARD, /* git puts back the tracked files at or below the path */
	EFFECT_CLEAN, /* git deletes the untracked or ignored files there */
	EFFECT_DROP_BRANCH, /* `name`, in the repository at the path */
	EFFECT_DROP_WORKTREE,
};

enum reach {
	REACH_NAMED, /* the command names this path */
	REACH_MATCHED, /* a glob or a search found it; a glob that finds nothing is itself the path */
	REACH_BELOW, /* something unknown whose path starts like this one */
	REACH_UNKNOWN, /* there is no path; `name` is the word that could not be worked out */
};

/* What earlier commands of the same line do to the uncommitted work. */
enum work_state {
	WORK_RESTORED, /* some comes back from a stash, so the disk does not show all of it yet */
	WORK_AS_IS,
	WORK_STAGED, /* that in tracked files */
	WORK_ALL_STAGED,
	WORK_SAVED, /* that in tracked files is stashed or committed */
	WORK_ALL_SAVED, /* untracked files too */
};

struct effect {
	enum effect_kind kind;
	enum reach reach;
	struct str source; /* the part of the line that has it */
	const struct effect *cause; /* the RUN or WRAP that it comes from, or NULL */
	const struct invocation *invocation; /* of a RUN or WRAP */

	const char *path; /* absolute, as the system would get it; of a RUN, the program's if it has one */
	const char *pattern; /* the glob that matched; for git, a pathspec that narrows the path */
	const char *name, *destination;
	const char *revision; /* that a DISCARD takes its files from, unless it is HEAD or the index */
	struct strings spared; /* patterns that a CLEAN leaves */
	enum work_state work;
	bool untracked, ignored; /* what a CLEAN takes */
	bool into_repositories; /* a DISCARD or CLEAN does not stop at submodules and nested repositories */
	bool from_index; /* a DISCARD leaves what is staged */
	bool unsure; /* the branch that is dropped need not be there under `name` yet */
	bool recursive;
	bool through_link; /* a DELETE destroys what a symlink points to, and not the link */
	bool after_add, after_unstage; /* an earlier command of the line changes which files git tracks */
	bool elsewhere; /* on another machine or in a container */
	bool perhaps; /* the program of a RUN may instead be a script of the project */
	/* It is not in question, and only needs its copies. The judge sets this on a RUN that it has decided
	 * together with all that it causes. */
	bool settled;
};

struct effects {
	VEC(struct effect *) list; /* in the order of the line; both sides of every branch */
	const char *problem; /* if set, the list is incomplete */
	bool past_limit; /* the problem is size, depth or time, and not syntax */
};

struct effect_context {
	const char *cwd;
	const char *root; /* the project: searches are followed only inside it */
	int64_t deadline; /* on clock_ms */
	/* If set, appends the bash that an invocation stands for, such as a command of the project. */
	void (*expand)(const struct invocation *invocation, struct strings *lines, void *data);
	void *data;
};

struct effects effects_of(struct arena *arena, struct str command, const struct effect_context *context);

/* For a command with a syntax error: a script that parses, of every run of words that could be a command. */
struct str effects_salvage(struct arena *arena, struct str command);

#endif
