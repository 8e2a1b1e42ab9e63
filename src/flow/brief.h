/* All that an agent is told about one step, gathered by code before any model is called. */
#ifndef REIN_FLOW_BRIEF_H
#define REIN_FLOW_BRIEF_H

#include "flow/step.h"

enum driver {
	DRIVER_SESSION, /* the agent calls `rein submit` */
	DRIVER_HEADLESS, /* its last message is what it submits */
};

/* The role that does a model's step; it chooses the instructions and the model. */
const char *brief_role(const struct flow *flow, const struct step *step);

const char *brief_write(const struct flow *flow, const struct step *step, enum driver driver);

#endif
