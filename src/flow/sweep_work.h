/* The agent's work on a sweep, and how code judges it. */
#ifndef REIN_FLOW_SWEEP_WORK_H
#define REIN_FLOW_SWEEP_WORK_H

#include "flow/flow.h"

struct sweeping {
	const char *commit; /* NULL if the agent found nothing to change */
	const char *title, *body; /* for a pull request */
};

/* `flow` is that of a throwaway work tree at the commit `run.base`, and has no record. */
struct outcome sweep_work(struct flow *flow, struct sweeping *sweeping);

#endif
