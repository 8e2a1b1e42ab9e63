/* A long build from a brief: a change whose work is a list of features. */
#ifndef REIN_FLOW_FEATURES_H
#define REIN_FLOW_FEATURES_H

#include "flow/flow.h"

#define FEATURES_MAX_BRIEF (20 * KB)

/* Makes the change, with the brief as its proposal and an empty list. One made from this brief is kept. */
struct outcome features_open(struct arena *arena, const struct repo *repo, const char *change,
			     struct str brief);

/* Whether the file at the absolute `path` is the brief from which the change was made. */
bool features_is_brief(const struct flow *flow, const char *path);

#endif
