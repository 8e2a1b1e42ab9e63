/* Applying a delta to a main spec, in memory. */
#ifndef REIN_SPEC_MERGE_H
#define REIN_SPEC_MERGE_H

#include "spec/spec.h"

enum spec_outcome {
	SPEC_KEEP, /* the delta is applied already */
	SPEC_WRITE,
	SPEC_RETIRE, /* the file is to be deleted */
};

struct spec_merge {
	enum spec_outcome outcome;
	const struct spec_file *before; /* NULL for a new capability */
	struct spec_file after; /* its text's source is the bytes to write */
	size_t applied[SPEC_CURRENT]; /* by operation */
	bool has_placeholder; /* a new capability got no Purpose from the delta */
	struct findings refusals; /* if there is one, nothing above is set */
	struct findings notes;
};

/* Gives the bytes that OpenSpec would, for a delta that has no error. `spec` is NULL if there is none yet. */
struct spec_merge spec_merge(struct arena *arena, const struct spec_change *change,
			     const struct spec_file *delta, const struct spec_file *spec);

/* A line that deleting `spec` would lose: one that is not its title, Purpose or a requirement's. Else 0. */
int spec_first_extra_line(struct arena *arena, const struct spec_file *spec);

#endif
