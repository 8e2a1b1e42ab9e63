/* A review outside the state machine: of a branch, a change or a pull request. It changes no run. */
#ifndef REIN_FLOW_REVIEW_ALONE_H
#define REIN_FLOW_REVIEW_ALONE_H

#include "check/check.h"
#include "flow/review.h"

/* Each text may be NULL. */
struct review_request {
	const char *change;
	const char *pull_request; /* its number */
	const char *base, *agent;
	bool comment, fresh;
	struct progress progress;
};

struct review_report {
	enum verdict verdict;
	struct outcome obstacle; /* what kept the review from being whole, or its comment from being posted */
	const struct check_report *checks; /* NULL if none ran */
	const char *commented; /* the URL of the pull request that has the comment; else NULL */
	struct review review;
	struct config config;
	struct asker asker;
};

const struct review_report *review_alone(struct arena *arena, const struct repo *repo,
					 const struct review_request *request);

#endif
