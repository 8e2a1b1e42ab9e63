/* A pull request may be a stranger's. It is fetched and read; it is never checked out, and none of it runs.
 */
#ifndef REIN_FLOW_REVIEW_PULL_H
#define REIN_FLOW_REVIEW_PULL_H

#include "flow/gh.h"
#include "flow/review.h"

struct pull {
	const char *url, *head, *base_branch, *description;
	struct gh_checks checks;
};

/* A NULL `number` stands for the pull request of the current branch. */
struct outcome pull_view(const struct review *review, const char *number, struct pull *pull);

/* Fetches its commits, and sets `*target` to the ref of the branch that it is to be merged into. */
struct outcome pull_fetch(struct review *review, const char *number, const struct pull *pull,
			  const char **target);

/* review_ask, in a temporary checkout of `trusted` that has the changed files beside it as plain text. */
struct outcome pull_ask(struct review *review, const char *trusted);

/* Posts the review, unless one of this commit is there. `checks` says in a sentence what they gave. */
bool pull_comment(const struct review *review, const struct pull *pull, const char *checks,
		  struct error *err);

#endif
