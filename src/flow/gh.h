/* Asking GitHub, through the user's own `gh`. rein itself opens no connection. */
#ifndef REIN_FLOW_GH_H
#define REIN_FLOW_GH_H

#include "base/json.h"

/*
 * Runs `gh ARGS` in `root` without prompts. `input` and `out` may be NULL. The error holds what gh said, with
 * secrets masked; its code is ENOENT if gh is not installed.
 */
bool gh_run(struct arena *arena, const char *root, const char *const *args, const char *input,
	    struct str *out, struct error *err);

/* The same for a call with --json. NULL on an error. */
json_object *gh_json(struct arena *arena, const char *root, const char *const *args, struct error *err);

/* Why the error means that there is no GitHub to ask, such as "gh is not installed"; else NULL. */
const char *gh_absence(const struct error *err);

struct gh_draft {
	const char *repository; /* from remote_gh_option */
	const char *head, *base, *title, *body;
};

/* Opens a draft pull request for a branch that is pushed. Returns its URL, or NULL. */
const char *gh_open_draft(struct arena *arena, const char *root, const struct gh_draft *draft,
			  struct error *err);

enum ci_state {
	CI_NONE, /* skipped; or of all checks, none has run */
	CI_PENDING,
	CI_GREEN,
	CI_RED,
};

struct gh_checks {
	struct strings names[CI_RED + 1]; /* by state */
};

/* Those of a pull request that was viewed with --json=statusCheckRollup. */
struct gh_checks gh_checks(struct arena *arena, json_object *view);

/*
 * Comments on a pull request, given by number or URL, unless this user has already done so under `key`: a few
 * words of letters, digits and dashes. `body` is Markdown.
 */
bool gh_comment_once(struct arena *arena, const char *root, const char *pull_request, const char *key,
		     const char *body, struct error *err);

#endif
