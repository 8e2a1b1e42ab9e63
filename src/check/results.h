/* The JUnit reports of one run. One that an earlier run left behind proves nothing, and is not read. */
#ifndef REIN_CHECK_RESULTS_H
#define REIN_CHECK_RESULTS_H

#include "check/check.h"

/* Call before the run: notes the reports that are already there. */
struct strings results_before(struct arena *arena, const struct repo *repo, const struct check *check);

/* Sets the check's count, and its findings for the failed cases, if the run wrote a readable report. */
void results_read(struct arena *arena, const struct repo *repo, const struct strings *before,
		  struct check *check);

/* Without a run: the cases of the reports on disk that are newer than their component's test files. */
struct test_results results_recorded(struct arena *arena, const struct repo *repo,
				     const struct config *config, const struct strings *test_files);

#endif
