/* The remote that a branch's work goes to. */
#ifndef REIN_FLOW_REMOTE_H
#define REIN_FLOW_REMOTE_H

#include "base/list.h"

struct remote {
	struct arena *arena;
	const char *root; /* the work tree in which git is run */
	const char *name; /* NULL if there is none */
	const char *url, *push_url;
	bool has_others; /* the repository has more remotes */
	bool is_local; /* it is a folder of this machine */
};

/* The one that `branch` tracks, or else origin, or else the first. */
struct remote remote_find(struct arena *arena, const char *root, const char *branch);

/* gh's option that names the remote, or NULL if gh needs none. It may start ssh to read its config. */
const char *remote_gh_option(const struct remote *remote);

/* The ref that has the remote's `branch` as last fetched. Without a remote, that of the local branch. */
const char *remote_ref(const struct remote *remote, const char *branch);

/* These return NULL if git succeeded, and else what it said. A push is never forced. */
const char *remote_fetch(const struct remote *remote, const char *branch);
const char *remote_push(const struct remote *remote, const char *commit, const char *branch);

/* The same for any command that uses the network or runs the user's hooks, and so may be slow. */
const char *remote_git(const struct remote *remote, const char *const *args);

#endif
