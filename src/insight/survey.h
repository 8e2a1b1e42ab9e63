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
	const char *role; /* in which rein itself started it, by the project's journal; else NULL */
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

/* The tokens and calls of all its sessions, and how many of those are subagents. */
struct session_summary survey_total(const struct survey *survey);
size_t survey_subagents(const struct survey *survey);

/* Reads a session of a survey again, whole. */
bool survey_reread(struct arena *arena, const struct session_summary *summary, struct trajectory *trajectory,
		   struct error *err);

enum survey_format {
	SURVEY_ATIF,
	SURVEY_OTLP,
};

struct survey_export {
	enum survey_format format;
	const struct session_summary *only; /* NULL for all that are no subagent of another in the survey */
	/* Gets each session with its subagents; `is_sole` if no other comes. Both last for the call. */
	void (*emit)(struct arena *arena, json_object *document, bool is_sole);
};

/* False if a session can no longer be read. */
bool survey_export(const struct survey *survey, const struct survey_export *request, struct error *err);

#endif
