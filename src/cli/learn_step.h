/* The last step of a change: what its run could teach. */
#ifndef REIN_CLI_LEARN_STEP_H
#define REIN_CLI_LEARN_STEP_H

#include "flow/flow.h"

/* Of a finished change. Prints it, if there is anything; or sets "learn" in `report`, if that is not NULL. */
void learn_step_show(const struct flow *flow, json_object *report);

#endif
