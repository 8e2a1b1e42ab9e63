#include <stdio.h>

#include "agents/agent.h"
#include "agents/unattended.h"
#include "cli/confidence_view.h"
#include "cli/flow_view.h"
#include "cli/learn_step.h"
#include "cli/term.h"
#include "flow/report.h"
#include "flow/ship.h"

/* The gate cannot see into an agent's script, and some agents give their scripts a terminal. */
static enum clearance clearance_of(const struct call *call, const struct flow *flow)
{
	if (agent_above() || unattended_is_on())
		return CLEARANCE_AUTOMATIC;
	enum clearance given = cli_flag(call, "yes") ? CLEARANCE_YES : CLEARANCE_AUTOMATIC;
	if (!term_is_interactive() || ship_is_over(flow))
		return given;
	struct confidence confidence = report_confidence(flow);
	if (confidence.needs <= given || confidence.needs == CLEARANCE_NOBODY)
		return given;
	fputs(confidence_text(call->arena, &flow->config, &confidence), stderr);
	return term_confirm("Ship it all the same?", false) ? confidence.needs : given;
}

static int run(struct call *call)
{
	struct flow flow;
	int status = view_open(call, FLOW_WRITE, &flow);
	if (status)
		return status;
	struct outcome outcome = ship_run(&flow, clearance_of(call, &flow));
	flow_close(&flow);
	if (!cli_flag(call, "json") || outcome.misuse) {
		status = view_outcome(call, flow.run.change, &outcome);
		if (!status)
			learn_step_show(&flow, NULL);
		return status;
	}
	json_object *report = view_json(call->arena, flow.run.change, &outcome);
	json_put_string(report, "branch", flow.run.branch);
	json_put_string(report, "pull_request", flow.run.pull_request);
	if (outcome_ok(&outcome))
		learn_step_show(&flow, report);
	term_progress_clear();
	cli_print_json(call->arena, report);
	return verdict_exit_status(outcome.verdict);
}

const struct cli_command command_ship = {
	.name = "ship",
	.run = run,
	.summary = "turn a finished change into a reviewed pull request",
	.operands = "[CHANGE]",
	.details =
		"Brings in the base branch, verifies, archives the change, pushes, and opens a draft pull request.\n"
		"Once CI is green and a fresh review has no blocker, it marks the draft ready. It never merges it.\n"
		"Run it again to go on where it stopped. Without a remote or gh, it stops at the branch.",
	.example = "rein ship add-login --yes",
	.options = (const struct option[]){ { "yes", NULL,
					      "do not ask about a low score, the track or 'ship.auto'" },
					    OPTION_AGENT,
					    OPTION_JSON,
					    { 0 } },
};
