/* Which checks a request stands for, and in what order they may run. */
#ifndef REIN_CHECK_PLAN_H
#define REIN_CHECK_PLAN_H

#include "check/check.h"

/* Fills the checks, gaps and notes of `report`. `changed` fills placeholders if the request names no files.
 */
void plan_checks(struct arena *arena, const struct repo *repo, const struct config *config,
		 const struct check_request *request, const struct strings *changed,
		 struct check_report *report);

/* Adds the gap of a report that has, in the end, nothing in it. */
void plan_explain_empty(struct arena *arena, const struct config *config, const struct check_request *request,
			struct check_report *report);

/* Whether the plan depends on which files changed, although the request names none. */
bool plan_needs_changes(const struct config *config, const struct check_request *request);

struct builds {
	struct check **items;
	size_t len, cap;
};

/*
 * For each check of `report`, by its index, the builds that it must wait for: tests wait for the build, and
 * all for the builds of what they need. Valid until the report gains a check.
 */
struct builds *plan_awaited_builds(struct arena *arena, struct check_report *report);

#endif
