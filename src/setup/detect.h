/* Working out a project's components and commands from its files. See docs/reference/stacks.md. */
#ifndef REIN_SETUP_DETECT_H
#define REIN_SETUP_DETECT_H

#include "core/config.h"

struct detection {
	struct config config; /* has no components if no stack was recognised */
	struct strings notes; /* what was left out and why, one line each */
	struct strings
		one_tests; /* for each component, how to run a single test; NULL where that is unknown */
};

/*
 * Executes nothing of the project's: git lists the files, and ignored ones are looked at only to see which
 * tools are installed. A broken manifest is a note; false means that the files could not be listed.
 */
bool detect_project(struct arena *arena, const struct repo *repo, struct detection *detection,
		    struct error *err);

#endif
