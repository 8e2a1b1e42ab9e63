/* From how a command ended, and what it wrote, to a check's outcome. */
#ifndef REIN_CHECK_OUTCOME_H
#define REIN_CHECK_OUTCOME_H

#include "base/proc.h"
#include "check/check.h"

#define CHECK_MAX_OUTPUT_MB 32

/* `reports_before` comes from results_before. */
void outcome_judge(struct arena *arena, const struct repo *repo, const struct proc_result *result,
		   const struct strings *reports_before, struct check *check);

/* Also sets the verdict that goes with the outcome. */
void outcome_set(struct check *check, enum check_outcome outcome, const char *reason, const char *fix);

/* Writes the check's whole output to the state folder, if that can be written, and sets `log`. */
void outcome_keep_log(struct arena *arena, const struct repo *repo, struct check *check);

#endif
