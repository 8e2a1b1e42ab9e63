/* The project's rules about its own code. See docs/reference/rules.md. */
#ifndef REIN_SENSORS_RULES_H
#define REIN_SENSORS_RULES_H

#include "imports/graph.h"
#include "sensors/baseline.h"
#include "sensors/sensor.h"

/* What the rules of one run share. */
struct rule_context {
	struct arena *arena;
	const struct sensor_input *input;
	struct baseline *baseline;
	const struct strings *changed; /* the diff, where the caller knows it; else that of the branch */
	bool in_ci; /* nothing is uncommitted there, so a diff needs a branch to compare with */
	struct strings absent; /* see sparse_absent; none after an edit */
	struct graph *graph; /* opened by the first rule that needs it */
};

/* Whether the rule judges the tree, and is not the gate's. */
bool rule_is_sensor(const struct rule *rule);

/* What the baseline excuses is already left out. */
struct sensor_result rule_judge(struct rule_context *context, const struct rule *rule);

#endif
