/* The gate: may this tool call run? */
#ifndef REIN_GATE_GATE_H
#define REIN_GATE_GATE_H

#include "agents/event.h"
#include "core/config.h"
#include "core/verdict.h"

struct decision {
	enum verdict verdict;
	const char *rule;
	const char *source; /* the rule's file:line */
	const char *refusal; /* for the agent: what, why, and what to do instead; NULL if the call may run */
};

/* Changes nothing. */
struct decision gate_judge(struct arena *arena, const struct repo *repo, const struct config *config,
			   const struct tool_call *call);

#endif
