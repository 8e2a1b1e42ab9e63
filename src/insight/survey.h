/* Reading many transcripts at once. See docs/sessions.md. */
#ifndef REIN_INSIGHT_SURVEY_H
#define REIN_INSIGHT_SURVEY_H

#include "core/finding.h"
#include "insight/pattern.h"
#include "records/ask.h"

struct survey_request {
	const char *root; /* the project whose sessions are wanted, those of its worktrees too */
	struct strings paths; /* if given, these files and folders instead */
	int64_t since; /* in milliseconds since 1970; 0 means all */
	struct progress progress;
};

struct session_summary {
	struct trajectory head; /* without its steps */
	const char *title; /* the start of its first prompt, plain and free of secrets; may be NULL */
	int64_t steps, failed_calls, denied_calls;
};

struct survey {
	VEC(struct session_summary) sessions; /* oldest first */
	struct patterns patterns;
	struct strings skills, subagents; /* those that any session used, sorted */
	struct trajectory_damage damage;
	struct findings unread; /* files that could not be read */
	int64_t files, bytes;
};

/* On all cores, in memory that does not grow with the size of the files. */
struct survey survey_run(struct arena *arena, const struct survey_request *request);

#endif
