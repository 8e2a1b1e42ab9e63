/* Untangles the output of a workspace tool, which runs several commands and labels each line they print. */
#ifndef REIN_CHECK_STREAMS_H
#define REIN_CHECK_STREAMS_H

#include "base/str.h"

struct stream {
	struct str label; /* as printed, such as "packages/api test:"; empty for the first stream */
	struct str text; /* without the labels */
};

struct streams {
	struct stream *items;
	size_t len, cap;
};

/*
 * The first stream is `output` itself, whole. One follows for each label of pnpm, Turborepo, Yarn, bun or
 * concurrently that starts more than one line.
 */
struct streams streams_split(struct arena *arena, struct str output);

#endif
