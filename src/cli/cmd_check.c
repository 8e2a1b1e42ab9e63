#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "check/report.h"
#include "cli/cli.h"
#include "cli/term.h"
#include "insight/gc.h"

static const char *const formats[] = { "text", "json", "sarif", "junit", NULL };

static void show_progress(const struct check_report *report, void *started)
{
	struct arena scratch = { 0 };
	struct strings running = { 0 };
	size_t done = 0;
	vec_each(check, &report->checks) {
		if (check->outcome == CHECK_RUNNING)
			strings_add(&scratch, &running, check->label);
		else
			done += check->outcome != CHECK_WAITING;
	}
	term_progress(str_format(&scratch, "[%zu/%zu] %s  %s", done, report->checks.len,
				 clock_duration(&scratch, clock_ms() - *(int64_t *)started),
				 strings_join(&scratch, &running, ", ")));
	arena_free(&scratch);
}

static bool read_stage(const struct call *call, enum stage *stage)
{
	const char *name = cli_value(call, "stage");
	bool fast = cli_flag(call, "fast");
	*stage = fast ? STAGE_COMMIT : STAGE_STOP;
	struct strings valid = strings_of(call->arena, stage_names);
	if (name && !stage_parse(name, stage))
		cli_unknown(call->arena, "stage", name, &valid);
	else if (fast && *stage != STAGE_COMMIT)
		cli_usage_error("--fast is --stage commit; give one of the two");
	else
		return true;
	return false;
}

static const char *read_format(const struct call *call)
{
	const char *format = cli_value(call, "format");
	bool json = cli_flag(call, "json");
	struct strings valid = strings_of(call->arena, formats);
	if (format && !strings_have(&valid, format))
		cli_unknown(call->arena, "format", format, &valid);
	else if (format && json && !same(format, "json"))
		cli_usage_error("--json is --format json; give one of the two");
	else
		return format ? format : json ? "json" : "text";
	return NULL;
}

static void print_report(const struct call *call, const struct config *config,
			 const struct check_report *report, const char *format)
{
	struct arena *arena = call->arena;
	if (!same(format, "text")) {
		fputs(same(format, "json")    ? report_json(arena, config, report)
		      : same(format, "sarif") ? report_sarif(arena, config, report)
					      : report_junit(arena, report),
		      stdout);
		return;
	}
	const char *verdict = verdict_name(report->verdict);
	const char *text =
		report_text(arena, report, cli_flag(call, "verbose") ? REPORT_VERBOSE : REPORT_BOUNDED);
	printf("%s%s", term_paint(arena, report->verdict, verdict), text + strlen(verdict));
	if (same(getenv("GITHUB_ACTIONS"), "true"))
		fputs(report_github(arena, report), stdout);
}

static int run(struct call *call)
{
	int64_t started = clock_ms();
	struct check_request request = { .names = call->operands,
					 .no_cache = cli_flag(call, "no-cache"),
					 .upkeep = &(const struct sensor){ GC_NAME, gc_sense },
					 .progress = show_progress,
					 .context = &started };
	const char *format = read_format(call);
	const struct repo *repo =
		format && read_stage(call, &request.stage) ? cli_harnessed_repo(call) : NULL;
	struct config config;
	if (!repo || !cli_config(call, repo, &config) ||
	    !cli_components(call, &config, &request.components) || !cli_files(call, repo, &request.files))
		return EXIT_USAGE;
	if (strings_have(&request.names, "setup"))
		return cli_usage_error("setup is not a check; use 'rein run setup'");

	struct check_report *report = check_run(call->arena, repo, &config, &request);
	term_progress_clear();
	struct journal_entry entry = report_journal_entry(call->arena, &config, report, "check");
	journal_append(call->arena, repo, &entry, NULL);
	print_report(call, &config, report, format);
	return verdict_exit_status(report->verdict);
}

const struct cli_command command_check = {
	.name = "check",
	.run = run,
	.summary = "run the project's checks and give a verdict",
	.operands = "[NAME...]",
	.details = "Runs the commands of a stage in parallel, or only those named. Passes are cached.\n"
		   "The name 'tamper' lists what this branch did to tests and checks, as the ci stage does.\n"
		   "Exits 0 on APPROVE, 1 on REVISE, and 3 on ABSTAIN: a tool is missing, or no test ran.",
	.example = "rein check lint test --component web",
	.options =
		(const struct option[]){
			{ "stage", "STAGE", "edit, commit, stop (the default), ci or scheduled",
			  "edit commit stop ci scheduled" },
			{ "fast", NULL, "the same as --stage commit" },
			{ "component", "NAME", "only this component; may be repeated" },
			{ "file", "PATH", "only what this file touches; may be repeated" },
			{ "no-cache", NULL, "run even what has passed on this tree" },
			{ "verbose", NULL, "show every check with all its output" },
			{ "format", "FORMAT", "text, json, sarif or junit", "text json sarif junit" },
			OPTION_JSON,
			{ 0 },
		},
};
