/* One command under bubblewrap: no network, a fresh home, and of the machine only what the plan mounts. */
#ifndef REIN_IMPROVE_SANDBOX_H
#define REIN_IMPROVE_SANDBOX_H

#include "base/proc.h"
#include "improve/lab_plan.h"

#define SANDBOX_WORKSPACE "/app"
#define SANDBOX_OUT "/rein/out"

/* If the plan is not isolated, the same folders are laid out under `dir`, and the command runs as it is. */
struct sandbox {
	struct arena *arena;
	const struct lab_plan *plan;
	const char *dir; /* outside; what the command may write to is below it */
	const char *home, *workspace, *out; /* those folders, outside */
	struct strings arguments; /* of bubblewrap */
	struct strings env;
	const char *prelude; /* shell lines that run first; may be NULL */
};

/*
 * A private folder in $TMPDIR for sandboxes, deleted with the arena. Those that killed processes left behind
 * go with sandbox_sweep.
 */
const char *sandbox_scratch(struct arena *arena, struct error *err);
void sandbox_sweep(void);

/* Makes `dir`. `layers`, lowest first, are what the workspace begins as. */
bool sandbox_make(struct sandbox *box, struct arena *arena, const struct lab_plan *plan, const char *dir,
		  const char *const *layers, struct error *err);

/* Lets in a file or folder at `inner`, and returns the path by which the command finds it. */
const char *sandbox_show(struct sandbox *box, const char *outer, const char *inner, bool writable);

/* Where the command finds its workspace and its folder for reports. */
const char *sandbox_workspace(const struct sandbox *box);
const char *sandbox_out(const struct sandbox *box, const char *name);

void sandbox_set(struct sandbox *box, const char *name, const char *value);

/* Passes on those of our variables that are set. */
void sandbox_pass(struct sandbox *box, const struct strings *names);

/* The caller adds the input and the limits. */
struct proc_spec sandbox_spec(struct sandbox *box, const char *const *argv);

/* False if the sandbox could not be set up, or lacks the program, so that the exit status means nothing. */
bool sandbox_began(const struct sandbox *box);

/* Reads a file that the command left in a folder of ours. Fails for a symlink, and with ENOENT if missing. */
bool sandbox_read(struct arena *arena, const char *dir, const char *name, size_t limit, struct str *text,
		  struct error *err);

/* Tries it out, and sets whether an overlay works. */
bool sandbox_prove(struct arena *arena, struct lab_plan *plan, const char *scratch, struct error *err);

#endif
