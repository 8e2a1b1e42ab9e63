/* The project's map: what an agent is told in AGENTS.md. It is part of every model request, so it is short.
 */
#ifndef REIN_SETUP_MAP_H
#define REIN_SETUP_MAP_H

#include "core/config.h"

struct map {
	const char *file; /* from the root */
	const char *body; /* of rein's marked block, without the markers; ends with a newline */
};

struct maps {
	struct map *items;
	size_t len, cap;
};

/*
 * The root's map, then one for each other folder that holds a component; in a large monorepo, only where
 * there is an AGENTS.md. Any config will do. The files that `init` writes have no effect on the result.
 */
struct maps map_render(struct arena *arena, const struct repo *repo, const struct config *config);

#endif
