/* The remote that a branch's work goes to. */
#ifndef REIN_FLOW_REMOTE_H
#define REIN_FLOW_REMOTE_H

#include "base/list.h"

struct remote {
	struct arena *arena;
	const char *root; /* the work tree in which git is run */
	const char *name; /* NULL if there is none */
	const char *push_url;
	const char *repository; /* gh's option that names it, if there are several remotes; else NULL */
	bool is_local; /* it is a folder of this machine */
};

/* The one that `branch` tracks, or else origin, or else the first. */
struct remote remote_find(struct arena *arena, const char *root, const char *branch);

/* The ref that has the remote's `branch` as last fetched. Without a remote, that of the local branch. */
const char *remote_ref(const struct remote *remote, const char *branch);

/* These return NULL if git succeeded, and else what it said. A push is never forced. */
const char *remote_fetch(const struct remote *remote, const char *branch);
const char *remote_push(const struct remote *remote, const char *commit, const char *branch);

/* The same for any command that uses the network or runs the user's hooks, and so may be slow. */
const char *remote_git(const struct remote *remote, const char *const *args);

#endif
