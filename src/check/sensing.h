/* The built-in sensors and the project's rules, as checks of a report. */
#ifndef REIN_CHECK_SENSING_H
#define REIN_CHECK_SENSING_H

#include "check/check.h"
#include "sensors/baseline.h"

/* The names of the sensors and of the rules that judge the tree. */
struct strings sensing_names(struct arena *arena, const struct config *config);

/*
 * Adds a check for each that applies. Call it after the commands, whose test results `trace` needs.
 * `uncommitted` stands in for the edited files where the request names none.
 */
void sensing_run(struct arena *arena, const struct repo *repo, const struct config *config,
		 const struct check_request *request, const struct strings *uncommitted,
		 struct check_report *report);

/* After a run of them all: the lines of the baseline that excused nothing, where that is sure. */
struct strings sensing_paid_off(struct arena *arena, const struct config *config,
				const struct check_report *report);

#endif
