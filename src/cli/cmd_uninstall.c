#include "cli/plan_view.h"
#include "setup/install.h"

static int run(struct call *call)
{
	const struct repo *repo = cli_repo(call);
	if (!repo)
		return EXIT_USAGE;
	struct error err;
	struct plan shown = { call->arena, repo }, plan = shown;
	if (!uninstall_plan(&shown, &err))
		return cli_usage_error("%s", err.message);
	if (!shown.steps.len)
		return plan_finish_idle(call, &shown, "Nothing to take out.");

	plan_say(call, "Plan for %s:\n", repo->root);
	plan_show_steps(call, &shown);
	int status;
	if (!plan_confirm(call, &shown, &status))
		return status;
	/* Planned anew, since files may have been edited while the question stood. */
	plan_lock(repo);
	if (!uninstall_plan(&plan, &err))
		return cli_usage_error("%s", err.message);
	return plan_carry_out(call, &plan);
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
