/* The uncommitted files of a framing, on their way from the work tree in which they were written. */
#ifndef REIN_FLOW_PARCEL_H
#define REIN_FLOW_PARCEL_H

#include "flow/flow.h"

/* Paths are from the root. */
struct parcel {
	struct arena *arena;
	const struct repo *home;
	const struct run *run;
	struct strings
		paths; /* what differs from HEAD in the change's folder, and in the ADRs that it cites */
	struct strings ignored; /* the files of that folder that git ignores */
	struct strings shared; /* the ADRs that another change cites too */
	struct strings others; /* the uncommitted work that belongs to no framing */
};

/* Looks at the run's home. `flow` tells what the framing cites. */
bool parcel_find(const struct flow *flow, const struct repo *home, struct parcel *parcel, struct error *err);

/* A commit of the paths on top of `parent`, or `parent` if it has them. No branch, index or file changes. */
const char *parcel_commit(const struct parcel *parcel, const char *parent, struct error *err);

/* Copies what no commit can carry to the run's worktree: ignored files, and the person's agent settings. */
bool parcel_carry(const struct parcel *parcel, struct error *err);

/* Puts back at home, as HEAD has them, those paths that `commit` holds unchanged. The rest go into `kept`. */
bool parcel_withdraw(const struct parcel *parcel, const char *commit, struct strings *kept,
		     struct error *err);

#endif
