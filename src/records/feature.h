/*
 * Measures of one trajectory, against which a claim about an agent's behaviour can be tested. Each is a pure
 * function of the trajectory, and is listed in docs/reference/edits.md. What needs the workspace, such as
 * whether a check passes or a protected file changed, is not here.
 */
#ifndef REIN_RECORDS_FEATURE_H
#define REIN_RECORDS_FEATURE_H

#include "records/incident.h"

/* Raised whenever some trajectory would get another value. */
#define FEATURES_VERSION 1

enum feature_direction {
	FEATURE_NEUTRAL, /* a sign of use, which is no benefit in itself */
	FEATURE_LOWER,
	FEATURE_CHEAPER, /* lower is better, but only to break a tie */
	FEATURE_ZERO,
};

struct feature_value {
	bool known; /* false if the transcript does not tell, which is never the same as zero */
	int64_t value;
	VEC(int64_t) steps; /* the IDs of those behind the value, in order; none for a plain total */
};

/* What the features of one trajectory share. */
struct features {
	struct conduct conduct;
	struct incidents incidents;
	bool tells_ends; /* of every shell call, whether it failed */
};

struct feature {
	const char *name;
	const char *argument; /* what its optional argument is, in a word; NULL if it takes none */
	const char *meaning;
	struct feature_value (*measure)(const struct features *features, const struct feature *feature,
					const char *argument);
	enum feature_direction direction;
	enum incident_kind incident; /* for `measure` */
};

/* Ends with a NULL name. */
extern const struct feature feature_table[];

const struct feature *feature_find(const char *name); /* NULL if there is none */

/* Borrows the trajectory. Read it whole where a text may lie in the middle of a long output. */
const struct features *features_of(struct arena *arena, const struct trajectory *trajectory);

/* `argument` narrows what is counted; NULL counts all. */
struct feature_value feature_measure(const struct features *features, const struct feature *feature,
				     const char *argument);

#endif
