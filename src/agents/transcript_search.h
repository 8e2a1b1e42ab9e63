/* Where the agents keep their transcripts. See docs/reference/sessions.md. */
#ifndef REIN_AGENTS_TRANSCRIPT_SEARCH_H
#define REIN_AGENTS_TRANSCRIPT_SEARCH_H

#include "base/list.h"

struct transcript_place {
	const char *path; /* a file, or a folder to search; it may be missing */
	bool is_shared; /* with other projects: a session that names no folder is not known to be ours */
};

struct transcript_places {
	struct transcript_place *items;
	size_t len, cap;
};

/* The places that may hold sessions which ran in one of `roots`, or below. */
struct transcript_places transcript_places(struct arena *arena, const struct strings *roots);

/* The folder of each agent in which they are looked for. */
struct strings transcript_homes(struct arena *arena);

#endif
