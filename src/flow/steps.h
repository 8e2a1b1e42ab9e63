/*
 * The steps that code takes by itself. Each wants a flow that is open for writing, saves what it achieved,
 * and may be repeated after a kill at any moment.
 */
#ifndef REIN_FLOW_STEPS_H
#define REIN_FLOW_STEPS_H

#include "flow/flow.h"

/*
 * The architect's challenge. Sets `challenged` and `gate_removed`, and `challenge` to what the framing must
 * now simplify, drop or change, if anything.
 */
bool challenge_is_due(const struct flow *flow);
struct outcome challenge_run(struct flow *flow);

/* Each text may be NULL. */
struct worktree_request {
	const char *path; /* absolute */
	const char *branch;
	bool allow_dirty;
};

/*
 * Makes the branch and the worktree of an approved change, moves its framing there and commits it. Sets the
 * run's place and refreshes the flow. If the worktree is there already, it changes nothing.
 */
struct outcome worktree_make(struct flow *flow, const struct worktree_request *request);

/* The first path of the run's diff that only a higher track may change, with the reason; else NULL. */
const char *track_outgrown(const struct flow *flow, const struct strings *paths);

/*
 * One round of review of `head`. Sets `reviewed`, `rounds` and `remarks`; the open remarks of earlier rounds
 * give way to this one's. If a reviewer cannot be read it sets `unread_review` instead, and is ABSTAIN.
 * A round that took place is APPROVE whatever it found: review_verdict judges the remarks.
 */
struct outcome review_round(struct flow *flow);

/* Writes the counters and run-report.md, commits them and sets `reported`. */
struct outcome report_commit(struct flow *flow);

/* The report of a run that stalled, in rein's state. Returns its path, or NULL if it cannot be written. */
const char *report_stall(struct flow *flow);

#endif
