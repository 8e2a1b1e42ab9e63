#include "cli/plan_view.h"
#include "setup/install.h"

static bool make_plan(const struct call *call, struct plan *plan)
{
	struct config config;
	struct error err;
	if (!cli_config(call, plan->repo, &config))
		return false;
	if (update_plan(plan, &config, &err))
		return true;
	cli_usage_error("%s", err.message);
	return false;
}

static int run(struct call *call)
{
	const struct repo *repo = cli_harnessed_repo(call);
	return repo ? plan_conduct(call, repo, make_plan, "Nothing to update.") : EXIT_USAGE;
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
