/* Filling {file} and {files}, so that a file's name is always one argument and never shell code. */
#ifndef REIN_CHECK_PLACEHOLDER_H
#define REIN_CHECK_PLACEHOLDER_H

#include "base/error.h"
#include "core/config.h"

/* How many of `files`, starting at `from`, fit into one run of `command`: one for {file}. */
size_t placeholder_batch(const struct command *command, const struct strings *files, size_t from);

/*
 * The shell line for `files`, which are paths from the root inside `component`. NULL if a placeholder
 * stands in a longer quoted text and a name needs quoting: no quoting is right for every program there.
 */
const char *placeholder_fill(struct arena *arena, const struct component *component,
			     const struct command *command, const struct strings *files, struct error *err);

#endif
