/* The tamper sensor as a part of `rein check`. What it finds is for a reviewer, and fails nothing. */
#ifndef REIN_CHECK_REVIEW_H
#define REIN_CHECK_REVIEW_H

#include "check/check.h"

/* Whether `name` asks for the sensor. A command of the project keeps its name. */
bool review_is_named(const struct config *config, const char *name);

/* Fills in the report's annotations, if the request calls for them. */
void review_run(struct arena *arena, const struct repo *repo, const struct config *config,
		const struct check_request *request, struct check_report *report);

#endif
