/* Whether the harness helps: what `rein stats` measures. See docs/reference/measures.md. */
#ifndef REIN_INSIGHT_STATS_H
#define REIN_INSIGHT_STATS_H

#include "insight/delivery.h"
#include "insight/retouch.h"
#include "insight/survey.h"
#include "records/activity.h"
#include "records/lesson.h"

/* What became of the mistake behind a lesson. */
struct lesson_outcome {
	struct lesson lesson;
	struct measure came_back; /* how often transcripts show it after the lesson */
	int64_t before; /* and how often until then; it holds only if that is measured */
	int64_t stopped; /* by the lesson's rule or check; a line of the map stops nothing */
};

struct archived_change {
	const char *folder; /* such as "2026-01-31-add-login" */
	const struct node *keys; /* of its metadata; may be NULL */
};

struct archive_sums {
	VEC(struct archived_change) changes; /* oldest first */
	VEC(struct measure) counters;
	VEC(struct measure) tracks; /* how many changes each has */
};

struct stats {
	int64_t since; /* 0 means all */
	struct archive_sums archive;
	struct delivery delivery;
	struct retouch retouch;
	struct activity activity;
	VEC(struct lesson_outcome) lessons;
	struct strings silent; /* the rules that could have caught something and did not, but for lessons */
	struct findings findings; /* mistakes that came back, and what could not be read */
};

struct stats_request {
	const struct repo *repo;
	const struct config *config; /* zeroed if the project has none */
	int64_t since;
	const struct survey *survey; /* of all its sessions; if NULL, read only if a lesson needs them */
	struct progress progress;
	const struct str *journal; /* if NULL, it is opened */
};

struct stats stats_measure(struct arena *arena, const struct stats_request *request);

/* What to do about a lesson whose mistake came back. */
const char *stats_lesson_advice(const struct lesson *lesson);

/* What a rule or check cost, in words; "" if nothing is known. */
const char *stats_cost(struct arena *arena, const struct activity_rule *rule);

void stats_format(struct buf *out, const struct stats *stats);
void stats_to_json(struct arena *arena, json_object *report, const struct stats *stats);

#endif
