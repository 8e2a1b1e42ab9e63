/* A check report, for each of its readers. Each text ends in a newline. */
#ifndef REIN_CHECK_REPORT_H
#define REIN_CHECK_REPORT_H

#include "check/check.h"
#include "core/journal.h"

enum report_detail {
	REPORT_BRIEF, /* under 1 KB */
	REPORT_BOUNDED, /* about 4 KB at most */
	REPORT_VERBOSE, /* every check, with all of its output */
};

/* It starts with the verdict. A success is one line, unless the report is verbose. */
const char *report_text(struct arena *arena, const struct check_report *report, enum report_detail detail);

const char *report_json(struct arena *arena, const struct config *config, const struct check_report *report);
const char *report_sarif(struct arena *arena, const struct config *config, const struct check_report *report);
const char *report_junit(struct arena *arena, const struct check_report *report);

/* The annotations alone, as workflow commands of GitHub Actions. */
const char *report_github(struct arena *arena, const struct check_report *report);

struct journal_entry report_journal_entry(struct arena *arena, const struct config *config,
					  const struct check_report *report, const char *event);

/* "test failed: exit status 1" */
const char *report_check_line(struct arena *arena, const struct check *check);

/* What a check that did not pass has to say. Without places of its own, it points at its line in the config.
 */
struct findings report_check_findings(struct arena *arena, const struct config *config,
				      const struct check *check);

#endif
