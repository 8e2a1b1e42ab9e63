/* Running the project's checks as a part of the workflow. */
#ifndef REIN_FLOW_CHECKS_H
#define REIN_FLOW_CHECKS_H

#include "check/check.h"
#include "records/ask.h"

/* In the asker's work tree, by its config and within its time; journalled. NULL `files` stands for all.
 * `base` is as in a check_request. */
struct check_report *checks_run(struct asker *asker, enum stage stage, const struct strings *files,
				const char *base);

#endif
