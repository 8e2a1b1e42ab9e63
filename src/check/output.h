/* What a failed command's output says: where the faults are, or that the command could not run at all. */
#ifndef REIN_CHECK_OUTPUT_H
#define REIN_CHECK_OUTPUT_H

#include "core/finding.h"

struct output_origin {
	const char *root; /* the repository's, absolute */
	const char *dir; /* where the command ran, from the root */
	const char *rule; /* given to each finding */
};

/*
 * Appends up to `max` distinct findings for the places that compilers, linters and test runners name in
 * the plain text `output`. Only files that exist in the repository count, and none of a dependency.
 */
void output_locate(struct arena *arena, const struct output_origin *origin, struct str output, size_t max,
		   struct findings *findings);

/*
 * If the command failed because its own tool is not installed, the line of `output` that says so; else
 * NULL. A test that fails while printing such a line is not that.
 */
const char *output_missing_tool(struct arena *arena, const char *shell_line, int exit_status,
				struct str output);

#endif
