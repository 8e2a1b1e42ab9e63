#include "cli/plan_view.h"
#include "records/harnessed.h"
#include "setup/install.h"

static bool make_plan(const struct call *call, struct plan *plan)
{
	(void)call;
	struct error err;
	if (uninstall_plan(plan, &err))
		return true;
	cli_usage_error("%s", err.message);
	return false;
}

static int run(struct call *call)
{
	const struct repo *repo = cli_repo(call);
	if (!repo)
		return EXIT_USAGE;
	int status = plan_conduct(call, repo, make_plan, "Nothing to take out.");
	bool is_done = status == verdict_exit_status(APPROVE) || status == verdict_exit_status(REVISE);
	if (is_done && !cli_flag(call, "dry-run"))
		harnessed_unmark(call->arena, repo);
	return status;
}

const struct cli_command command_uninstall = {
	.name = "uninstall",
	.run = run,
	.summary = "take out what init put in",
	.details =
		"Removes rein's hooks, its marked blocks and the files that it wrote. Whatever a person has\n"
		"edited since stays, and so does the journal.",
	.example = "rein uninstall --dry-run",
	.options = (const struct option[]){ OPTION_DRY_RUN, OPTION_YES, OPTION_JSON, { 0 } },
};
