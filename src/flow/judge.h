/* Code's judgement of the work in a run's worktree. Each of these changes the run, and leaves saving it. */
#ifndef REIN_FLOW_JUDGE_H
#define REIN_FLOW_JUDGE_H

#include "flow/account.h"
#include "flow/step.h"

/* Judges a task, a mend or a fix, and commits it if it passes. REVISE is a failed attempt. */
struct outcome judge_work(struct flow *flow, const struct step *step, const struct account *account);

/* Runs the `ci` stage and every acceptance command on the head. Red is no failed attempt: it sets `red`. */
struct outcome judge_head(struct flow *flow);

/* Moves `base` up to what a merge or a rebase has brought from the base branch: that is not the change's. */
void judge_follow_base(struct flow *flow);

/*
 * Looks at what others did in the worktree while no step was handed out. A person's commits become the
 * run's head, to be judged with the rest. Uncommitted files are BLOCKED, since rein would commit them.
 */
struct outcome judge_interval(struct flow *flow);

#endif
