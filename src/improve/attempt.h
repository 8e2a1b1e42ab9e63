/* What the parts of `improve` share while they work on one task. */
#ifndef REIN_IMPROVE_ATTEMPT_H
#define REIN_IMPROVE_ATTEMPT_H

#include "core/journal.h"
#include "improve/improve.h"
#include "improve/phrases.h"

#define SCOPES 2

extern const char *const attempt_scopes[SCOPES];

struct attempt {
	struct arena *arena;
	const struct improve_plan *plan;
	struct lab *lab;
	struct library library;
	const char *key; /* of the task, the base harness and the agent */
	struct improvement *result;
	struct finding *stall;
	struct str lessons; /* of earlier tasks, for the editors */
};

/* One step from a harness to a better one. */
struct round {
	const struct harness *parent;
	struct passes bases; /* valid runs of it */
	size_t first, width; /* its editors are numbered from `first`, and there are `width` of each scope */
	struct edits *admitted; /* by G1 to G3, for each editor; the scopes take turns */
	struct edits edits; /* all of those, each once */
	struct passes probes, finals;
};

/* The first three are false if the attempt has stalled. */

/* Asks the editors, and fills in `admitted` and `edits`. */
bool attempt_propose(struct attempt *attempt, struct round *round);

/* Asks the reflector, and writes the task's EXPERIENCE.md and the records of its edits. */
bool attempt_reflect(struct attempt *attempt, const struct strings *defects);

bool attempt_journal(struct attempt *attempt, struct journal_entry entry);

/* Sets the stall, and is false. */
bool attempt_fail(struct attempt *attempt, const struct error *err);

void attempt_note(struct attempt *attempt, const char *format, ...) PRINTF(2, 3);

/* The phrases of the task's solution and hidden tests, and of what its runs wrote, that `text` may copy. */
struct phrases attempt_answers(const struct attempt *attempt, struct str text);

/* Whether `text` repeats a long run of words from `source`, and so suits this task alone. */
bool attempt_repeats(struct str text, struct str source);

#endif
