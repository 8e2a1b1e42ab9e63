/* How a step of the workflow ended, in words for whoever must go on. */
#ifndef REIN_FLOW_OUTCOME_H
#define REIN_FLOW_OUTCOME_H

#include "core/finding.h"
#include "core/verdict.h"

/* Zeroed, it went well. */
struct outcome {
	enum verdict verdict;
	const char *rule;
	const char *message; /* may have several lines */
	const char *fix;
	bool misuse; /* a wrong call or a wrong config */
};

/* The fix for a message that names its cause. */
#define OUTCOME_AGAIN "Mend that, and run it again."

struct outcome outcome_of(struct arena *arena, enum verdict verdict, const char *rule, const char *fix,
			  const char *format, ...) PRINTF(5, 6);

struct outcome outcome_of_error(struct arena *arena, enum verdict verdict, const char *rule,
				const struct error *err);

/* A STALL, as a record or a report could not be written. */
struct outcome outcome_unwritten(struct arena *arena, const char *rule, const struct error *err);

/* `which` is a noun, such as "the config". */
struct outcome outcome_wrong_config(struct arena *arena, const char *which, const struct findings *errors);

static inline struct outcome outcome_misuse(struct outcome outcome)
{
	outcome.misuse = true;
	return outcome;
}

static inline bool outcome_ok(const struct outcome *outcome)
{
	return outcome->verdict == APPROVE && !outcome->misuse;
}

#endif
