#include <strings.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/agent_option.h"
#include "cli/plan_view.h"
#include "cli/term.h"
#include "cli/tryout_view.h"
#include "setup/detect.h"
#include "setup/install.h"
#include "setup/manifest.h"
#include "setup/pre_commit.h"
#include "setup/workflow.h"

#define MAX_TIMEOUT 86400
#define MOST_COMPONENTS_SHOWN 8
#define MOST_NOTES_SHOWN 10

struct init {
	struct call *call;
	const struct repo *repo;
	struct detection project;
	struct install_request request;
	struct tryout tryout;
};

static int read_options(struct init *init)
{
	const struct call *call = init->call;
	const char *ci = cli_value(call, "ci"), *timeout = cli_value(call, "timeout");
	struct strings services = strings_of(call->arena, install_ci_names);
	vec_each(service, &services)
		if (ci && strcasecmp(ci, *service) == 0)
			init->request.ci = *service;
	if (ci && !init->request.ci)
		return cli_unknown(call->arena, "CI service", ci, &services);

	long *seconds = &init->tryout.limit;
	if (timeout && (!str_to_long(str_of(timeout), seconds) || *seconds < 1 || *seconds > MAX_TIMEOUT))
		return cli_usage_error("--timeout takes seconds from 1 to %d, not '%s'", MAX_TIMEOUT,
				       timeout);
	if (cli_flag(call, "pre-commit") && cli_flag(call, "no-pre-commit"))
		return cli_usage_error("give --pre-commit or --no-pre-commit, not both");
	if (cli_flag(call, "no-run") && (cli_flag(call, "setup") || cli_flag(call, "retry")))
		return cli_usage_error("--no-run cannot be combined with --setup or --retry");
	init->request.pre_commit = cli_flag(call, "pre-commit");
	init->request.workflow = cli_flag(call, "workflow");
	init->request.owner = cli_value(call, "owner");
	if (init->request.owner && !workflow_is_owner(call->arena, init->request.owner))
		return cli_usage_error("--owner takes @user, @org/team or an e-mail address");
	if (!cli_flag(call, "agent"))
		init->request.agents = install_find_agents(call->arena, init->repo);
	return agent_option_read(call, &init->request.agents);
}

static int find_config(struct init *init)
{
	const struct call *call = init->call;
	const char *existing = init->repo->config_file;
	init->request.config = &init->project.config;
	init->request.write_config = !existing || cli_flag(call, "retry");
	if (!init->request.write_config)
		return cli_config(call, init->repo, &init->project.config) ? 0 : EXIT_USAGE;
	if (existing && !install_owns_config(call->arena, init->repo))
		return cli_usage_error(
			"--retry would lose what a person wrote in %s; 'rein doctor' tries its "
			"commands and changes nothing",
			existing);
	struct error err;
	return detect_project(call->arena, init->repo, &init->project, &err)
		       ? 0
		       : cli_usage_error("%s", err.message);
}

static void show_component(const struct call *call, const struct component *component)
{
	struct arena *arena = call->arena;
	plan_say(call, "Found %s (%s) in %s:\n", text_line(arena, str_of(component->name), 200),
		 component->stack ? component->stack : "no known stack",
		 same(component->path, ".") ? "the root" : text_line(arena, str_of(component->path), 200));
	vec_each(command, &component->commands)
		plan_say(call, "  %-12s %s\n", command->name, text_line(arena, str_of(command->run), 200));
}

static void show_project(const struct init *init)
{
	const struct call *call = init->call;
	const struct detection *project = &init->project;
	size_t count = project->config.components.len, notes = project->notes.len;
	size_t shown = count > MOST_COMPONENTS_SHOWN ? 1 : count;
	for (size_t i = 0; i < shown; i++)
		show_component(call, &project->config.components.items[i]);
	if (shown < count)
		plan_say(call, "Found %zu more components; 'rein detect' shows their commands.\n",
			 count - shown);
	for (size_t i = 0; i < notes && i < MOST_NOTES_SHOWN; i++)
		plan_say(call, "note: %s\n", text_line(call->arena, str_of(project->notes.items[i]), 1000));
	if (notes > MOST_NOTES_SHOWN)
		plan_say(call, "note: 'rein detect' shows %zu more\n", notes - MOST_NOTES_SHOWN);
	plan_say(call, "\n");
}

static bool will_try(const struct init *init)
{
	return init->request.write_config && init->project.config.components.len &&
	       !cli_flag(init->call, "no-run");
}

