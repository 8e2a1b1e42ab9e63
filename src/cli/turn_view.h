/* What `next`, `submit` and `implement` share. */
#ifndef REIN_CLI_TURN_VIEW_H
#define REIN_CLI_TURN_VIEW_H

#include "cli/flow_view.h"
#include "flow/machine.h"

/* Prints where the run has come to, and returns the exit status. */
int turn_print(const struct call *call, const struct flow *flow, const struct turn *turn);

/* Does `submit` with these statements, or `next` if they are NULL. Returns the exit status. */
int turn_take(struct call *call, const char *statements);

#endif
