#include <stdio.h>

#include "base/text.h"
#include "check/plan.h"
#include "cli/cli.h"
#include "core/git.h"
#include "core/snapshot.h"

static bool defines(const struct config *config, const char *name)
{
	vec_each(component, &config->components)
		if (component_command(component, name))
			return true;
	return false;
}

static struct check_report plan(const struct call *call, const struct repo *repo, const struct config *config,
				struct check_request request, const char *name)
{
	struct check_report report = { 0 };
	request.names = strings_of(call->arena, WORDS(name));
	struct snapshot *snapshot =
		plan_needs_changes(config, &request) ? snapshot_take(call->arena, repo->root, NULL) : NULL;
	struct strings changed =
		snapshot ? snapshot_paths(call->arena, &snapshot->dirty) : (struct strings){ 0 };
	plan_checks(call->arena, repo, config, &request, &changed, &report);
	return report;
}

static int run_one(struct arena *arena, const struct repo *repo, const struct check *check, bool announce)
{
	if (check->outcome == CHECK_CANNOT_RUN) {
		fprintf(stderr, "rein: %s cannot run: %s\n  %s\n", check->label, check->reason, check->fix);
		return verdict_exit_status(ABSTAIN);
	}
	if (announce)
		fprintf(stderr, "%s: %s\n", check->label, text_line(arena, str_of(check->shell_line), 200));
	struct proc_spec spec = { .argv = command_argv(arena, check->shell_line),
				  .dir = repo_path(arena, repo, check->component->path),
				  .env = git_clean_env };
	int status = proc_run_attached(arena, &spec);
	if (status)
		fprintf(stderr, "rein: %s ended with status %d\n", check->label, status);
	return verdict_exit_status(!status ? APPROVE : status == 126 || status == 127 ? ABSTAIN : REVISE);
}

static int run(struct call *call)
{
	if (call->operands.len != 1)
		return cli_usage_error("name one command of the config, as in 'rein run test'");
	const struct repo *repo = cli_harnessed_repo(call);
	struct config config;
	struct check_request request = { .stage = STAGE_STOP, .commands_only = true };
	if (!repo || !cli_config(call, repo, &config) ||
	    !cli_components(call, &config, &request.components) || !cli_files(call, repo, &request.files))
		return EXIT_USAGE;
	bool file_only = cli_flag(call, "file-only");
	if (file_only && !request.files.len)
		return cli_usage_error("--file-only needs --file");

	const char *name = call->operands.items[0];
	const char *for_files =
		str_ends(str_of(name), "-file") ? name : str_format(call->arena, "%s-file", name);
	struct check_report report = plan(call, repo, &config, request, request.files.len ? for_files : name);
	if (request.files.len && !report.checks.len && !file_only && defines(&config, name))
		report = plan(call, repo, &config, request, name);
	if (!report.checks.len) {
		struct buf text = { .arena = call->arena };
		findings_format(&text, &report.gaps, 1);
		fputs(buf_cstr(&text), stderr);
		return verdict_exit_status(ABSTAIN);
	}
	int status = 0;
	for (size_t i = 0; i < report.checks.len && !status; i++)
		status = run_one(call->arena, repo, &report.checks.items[i], report.checks.len > 1);
	return status;
}

const struct cli_command command_run = {
	.name = "run",
	.run = run,
	.summary = "run one of the config's commands",
	.operands = "COMMAND",
	.details =
		"Runs COMMAND on your terminal, in each component that has it, until one fails. There is no\n"
		"timeout and no cache. Exits 0 on success, 1 on failure, and 3 if it is not defined or not installed.",
	.example = "rein run lint --file src/app.ts",
	.options =
		(const struct option[]){
			{ "component", "NAME", "only this component; may be repeated" },
			{ "file", "PATH",
			  "run COMMAND-file on this file if there is one, else COMMAND in its component" },
			{ "file-only", NULL, "with --file: never fall back to COMMAND" },
			{ 0 },
		},
};
