#include "base/path.h"
#include "base/text.h"
#include "cli/flow_view.h"
#include "flow/steps.h"

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	struct flow flow;
	int status = view_open(call, FLOW_WRITE, &flow);
	if (status)
		return status;
	const char *path = cli_value(call, "path");
	struct worktree_request request = { path ? path_join(arena, cli_current_dir(arena), path) : NULL,
					    cli_value(call, "branch"), cli_flag(call, "allow-dirty") };
	struct outcome outcome = worktree_make(&flow, &request);
	flow_close(&flow);
	if (!outcome_ok(&outcome))
		return view_outcome(call, flow.run.change, &outcome);
	if (!cli_flag(call, "json")) {
		const char *change = text_shell_quote(arena, flow.run.change);
		outcome.fix = str_format(
			arena, "Go on with 'rein implement %s', or in a session there with 'rein next %s'.",
			change, change);
		return view_outcome(call, flow.run.change, &outcome);
	}
	json_object *report = view_json(arena, flow.run.change, &outcome);
	json_put_string(report, "worktree", flow.run.worktree);
	json_put_string(report, "branch", flow.run.branch);
	json_put_string(report, "base", flow.run.base);
	cli_print_json(arena, report);
	return 0;
}

const struct cli_command command_worktree = {
	.name = "worktree",
	.run = run,
	.summary = "give an approved change its own branch and folder",
	.operands = "[CHANGE]",
	.details =
		"Moves the change's uncommitted framing to a new worktree beside the project, and commits it\n"
		"there. If it is cut short, run it again.",
	.example = "rein worktree add-login --branch feature/login",
	.options =
		(const struct option[]){ { "path", "DIR", "where it goes; by default ../PROJECT-CHANGE" },
					 { "branch", "NAME", "its branch; by default the change's name" },
					 { "allow-dirty", NULL, "leave other uncommitted work where it is" },
					 OPTION_JSON,
					 { 0 } },
};
