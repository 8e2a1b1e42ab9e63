#include "cli/plan_view.h"
#include "setup/migrate.h"

/* The config is judged as it will be, so that a missing key which it must have can be added. */
static bool make_plan(const struct call *call, struct plan *plan, struct strings *added)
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
		*added = migration.added;
	}
	return true;
}

static int run(struct call *call)
{
	const struct repo *repo = cli_harnessed_repo(call);
	struct plan shown = { call->arena, repo }, plan = shown;
	struct strings added = { 0 };
	if (!repo || !make_plan(call, &shown, &added))
		return EXIT_USAGE;
	if (!shown.steps.len)
		return plan_finish_idle(call, &shown, "Nothing to add.");

	plan_say(call, "Plan for %s:\n", repo->root);
	plan_show_steps(call, &shown);
	vec_each(line, &added)
		plan_say(call, "          + %s\n", *line);
	int status;
	if (!plan_confirm(call, &shown, &status))
		return status;
	plan_lock(repo);
	return make_plan(call, &plan, &added) ? plan_carry_out(call, &plan) : EXIT_USAGE;
}

const struct cli_command command_migrate = {
	.name = "migrate",
	.run = run,
	.summary = "add the keys that the config lacks",
	.details =
		"Writes each out with the value that applies already, so no verdict changes. Your values,\n"
		"comments and layout stay. It also takes the config.json of the hx template.",
	.example = "rein migrate --dry-run",
	.options = (const struct option[]){ OPTION_DRY_RUN, OPTION_YES, OPTION_JSON, { 0 } },
};
