/* The state machine, and its two drivers. Each call wants a flow that is open for writing. */
#ifndef REIN_FLOW_MACHINE_H
#define REIN_FLOW_MACHINE_H

#include "flow/account.h"
#include "flow/step.h"

/* Where a call left the run. */
struct turn {
	struct outcome outcome;
	struct step step;
	bool for_agent; /* the step is an agent's to do now */
};

/* Lifts a stall, which only a person may do. */
struct outcome machine_resume(struct flow *flow);

/* Takes every step that code can, and hands out the first that it cannot. */
struct turn machine_next(struct flow *flow);

/* Judges the step that was handed out. If it passes, the run goes on as in machine_next. */
struct turn machine_submit(struct flow *flow, const struct account *account);

/* The two in a loop, with a fresh headless agent for each step. It frames only if `may_frame`. */
struct turn machine_implement(struct flow *flow, bool may_frame);

/* What an agent in a session is to read: the outcome, and the brief if a new step is its to do. */
const char *machine_tell(const struct flow *flow, const struct turn *turn);

#endif
