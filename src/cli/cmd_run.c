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

/* What a call has come to. */
struct tally {
	enum verdict verdict;
	struct findings findings;
	VEC(int) statuses; /* of the first checks of the plan, which have run */
};

static void run_one(const struct call *call, const struct repo *repo, const struct check *check,
		    bool announce, struct tally *tally)
{
	struct arena *arena = call->arena;
	if (check->outcome == CHECK_CANNOT_RUN) {
		tally->verdict = ABSTAIN;
		vec_push(arena, &tally->findings,
			 { "run",
			   .message = str_format(arena, "%s cannot run: %s", check->label, check->reason),
			   .fix = check->fix });
		return;
	}
	if (announce)
		fprintf(stderr, "%s: %s\n", check->label, text_line(arena, str_of(check->shell_line), 200));
	const char *line = cli_flag(call, "json") ? str_format(arena, "exec >&2; %s", check->shell_line)
						  : check->shell_line;
	struct proc_spec spec = { .argv = command_argv(arena, line),
				  .dir = repo_path(arena, repo, check->component->path),
				  .env = git_clean_env };
	int status = proc_run_attached(arena, &spec);
	vec_push(arena, &tally->statuses, status);
	if (!status)
		return;
	tally->verdict = status == 126 || status == 127 ? ABSTAIN : REVISE;
	vec_push(arena, &tally->findings,
		 { "run", .message = str_format(arena, "%s ended with status %d", check->label, status) });
}

static int finish(const struct call *call, const struct check_report *plan, const struct tally *tally)
{
	if (cli_flag(call, "json")) {
		json_object *report = cli_json_report(call->arena, tally->verdict, &tally->findings),
			    *commands = json_put_array(report, "commands");
		for (size_t i = 0; i < tally->statuses.len; i++) {
			json_object *item = json_put_object(commands, NULL);
			json_put_string(item, "name", plan->checks.items[i].command->name);
			json_put_string(item, "component", plan->checks.items[i].component->name);
			json_put_int(item, "status", tally->statuses.items[i]);
		}
		cli_print_json(call->arena, report);
	} else if (tally->findings.len) {
		const struct finding *first = tally->findings.items;
		fprintf(stderr, "rein: %s\n", first->message);
		if (first->fix)
			fprintf(stderr, "  %s\n", first->fix);
	}
	return verdict_exit_status(tally->verdict);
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
	struct tally tally = { .verdict = APPROVE };
	if (!report.checks.len)
		tally = (struct tally){ ABSTAIN, report.gaps };
	for (size_t i = 0; i < report.checks.len && tally.verdict == APPROVE; i++)
		run_one(call, repo, &report.checks.items[i], report.checks.len > 1, &tally);
	return finish(call, &report, &tally);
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
			{ "json", NULL, "report as JSON; the command's own output goes to standard error" },
			{ 0 },
		},
};
