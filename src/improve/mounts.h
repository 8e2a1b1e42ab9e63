/* What of this machine a sandbox shows: the system, the programs on PATH, and the agent. */
#ifndef REIN_IMPROVE_MOUNTS_H
#define REIN_IMPROVE_MOUNTS_H

#include "improve/lab_plan.h"

/* Sets the plan's home and PATH, and adds the system and the toolchains on our PATH. */
void mounts_begin(struct arena *arena, struct lab_plan *plan);

/* Adds a file or folder that the user named; `~` is the home, and a relative path begins in the project. */
bool mounts_add_named(struct arena *arena, struct lab_plan *plan, const char *path, struct error *err);

/* Adds a program with what was installed with it, and returns its real path. */
const char *mounts_add_program(struct arena *arena, struct lab_plan *plan, const char *path);

/* Adds the files that a shell line runs, also to `files`. Returns the line for the sandbox. */
const char *mounts_add_line(struct arena *arena, struct lab_plan *plan, const char *line,
			    struct strings *files);

/* Keeps a path out of sight, if a mount would show it. */
void mounts_hide(struct arena *arena, struct lab_plan *plan, const char *path);

#endif
