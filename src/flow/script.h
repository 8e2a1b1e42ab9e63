/* The shell lines that a run executes without a model. Each runs in the flow's work tree. */
#ifndef REIN_FLOW_SCRIPT_H
#define REIN_FLOW_SCRIPT_H

#include "flow/flow.h"

/* What the gate has against a line of the framing, or NULL. `strict` refuses unknown programs too. */
const char *script_objection(const struct flow *flow, const char *line, bool strict);

/* Runs a line of the framing, if the gate lets it. REVISE if it fails; STALL if it is refused or halted. */
struct outcome script_run(struct flow *flow, const char *line);

/* Runs a command of the config, which needs no gate. It passes if the component has none of that name. */
struct outcome script_run_command(struct flow *flow, const struct component *component, const char *name);

#endif
