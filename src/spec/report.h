/* Collecting what is wrong with specs and changes. */
#ifndef REIN_SPEC_REPORT_H
#define REIN_SPEC_REPORT_H

#include "core/finding.h"

/* What OpenSpec calls an error, and what it calls a warning. Either makes an item invalid. */
#define SPEC_RULE_ERROR "openspec"
#define SPEC_RULE_WARNING "openspec-strict"

/* What OpenSpec lets pass. */
#define SPEC_RULE_UNARCHIVABLE "spec-unarchivable"
#define SPEC_RULE_HIDDEN "spec-hidden-delta"
#define SPEC_RULE_CONFLICT "spec-conflict"
#define SPEC_RULE_METADATA "spec-metadata"
#define SPEC_RULE_TASKS "spec-tasks"
#define SPEC_RULE_TRACK "spec-track"
#define SPEC_RULE_ARCHIVE "spec-archive"

/* What fails nothing. */
#define SPEC_RULE_ORDER "spec-order"
#define SPEC_RULE_PURPOSE "spec-purpose"
#define SPEC_RULE_NOTE "spec-note"

struct spec_reporter {
	struct arena *arena;
	struct findings *findings;
	const char *file;
};

/* The message and the fix may quote a user's text: each becomes one plain line. */
void spec_report(const struct spec_reporter *to, const char *rule, int line, const char *fix,
		 const char *format, ...) PRINTF(5, 6);

/* The first finding of `rule`, or NULL. */
const struct finding *spec_first_finding(const struct findings *findings, const char *rule);

#endif
