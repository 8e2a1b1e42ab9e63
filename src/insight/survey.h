/* Reading many transcripts at once. See docs/reference/sessions.md. */
#ifndef REIN_INSIGHT_SURVEY_H
#define REIN_INSIGHT_SURVEY_H

#include "core/finding.h"
#include "insight/pattern.h"
#include "records/ask.h"

struct survey_request {
	const char *root; /* the project whose sessions are wanted, those of its worktrees too */
	struct strings paths; /* if given, these files and folders instead */
	int64_t since; /* sessions that ended before this are left out; in milliseconds since 1970, or 0 */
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
	int64_t files, bytes; /* of the transcripts */
	int64_t other_files; /* in the folders that were named, and passed over */
};

/*
 * On all cores, each of which holds the outline of one session at a time. A message that several files hold
 * goes to the largest.
 */
struct survey survey_run(struct arena *arena, const struct survey_request *request);

/* Reads a session of a survey again, whole. */
bool survey_reread(struct arena *arena, const struct session_summary *summary, struct trajectory *trajectory,
		   struct error *err);

struct session_list {
	const struct session_summary **items;
	size_t len, cap;
};

/* The sessions that are not subagents of another in the survey. */
struct session_list survey_top_sessions(struct arena *arena, const struct survey *survey);

enum survey_format {
	SURVEY_ATIF,
	SURVEY_OTLP,
};

/* A session with its subagents. NULL if one of them can no longer be read. */
json_object *survey_export(struct arena *arena, const struct survey *survey,
			   const struct session_summary *summary, enum survey_format format,
			   struct error *err);

/* Text of a transcript as one line of at most `max` bytes, plain and free of secrets. */
const char *survey_plain(struct arena *arena, struct str text, size_t max);

#endif
