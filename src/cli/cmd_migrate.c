#include "cli/plan_view.h"
#include "setup/migrate.h"

/* The config is judged as it will be, so that a missing key which it must have can be added. */
static bool make_plan(const struct call *call, struct plan *plan)
{
	const char *file = plan->repo->config_file;
	struct target target;
	struct error err;
	if (!plan_read(call->arena, plan->repo, file, &target, &err)) {
		cli_usage_error("%s: %s", file, err.message);
		return false;
	}
	struct migration migration = migrate_config(call->arena, file, target.text);
	struct config config;
	struct findings errors = { 0 };
	if (!config_parse(call->arena, file, migration.text, &config, &errors) &&
	    !cli_config(call, plan->repo, &config))
		return false;
	plan->left = migration.left;
	if (!errors.len && target.exists) {
		plan_write(plan, &target, migration.text, "add keys, with the values that apply already");
		plan->additions = migration.added;
	}
	return true;
}

static int run(struct call *call)
{
	const struct repo *repo = cli_harnessed_repo(call);
	return repo ? plan_conduct(call, repo, make_plan, "Nothing to add.") : EXIT_USAGE;
}

const struct cli_command command_migrate = {
	.name = "migrate",
	.run = run,
	.summary = "add the keys that the config lacks",
	.details =
		"Writes out each missing key with the value that applies already, so no verdict changes. Your\n"
		"values, comments and layout stay. It also takes the config.json of the hx template.",
	.example = "rein migrate --dry-run",
	.options = (const struct option[]){ OPTION_DRY_RUN, OPTION_YES, OPTION_JSON, { 0 } },
};
