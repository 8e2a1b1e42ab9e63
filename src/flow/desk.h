/*
 * A throwaway checkout for an agent. It is a linked worktree, since only there do Codex and Gemini CLI keep
 * their trust in the project.
 */
#ifndef REIN_FLOW_DESK_H
#define REIN_FLOW_DESK_H

#include "core/repo.h"

struct desk {
	const char *home, *dir;
	const struct repo *repo;
	int lock;
};

/*
 * Checks `commit` out, on no branch, in a temporary folder whose name begins with `name`. It first removes
 * those of that name that a killed run left. Close it even if this fails.
 */
bool desk_open(struct arena *arena, const char *home, const char *name, const char *commit, struct desk *desk,
	       struct error *err);

/* Deletes it, with all that is in it. */
void desk_close(struct arena *arena, const struct desk *desk);

#endif
