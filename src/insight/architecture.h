/* A project's folders, the imports between them, and what its rules object to; reduced to fit a picture. */
#ifndef REIN_INSIGHT_ARCHITECTURE_H
#define REIN_INSIGHT_ARCHITECTURE_H

#include "core/config.h"

#define ARCHITECTURE_MAX_PARTS 24

struct violation {
	struct finding finding;
	bool is_known; /* the baseline excuses it */
};

struct part {
	const char *folder; /* "." for the root */
	bool is_loose; /* only the files directly in it: its subfolders are parts of their own */
	size_t files;
	size_t violations; /* that lie in its files */
	size_t layer; /* in the first `layers` rule, from 1 at the top; 0 if it is in none */
};

/* The imports from one part to another. */
struct link {
	size_t imports, violations;
};

struct architecture {
	VEC(struct part) parts; /* sorted by folder */
	struct link links[ARCHITECTURE_MAX_PARTS][ARCHITECTURE_MAX_PARTS]; /* from, to */
	size_t left_out; /* the smallest parts, for which there is no room */
	size_t files, unread; /* source files; those whose imports are not known */
	size_t rules; /* that were judged */
	VEC(struct violation) violations; /* the new ones first */
	size_t fresh; /* how many are new */
	struct strings gaps; /* what could not be judged */
};

struct architecture *architecture_of(struct arena *arena, const struct repo *repo,
				     const struct config *config);

#endif
