#include "cli/turn_view.h"

static int run(struct call *call)
{
	return turn_take(call, NULL);
}

const struct cli_command command_next = {
	.name = "next",
	.run = run,
	.summary = "print a change's next step, with its context",
	.operands = "[CHANGE]",
	.details =
		"Takes the steps that are rein's own, such as the worktree, the checks and the review, and\n"
		"prints the first that is an agent's or a person's. 'rein submit' hands that step in.\n"
		"Exits 4 while the framing waits for approval, and 5 if the run has stalled.",
	.example = "rein next free-shipping",
	.options = (const struct option[]){ OPTION_AGENT, OPTION_JSON, { 0 } },
};
