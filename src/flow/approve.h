/* The framing gate: the one place where a run waits for a person. */
#ifndef REIN_FLOW_APPROVE_H
#define REIN_FLOW_APPROVE_H

#include "flow/flow.h"

/* What is wrong with the framing's commands: one that the gate refuses, or an acceptance that passes now. */
struct findings approve_try_commands(struct flow *flow);

/* Notes that this framing stands at the gate. Each one after the first counts as a correction. */
void approve_present(struct flow *flow);

/* What the person is asked to approve, with every command that would run. Ends in a newline. */
const char *approve_summary(const struct flow *flow);

/* Approves the framing as it is now, and lifts a stall. The caller has made sure that a person asks. */
struct outcome approve_framing(struct flow *flow);

#endif
