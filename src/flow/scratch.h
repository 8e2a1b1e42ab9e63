/* Asking git about trees through an index of our own, so that the user's stays as it is. */
#ifndef REIN_FLOW_SCRATCH_H
#define REIN_FLOW_SCRATCH_H

#include "base/error.h"
#include "base/list.h"

struct scratch {
	struct arena *arena;
	const char *root;
	const char *index; /* a path that only we use; NULL for the user's own */
};

/* Runs git with no hook, and with `paths`, which may be NULL, as its input in the form of -z. */
bool scratch_git(const struct scratch *scratch, const char *const *args, const struct strings *paths,
		 struct str *out, struct error *err);

/* The tree of `commit`, which may be NULL, with `paths` as they are on the disk. NULL on an error. */
const char *scratch_tree(const struct scratch *scratch, const char *commit, const struct strings *paths,
			 struct error *err);

#endif