static bool make_plan(const struct init *init, struct plan *plan, struct error *err)
{
	const struct call *call = init->call;
	*plan = (struct plan){ call->arena, init->repo };
	if (!install_plan(plan, &init->request, err))
		return false;
	if (!init->request.agents.len && !cli_flag(call, "agent"))
		plan_note(plan, "No agent was found, so none is wired; name one with --agent.");
	if (init->request.agents.len && !path_find_program(call->arena, "rein"))
		plan_note(plan, "rein is not on PATH, and the hooks do nothing until it is.");
	return true;
}

/* Made once, with the harness. Where a hook manager is in charge, the offer is the line to add to it. */
static void offer_pre_commit(struct init *init)
{
	const struct call *call = init->call;
	bool installed = file_exists(repo_path(call->arena, init->repo, MANIFEST_FILE));
	if (init->request.pre_commit || installed || cli_flag(call, "no-pre-commit"))
		return;
	if (!pre_commit_is_free(call->arena, init->repo))
		init->request.pre_commit = true;
	else if (plan_may_ask(call))
		init->request.pre_commit =
			term_confirm("Also run the fast checks before each git commit?", true);
	else
		plan_say(call,
			 "'rein init --pre-commit' would also run the fast checks before each git commit.\n");
}

static int carry_out(struct init *init)
{
	struct call *call = init->call;
	offer_pre_commit(init);
	if (will_try(init))
		tryout_conduct(call, init->repo, &init->project.config, &init->tryout);

	/* Planned anew: the tryout has changed the config, and files may have been edited meanwhile. */
	plan_lock(init->repo);
	struct plan plan;
	struct error err;
	if (!make_plan(init, &plan, &err))
		return cli_usage_error("%s", err.message);
	if (!plan_apply(&plan, &err))
		return plan_fail(call, &err);
	tryout_recheck(call->arena, init->repo, &init->project.config, &init->tryout, &plan.left);
	term_progress_clear();
	plan_say(call, "\n");
	plan_show_remarks(call, &plan);
	tryout_advise(call, &init->tryout);
	plan_say(call, "Done%s. Commit these files; 'rein doctor' tests the whole setup.\n",
		 plan.left.len ? ", but for what is named above" : "");
	json_object *report = plan_report(&plan, true);
	tryout_to_json(report, &init->tryout);
	return plan_finish(call, &plan, report);
}

static int run(struct call *call)
{
	struct init init = { .call = call, .repo = cli_repo(call), .tryout.limit = TRYOUT_DEFAULT_LIMIT };
	if (!init.repo || read_options(&init) || find_config(&init))
		return EXIT_USAGE;
	struct plan plan;
	struct error err;
	if (!make_plan(&init, &plan, &err))
		return cli_usage_error("%s", err.message);
	if (!plan.steps.len && !will_try(&init))
		return plan_finish_idle(call, &plan, "Nothing to change.");

	if (init.request.write_config)
		show_project(&init);
	plan_say(call, "Plan for %s:\n", init.repo->root);
	if (will_try(&init))
		plan_say(call, "  run     each check of the stop stage once%s\n",
			 cli_flag(call, "setup") ? ", after the setup commands" : "");
	if (!init.request.write_config)
		plan_say(call, "  keep    %s\n", init.repo->config_file);
	plan_show_steps(call, &plan);
	plan_say(call, "\n");
	int status;
	return plan_confirm(call, &plan, &status) ? carry_out(&init) : status;
}

static const struct option options[] = {
	{ "agent", "LIST", "the agents to wire, with commas between them, or none; by default those found",
	  CHOICE_AGENTS " none" },
	{ "workflow", NULL,
	  "also install the skills, agents and rules, an allow-list, CODEOWNERS and Dependabot" },
	{ "owner", "OWNER", "who owns the harness in CODEOWNERS; by default git's user.email" },
	{ "ci", "SERVICE", "write a CI job, for github or gitlab", "github gitlab" },
	{ "pre-commit", NULL, "run the fast checks before each git commit" },
	{ "no-pre-commit", NULL, "do not offer that hook" },
	{ "setup", NULL, "run the setup commands before trying the checks" },
	{ "timeout", "SECONDS", "a check that takes longer moves to the ci stage; 120 by default" },
	{ "no-run", NULL, "write the config without trying its commands" },
	{ "retry", NULL, "detect and try again, and rewrite the config if nobody has edited it" },
	OPTION_DRY_RUN,
	OPTION_YES,
	OPTION_JSON,
	{ 0 },
};

const struct cli_command command_init = {
	.name = "init",
	.run = run,
	.summary = "harness this repository: config, map and hooks",
	.details =
		"Finds the project's commands and tries them, writes .harness/config.yaml and a map in AGENTS.md,\n"
		"and wires the agents. Your own settings and lines stay, and a second run changes nothing.",
	.example = "rein init --agent claude,codex --ci github",
	.options = options,
};
