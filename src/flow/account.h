/* What an agent says about the step that it hands in. None of it can make a step pass its checks. */
#ifndef REIN_FLOW_ACCOUNT_H
#define REIN_FLOW_ACCOUNT_H

#include "base/list.h"

/* Each text is one plain line, or NULL. */
struct account {
	struct strings assumptions;
	struct strings deferrals; /* a finding's number, then the reason */
	const char *spec_wrong;
	const char *unchanged; /* why the step needs no change */
	const char *note;
};

/* One kind of statement: how a message's line begins, and the flag of `rein submit` that says the same. */
struct account_word {
	const char *label, *flag;
};

/* Ends with a NULL label. */
extern const struct account_word account_words[];

/* From the lines of a message that begin with a label. All else is ignored. */
struct account account_read(struct arena *arena, struct str message);

#endif
