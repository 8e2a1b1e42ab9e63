/* Opening a change. */
#ifndef REIN_SPEC_CREATE_H
#define REIN_SPEC_CREATE_H

#include "spec/spec.h"

/* False, with what a name must be like, if `name` cannot name a change. */
bool spec_check_change_name(struct arena *arena, const char *name, struct error *err);

/*
 * Makes the folder of a change under `root`, with its metadata. `track` may be NULL. Fails on a name that
 * is bad or taken.
 */
bool spec_create_change(struct arena *arena, const char *root, const char *name, const char *track,
			struct error *err);

#endif
