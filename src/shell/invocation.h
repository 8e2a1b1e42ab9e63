/* One program that a command line would start, with its wrappers taken off and its words expanded. */
#ifndef REIN_SHELL_INVOCATION_H
#define REIN_SHELL_INVOCATION_H

#include "base/list.h"

struct invocation {
	const char *program; /* without its folder, and without the version of `npx prisma@5` */
	const char *path; /* as it was written */
	/* A piece that cannot be worked out stays as its source, such as "$URL"; what xargs would add is
	 * "$INPUT". */
	struct strings args;
	struct strings env; /* "NAME=VALUE", for what the command line itself sets or exports */
	struct str input; /* its standard input, where a here-document, echo or printf gives it; else empty */
	/* The whole pipelines whose output is its input or became one of its arguments, in order. */
	VEC(const struct invocation *) feeders;
	bool elsewhere; /* on another machine, or in a container */
	struct str source;
};

#endif
