#include "cli/turn_view.h"

#include <stdio.h>

#include "agents/agent.h"
#include "base/text.h"
#include "cli/learn_step.h"
#include "cli/term.h"
#include "flow/brief.h"
#include "flow/handover.h"

int turn_print(const struct call *call, const struct flow *flow, const struct turn *turn)
{
	struct arena *arena = call->arena;
	enum verdict verdict = turn->outcome.verdict;
	if (turn->outcome.misuse)
		return view_outcome(call, flow->run.change, &turn->outcome);
	bool is_finished = turn->step.kind >= STEP_SHIP && verdict != REVISE && verdict != STALL;
	term_progress_clear();
	if (!cli_flag(call, "json")) {
		printf("%s: %s", term_paint(arena, verdict, verdict_name(verdict)), machine_tell(flow, turn));
		if (is_finished)
			learn_step_show(flow, NULL);
		return verdict_exit_status(verdict);
	}
	json_object *report = view_json(arena, flow->run.change, &turn->outcome);
	json_put_string(report, "step", step_name(turn->step.kind));
	json_put_string(report, "task", turn->step.item ? turn->step.item->title : NULL);
	json_put_string(report, "worktree", flow->repo->root);
	json_put_string(report, "branch", flow->run.branch);
	json_put_string(report, "pull_request", flow->run.pull_request);
	json_put_string(report, "prompt",
			turn->for_agent ? brief_write(flow, &turn->step, DRIVER_SESSION) : NULL);
	if (is_finished)
		learn_step_show(flow, report);
	cli_print_json(arena, report);
	return verdict_exit_status(verdict);
}

static int hand_over(const struct call *call, const char *change, const char *statements)
{
	struct arena *arena = call->arena;
	struct outcome outcome = outcome_of(
		arena, ABSTAIN, FLOW_READ_ONLY_RULE,
		str_format(
			arena,
			"End your turn now: rein's stop hook then does this, and gives you the next step.\n%s",
			handover_line(arena, change, statements)),
		"rein cannot write its state from here");
	return view_outcome(call, change, &outcome);
}

int turn_take(struct call *call, const char *statements)
{
	const char *change;
	struct flow flow;
	struct outcome outcome;
	if (!view_try_open(call, FLOW_WRITE, &flow, &change, &outcome))
		return EXIT_USAGE;
	if (same(outcome.rule, FLOW_READ_ONLY_RULE))
		return hand_over(call, change, statements);
	if (outcome_ok(&outcome) && !agent_above())
		outcome = machine_resume(&flow);
	if (!outcome_ok(&outcome))
		return view_outcome(call, change, &outcome);

	struct account account = account_read(call->arena, str_of(statements));
	struct turn turn = statements ? machine_submit(&flow, &account) : machine_next(&flow);
	return turn_print(call, &flow, &turn);
}
