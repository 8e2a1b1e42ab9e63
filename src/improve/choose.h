/* Which edits go together, and which run is delivered. Pure functions. */
#ifndef REIN_IMPROVE_CHOOSE_H
#define REIN_IMPROVE_CHOOSE_H

#include "improve/edit.h"

/* Some edits, in the order of their IDs, and the harness that they make. */
struct composition {
	struct edits edits;
	struct harness harness;
	const char *hash;
};

struct compositions {
	struct composition *items;
	size_t len, cap;
};

/* Of two edits that conflict, the one with the higher level goes in, then the smaller. */
struct composition compose(struct arena *arena, const struct harness *parent, const struct edits *edits);

/* Up to `max` that differ: all of `kept`; the invariant ones; the domain ones; then all but one. */
struct compositions compose_several(struct arena *arena, const struct harness *parent,
				    const struct edits *kept, size_t max);

struct choice {
	const struct pass *pass; /* NULL if none is valid */
	const char *reason; /* as a clause */
};

/*
 * The best valid run: by the check, the claims on files that `edits` make, integrity, defects, then cost.
 * A tie goes to the earlier, so the base must come first.
 */
struct choice choose_pass(struct arena *arena, const struct passes *passes, const struct edits *edits);

#endif
