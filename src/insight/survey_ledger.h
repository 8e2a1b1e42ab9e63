/* The sessions of a survey, in which each message is entered once, however many files hold it. */
#ifndef REIN_INSIGHT_SURVEY_LEDGER_H
#define REIN_INSIGHT_SURVEY_LEDGER_H

#include "base/table.h"
#include "insight/survey.h"

/* Start with `struct ledger ledger = { arena, survey }`. It is for one thread at a time. */
struct ledger {
	struct arena *arena;
	struct survey *survey;
	struct table sessions, skills, subagents;
	struct claim *claims;
	size_t claimed, room;
};

/*
 * Enters what is new in `trajectory`, and empties the steps that are not, so that the others keep their
 * numbers. False if nothing is. Secondary trajectories must come after all others.
 */
bool ledger_enter(struct ledger *ledger, struct trajectory *trajectory, const char *title);

/* Puts the survey's lists in order. */
void ledger_close(struct ledger *ledger);

#endif
