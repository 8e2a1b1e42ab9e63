#include "cli/plan_view.h"
#include "setup/install.h"

static int run(struct call *call)
{
	const struct repo *repo = cli_harnessed_repo(call);
	struct config config;
	if (!repo || !cli_config(call, repo, &config))
		return EXIT_USAGE;
	struct error err;
	struct plan shown = { call->arena, repo }, plan = shown;
	if (!update_plan(&shown, &config, &err))
		return cli_usage_error("%s", err.message);
	if (!shown.steps.len)
		return plan_finish_idle(call, &shown, "Nothing to update.");

	plan_say(call, "Plan for %s:\n", repo->root);
	plan_show_steps(call, &shown);
	int status;
	if (!plan_confirm(call, &shown, &status))
		return status;
	plan_lock(repo);
	if (!update_plan(&plan, &config, &err))
		return cli_usage_error("%s", err.message);
	return plan_carry_out(call, &plan);
}

const struct cli_command command_update = {
	.name = "update",
	.run = run,
	.summary = "bring what init installed up to this version of rein",
	.details =
		"Merges this rein's skills, agents, rules, map, hooks and CI job with your edits to them. Where you\n"
		"and rein changed the same lines, both are kept for you to choose. The config is never touched.",
	.example = "rein update --dry-run",
	.options = (const struct option[]){ OPTION_DRY_RUN, OPTION_YES, OPTION_JSON, { 0 } },
};
