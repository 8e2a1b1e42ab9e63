/* Which track is the heavier, and which one a path calls for. See docs/reference/triage.md. */
#ifndef REIN_FLOW_TRACKS_H
#define REIN_FLOW_TRACKS_H

#include "core/config.h"

/* Whether a change of `track` may do all that one of `wanted` may. */
bool track_covers(const struct track *track, const struct track *wanted);

/* The one that covers both, or else L. `a` may be NULL. */
const struct track *track_heavier(const struct config *config, const struct track *a, const struct track *b);

struct path_demand {
	const struct track *track; /* NULL if any will do */
	const char *what; /* the path is, such as "a migration" */
	const char *folder; /* whose name stands for a file that cannot be named beforehand; or NULL */
};

/* Judges the paths of the work tree `root`. A component is new if the commit `base` lacks its folder. */
struct path_judge *path_judge_new(struct arena *arena, const struct config *config, const char *root,
				  const char *base);
struct path_demand path_judge(struct path_judge *judge, const char *path);

#endif
