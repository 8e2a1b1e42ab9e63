/* How far a run can be trusted without a person: what excludes it, and what it scores. See
 * docs/reference/shipping.md.
 */
#ifndef REIN_RECORDS_CONFIDENCE_H
#define REIN_RECORDS_CONFIDENCE_H

#include "records/framing.h"
#include "records/run.h"

/* Who may ship in spite of an exclusion. Each can do what those before it can. */
enum clearance {
	CLEARANCE_AUTOMATIC, /* anyone, as nothing is in the way */
	CLEARANCE_YES, /* `rein ship --yes`, outside an agent */
	CLEARANCE_PERSON, /* a person who is asked at a terminal */
	CLEARANCE_NOBODY,
};

enum ship_next {
	SHIP_NEXT_SHIP,
	SHIP_NEXT_FIX, /* a round of fixes could be enough, and one is left */
	SHIP_NEXT_USER,
};

/* Indexed by their enums. */
extern const char *const clearance_names[], *const ship_next_names[];

struct exclusion {
	struct finding finding;
	enum clearance needs;
	bool mendable; /* by a round of fixes */
};

struct deduction {
	struct finding finding;
	int64_t points;
};

struct confidence {
	int64_t score; /* from 0 to 100, or RUN_NOT_MEASURED before a review */
	VEC(struct exclusion) exclusions; /* those that need the most come first */
	VEC(struct deduction) deductions;
	enum clearance needs; /* the most that an exclusion does */
	enum ship_next next;
};

struct confidence_input {
	const struct repo *repo; /* the run's worktree, if it has one */
	const struct config *config; /* the base commit's */
	const struct run *run;
	const struct framing *framing;

	/* tamper_judge_since and tamper_follows_tests, which lie in a layer above this one. */
	bool (*tamper)(struct arena *arena, const struct repo *repo, const struct config *config,
		       const char *commit, struct findings *findings, struct strings *unread,
		       struct error *err);
	bool (*tamper_follows_tests)(const char *path);

	bool for_report; /* as it will be once the report is written and committed */
};

/* It changes nothing. What cannot be looked at is an exclusion. */
struct confidence confidence_judge(struct arena *arena, const struct confidence_input *input);

/* On one line: the score, or what is most in the way. */
const char *confidence_summary(struct arena *arena, const struct confidence *confidence);

/* Whether the report is that of `head`, with the counters that the run has now. */
bool confidence_has_report(struct arena *arena, const struct run *run);

/* Whether `head` is pushed and has been reviewed since. */
bool confidence_has_fresh_review(const struct run *run);

#endif
