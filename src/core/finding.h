/* Something wrong: where, what, and what to do. */
#ifndef REIN_CORE_FINDING_H
#define REIN_CORE_FINDING_H

#include "base/buf.h"
#include "base/json.h"

struct finding {
	const char *rule;
	const char *file; /* from the repository's root; NULL if it concerns none */
	int line; /* 0 if unknown */
	const char *message;
	const char *fix; /* may be NULL */
	const char *why; /* the reason for a rule of the project; may be NULL */
};

struct findings {
	struct finding *items;
	size_t len, cap;
};

/* "file:line: message [rule]", then the reason and the fix on lines of their own. */
void finding_format(struct buf *out, const struct finding *finding);

/* The first `max` findings, without repeating a reason and fix, then how many were left out. */
void findings_format(struct buf *out, const struct findings *findings, size_t max);

/* By file, then line; findings on one line keep their order. */
void findings_sort(struct arena *arena, struct findings *findings);

/* Sets "findings" in a JSON report. */
void findings_to_json(json_object *report, const struct findings *findings);

#endif
