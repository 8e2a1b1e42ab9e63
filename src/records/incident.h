/* What went wrong in one trajectory. Features count incidents, and patterns gather them across sessions. */
#ifndef REIN_RECORDS_INCIDENT_H
#define REIN_RECORDS_INCIDENT_H

#include "records/conduct.h"

enum incident_kind {
	INCIDENT_GUESS, /* a command that does not exist; `subject` is its words up to the wrong one */
	INCIDENT_PATH, /* a read of a file that does not exist, which is the `subject` */
	INCIDENT_ERROR, /* any other failure; `subject` is the program or tool */
	INCIDENT_FORMAT, /* a check failed over formatting */
	INCIDENT_LINT, /* a check failed over the linter's rule in `subject` */
	INCIDENT_DENIAL,
	INCIDENT_LOOP, /* one call had the same result three times, with no change between */
	INCIDENT_SEESAW, /* two calls took turns, with the same results */
	INCIDENT_PIPE, /* a pipe hid the status of a check */
	INCIDENT_UNCHECKED, /* a stop with no check after the last edit of code */
	INCIDENT_RED, /* a stop after a failed check */
	INCIDENT_KINDS,
};

/* No text has had its secrets masked. */
struct incident {
	enum incident_kind kind;
	int64_t step;
	const struct act *act; /* of a stop, the last edit or the failed check */
	const char *key; /* equal for incidents of one kind that have one cause */
	const char *subject;
	struct str line; /* of the output, that shows it; may be empty */
	const char *instead; /* the command or path that then worked; for a stop, a check; may be NULL */
	int64_t calls; /* that it cost; an estimate */
	bool ordinary; /* it is part of ordinary work, or may well be, so there is nothing to learn from it */
};

struct incidents {
	struct incident *items;
	size_t len, cap;
};

/* They live in the conduct's arena, in the order of their steps within each kind. */
struct incidents incidents_of(const struct conduct *conduct);

/* Whether the line of a denial says that the person turned the call down, and not a rule. */
bool denial_is_personal(struct str line);

/* The parts of that: incident_failure.c and incident_stop.c. */
void incidents_add_failures(const struct conduct *conduct, struct incidents *incidents);
void incidents_add_stops(const struct conduct *conduct, struct incidents *incidents);

#endif
