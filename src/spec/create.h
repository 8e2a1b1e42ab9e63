/* Opening a change. */
#ifndef REIN_SPEC_CREATE_H
#define REIN_SPEC_CREATE_H

#include "base/folder.h"
#include "spec/spec.h"

/* False, with what a name must be like, if `name` cannot name a change. */
bool spec_check_change_name(struct arena *arena, const char *name, struct error *err);

/* What a change begins with; each part may be zero. */
struct spec_start {
	const char *track;
	bool skips_specs;
	struct folder files; /* beside the metadata */
};

/* Makes the folder of a change under `root`, whole or not at all. Fails on a name that is bad or taken. */
bool spec_create_change(struct arena *arena, const char *root, const char *name,
			const struct spec_start *start, struct error *err);

#endif
