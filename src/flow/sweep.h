/* An agent's share of gc: one small, checked commit, as a draft pull request. See docs/reference/gc.md. */
#ifndef REIN_FLOW_SWEEP_H
#define REIN_FLOW_SWEEP_H

#include "flow/flow.h"

struct sweep {
	struct outcome outcome;
	const char *branch, *pull_request; /* each may be NULL */
};

/* It touches no work tree of the user's. While an earlier one waits to be merged, it starts no agent. */
struct sweep sweep_run(struct arena *arena, const struct repo *repo, const struct config *config,
		       const char *agent, struct progress progress);

#endif
