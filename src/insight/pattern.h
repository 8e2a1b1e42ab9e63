/* Mistakes that recur in sessions, each with its evidence and a remedy. See docs/reference/sessions.md. */
#ifndef REIN_INSIGHT_PATTERN_H
#define REIN_INSIGHT_PATTERN_H

#include "agents/trajectory.h"
#include "base/buf.h"
#include "base/json.h"

/* All text here is plain, short and free of secrets. */
struct evidence {
	const char *session, *source;
	int64_t step, time;
	const char *quote;
};

enum remedy_kind {
	REMEDY_MAP, /* information was missing */
	REMEDY_RULE, /* a rule was unclear */
	REMEDY_CHECK, /* there was no way to verify */
};

struct pattern {
	const char *id; /* the same in every run over any sessions; `rein learn` takes it */
	const char *kind, *title;
	int64_t count, sessions;
	int64_t wasted_calls, wasted_tokens; /* estimates, by which patterns are ranked */
	VEC(int64_t) times; /* of each occurrence that has one, sorted */
	VEC(struct evidence) evidence; /* a few */
	enum remedy_kind remedy_kind;
	const char *remedy; /* in words */
	const char *command; /* that applies it */

	/* What `rein learn` makes the remedy from. */
	const char *instruction; /* for the map, which is a remedy for any pattern; also a rule's `fix` */
	const char *reason;
	const char *mistake; /* of a rule: the words that start the command to refuse */
	const char *right; /* the command that a rule advises, or that a check runs */
	const char *offence; /* of a rule: the latest command that it must catch */
	struct strings worked; /* of a rule: the starts of like commands, which it must not catch */
};

struct patterns {
	struct pattern *items;
	size_t len, cap;
};

/* Gathers occurrences. It keeps nothing of a trajectory, so each can be freed once it has been added. */
struct tally;

struct tally *tally_new(struct arena *arena);
void tally_add(struct tally *tally, const struct trajectory *trajectory);

/* Each thread has a tally and an arena of its own. `into` goes on to borrow from `from`. */
void tally_merge(struct tally *into, const struct tally *from);

/* The costliest first. The result does not depend on the order of the additions. */
struct patterns tally_patterns(struct arena *arena, const struct tally *tally);

/* Has each pattern's command look for it in these transcripts, and not in the project's own. */
void patterns_name_sources(struct arena *arena, struct patterns *patterns, const struct strings *paths);

void patterns_format(struct buf *out, const struct patterns *patterns, size_t max);
void patterns_to_json(json_object *report, const struct patterns *patterns); /* sets "patterns" */

#endif
