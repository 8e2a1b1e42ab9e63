/* What the files of the state machine share. */
#ifndef REIN_FLOW_MACHINE_INSIDE_H
#define REIN_FLOW_MACHINE_INSIDE_H

#include "flow/machine.h"

struct outcome step_save(struct flow *flow, const struct step *step, const char *message);

/* Records a judged attempt. The third failure stalls the run. */
struct outcome step_settle(struct flow *flow, const struct step *step, struct outcome outcome);

/* Records a STALL and writes its report. A halt needs neither: it holds until a person lifts it. */
struct turn machine_end(struct flow *flow, const struct step *step, struct outcome outcome);

/* Settles an attempt, and goes on if it passed. */
struct turn machine_conclude(struct flow *flow, const struct step *step, struct outcome outcome);

/* Of a step that is code's. At STEP_SHIP, it opens a round of fixes. */
struct outcome machine_take_step(struct flow *flow, const struct step *step);

struct outcome machine_judge_framing(struct flow *flow, const struct step *step,
				     const struct account *account);

#endif
