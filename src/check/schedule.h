/* Runs the waiting checks of a report, several at a time. */
#ifndef REIN_CHECK_SCHEDULE_H
#define REIN_CHECK_SCHEDULE_H

#include "check/plan.h"

/* `deadline` is on clock_ms, or 0 for none. Afterwards no check is waiting or running. */
void schedule_run(struct arena *arena, const struct repo *repo, const struct check_request *request,
		  int64_t deadline, const struct builds *awaited, struct check_report *report);

#endif
