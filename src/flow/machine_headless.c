/* The driver that gives each step to a fresh headless agent. */
#include "base/text.h"
#include "flow/brief.h"
#include "flow/machine_inside.h"

static struct turn delegate(struct flow *flow, const struct step *step)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	const char *role = brief_role(flow, step);
	progress_say(&flow->asker.progress, "step: %s", step_title(flow, step));
	struct question question = { role, brief_write(flow, step, DRIVER_HEADLESS),
				     .key = str_format(arena, "%s %s %lld", run->id, step_name(step->kind),
						       (long long)run->sequence) };
	struct answer answer = ask(&flow->asker, &question);
	struct outcome outcome = { answer.verdict, answer.rule, answer.why, answer.fix };
	if (answer.verdict != APPROVE && answer.verdict != REVISE)
		return machine_end(flow, step, outcome);
	run->agent = answer.agent;
	if (answer.verdict == REVISE)
		return machine_conclude(flow, step, outcome);
	if ((outcome = flow_refresh(flow)).verdict != APPROVE || outcome.misuse)
		return machine_end(flow, step, outcome);
	struct account account = account_read(arena, str_of(answer.text));
	return machine_submit(flow, &account);
}

struct turn machine_implement(struct flow *flow, bool may_frame)
{
	struct arena *arena = flow->arena;
	struct step step = step_of(flow);
	if (!may_frame && step.kind < STEP_PRESENT)
		return (struct turn){ outcome_of(arena, BLOCKED, "approval",
						 str_format(arena,
							    "'%s --frame' has an agent finish the framing; "
							    "'%s' says what it lacks.",
							    step_command(flow, "implement"),
							    step_command(flow, "next")),
						 "%s has no approved framing", flow->run.change),
				      step };
	if (!flow->asker.agent)
		flow->asker.agent = flow->run.agent;
	struct turn turn = machine_next(flow);
	while (turn.for_agent && (may_frame || turn.step.kind > STEP_APPROVAL)) {
		turn = delegate(flow, &turn.step);
		if (turn.outcome.verdict == REVISE && turn.for_agent)
			progress_say(&flow->asker.progress, "%s",
				     text_first_line(arena, turn.outcome.message, 160));
	}
	if (turn.for_agent) {
		turn.outcome = machine_judge_framing(flow, &turn.step, &(struct account){ 0 });
		turn.outcome.verdict = BLOCKED;
	}
	turn.for_agent = false;
	return turn;
}
