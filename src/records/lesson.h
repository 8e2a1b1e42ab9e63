/* What `rein learn` has put into a project, read back from the config and the map. See docs/learning.md. */
#ifndef REIN_RECORDS_LESSON_H
#define REIN_RECORDS_LESSON_H

#include "core/config.h"

#define LESSON_MAP_FILE "AGENTS.md"

/*
 * The journal's event for a lesson. Its `rule` is the lesson's ID, its `subject` the origin, and its time
 * says when on the day of `since` the lesson began to hold.
 */
#define LESSON_EVENT "learn"

enum lesson_kind {
	LESSON_MAP,
	LESSON_RULE,
	LESSON_CHECK,
};

/* Indexed by kind. */
extern const char *const lesson_kind_names[];

struct lesson {
	const char *id; /* a rule's ID, a check's name, or the ID in the comment of the map's line */
	enum lesson_kind kind;
	const char *since; /* the day, as "2026-01-31" unless a person changed it; may be NULL */
	const char *origin; /* a pattern's ID, "journal:ID" or "request" */
	const char *why; /* of a line in the map, the line itself; may be NULL */
	const char *file; /* from the root */
	int line;
};

struct lessons {
	struct lesson *items;
	size_t len, cap;
};

/* The rules and commands that have an `origin`, then the learned lines of the map. */
struct lessons lessons_list(struct arena *arena, const struct repo *repo, const struct config *config);

/* A learned line of the map, without a newline. */
const char *lesson_map_line(struct arena *arena, const struct lesson *lesson);

/* `message`, for the journal, with what ties its record to one change of the config's text. */
const char *lesson_sealed(struct arena *arena, const char *message, struct str before, struct str after);

/* Whether the journal shows that lessons, and nothing else, led from one text of the config to the other. */
bool lessons_explain(struct arena *arena, const struct repo *repo, struct str before, struct str after);

#endif
