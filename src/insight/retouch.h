/* How many of the agents' changes reached the main branch with no commit of a person's. */
#ifndef REIN_INSIGHT_RETOUCH_H
#define REIN_INSIGHT_RETOUCH_H

#include "insight/history.h"
#include "insight/measure.h"

struct retouch {
	struct measure share; /* untouched, of those untouched or retouched */
	int64_t untouched, retouched;
	int64_t unclear; /* squashed so that the authors of the parts are lost */
	int64_t direct; /* agents' commits made on the branch itself, which nothing merged */
};

struct retouch retouch_of(struct arena *arena, const struct history *history, int64_t since);

#endif
