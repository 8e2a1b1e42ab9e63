/* Every change of a repository, in whichever work tree, and what comes next for it. */
#ifndef REIN_FLOW_STATUS_H
#define REIN_FLOW_STATUS_H

#include "flow/step.h"

struct status {
	const char *change;
	const char *track, *worktree, *branch, *pull_request, *note; /* each may be NULL */
	const char *step; /* see step_name; "unknown" if the change cannot be opened */
	const char *state; /* one line */
	const char *action; /* the command that moves it on; NULL if there is none */
	size_t done, tasks;
	bool approved, live, stalled;
	int64_t tokens, model_calls;
};

struct statuses {
	struct status *items;
	size_t len, cap;
};

/* It writes nothing. */
struct status status_of(struct arena *arena, const struct repo *repo, const char *change);

/* Sorted by name, less those that are over. */
struct statuses status_list(struct arena *arena, const struct repo *repo);

#endif
