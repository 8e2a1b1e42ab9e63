/* Where an absolute path lies: in the project or one of its worktrees, in a temporary folder, or outside. */
#ifndef REIN_GATE_LOCATION_H
#define REIN_GATE_LOCATION_H

#include "base/list.h"
#include "core/repo.h"

enum zone {
	ZONE_PROJECT,
	ZONE_TEMP,
	ZONE_OUTSIDE,
};

/* The folder that was last looked up on the disk: the paths of a long command mostly share one. */
struct folder_memo {
	const char *named, *real;
	const struct repo *holder;
};

const struct folder_memo *location_recall(struct arena *arena, struct folder_memo *memo, const char *folder);

struct location {
	enum zone zone;
	const char *path; /* absolute, and real but for its last part */
	const struct repo *repo; /* the innermost that holds it, in the project */
	const char *relative;
};

struct location location_of(struct arena *arena, struct folder_memo *memo, const struct repo *project,
			    const char *path);

/* The path from its temporary folder, or NULL if it is in none. `elsewhere`: it is on another machine. */
const char *location_in_temp(struct arena *arena, const char *path, bool elsewhere);

/* Part of the system, or of the user's account, such as a shell's start-up file. */
bool location_is_system(struct arena *arena, const char *path);

/* /dev/null and its like. */
bool location_is_stream(const char *path);

#endif
