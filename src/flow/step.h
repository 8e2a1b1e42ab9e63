/* Where a change stands. The step follows from the run's record and the framing, and is stored nowhere. */
#ifndef REIN_FLOW_STEP_H
#define REIN_FLOW_STEP_H

#include "flow/flow.h"
#include "records/confidence.h"

/* In the order in which a change meets them. */
enum step_kind {
	STEP_FRAME,
	STEP_CHALLENGE,
	STEP_REFRAME,
	STEP_PRESENT,
	STEP_APPROVAL,
	STEP_WORKTREE,
	STEP_SETUP,
	STEP_PROVE,
	STEP_SCRIPT,
	STEP_TASK,
	STEP_VERIFY,
	STEP_MEND,
	STEP_REVIEW,
	STEP_FIX,
	STEP_REPORT,
	STEP_SHIP,
	STEP_DONE,
};

struct step {
	enum step_kind kind;
	const struct work_item *item; /* of a task or a script */
	struct findings flaws; /* that keep a framing from the gate */
};

struct step step_of(const struct flow *flow);

const char *step_name(enum step_kind kind);
enum actor step_actor(enum step_kind kind);

/* One line, such as "task 2 of 5: Add the form". */
const char *step_title(const struct flow *flow, const struct step *step);

/* `rein VERB CHANGE`, ready to paste. */
const char *step_command(const struct flow *flow, const char *verb);

/* The same for `rein ship`, with --yes if the change takes that. */
const char *step_ship_command(const struct flow *flow, const struct confidence *confidence);

/* What is wrong with the framing's files. It runs nothing. */
struct findings step_flaws(const struct flow *flow);

/* Whether a fix round is to deal with this finding. */
bool step_must_fix(const struct run *run, const struct remark *remark);

/* At STEP_SHIP: whether a round of fixes comes first. */
bool step_is_for_fixes(const struct flow *flow, const struct confidence *confidence);

/* Whether another round of review may follow. */
bool step_has_rounds_left(const struct flow *flow);

#endif
