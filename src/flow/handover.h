/*
 * Inside an agent's sandbox rein cannot write its state. There `next` and `submit` print a line that the
 * hooks, which run outside, pick up; the stop hook then makes the call.
 */
#ifndef REIN_FLOW_HANDOVER_H
#define REIN_FLOW_HANDOVER_H

#include "flow/machine.h"

/* `statements` is what `submit` was told, in the form that account_read takes; NULL for `next`. */
const char *handover_line(struct arena *arena, const char *change, const char *statements);

/* The last such line in a command's output, or NULL. */
const char *handover_find(struct arena *arena, struct str output);

struct handover_reply {
	const char *text;
	bool for_agent; /* it has a step to do; otherwise the text is for the person */
};

struct handover_reply handover_run(struct arena *arena, const struct repo *repo, const char *line,
				   const char *agent, int64_t budget_ms);

#endif
