#include <stdio.h>

#include "base/text.h"
#include "check/results.h"
#include "cli/cli.h"
#include "cli/term.h"
#include "core/git.h"
#include "sensors/baseline.h"
#include "sensors/trace.h"
#include "spec/spec.h"

static void add_scenario(json_object *list, const struct trace_scenario *scenario)
{
	json_object *item = json_put_object(list, NULL);
	json_put_string(item, "id", scenario->id);
	json_put_string(item, "title", scenario->title);
	json_put_string(item, "file", scenario->file);
	json_put_int(item, "line", scenario->line);
	json_put_string(item, "change", scenario->change ? scenario->change->name : NULL);
	json_put_bool(item, "leaving", scenario->leaving);
	json_put_string(item, "status", trace_proof_name(scenario->best.proof));
	json_object *tests = json_put_array(item, "tests");
	vec_each(tag, &scenario->tags) {
		json_object *test = json_put_object(tests, NULL);
		json_put_string(test, "file", tag->file);
		json_put_int(test, "line", tag->line);
		json_put_string(test, "status", trace_proof_name(tag->proof));
	}
}

static void print_json(struct arena *arena, enum verdict verdict, const struct trace *trace, bool has_reports)
{
	json_object *report = cli_json_report(arena, verdict, &trace->result.findings),
		    *warnings = json_new(arena);
	findings_to_json(warnings, &trace->result.warnings);
	json_object_object_add(report, "warnings", json_object_get(json_get(warnings, "findings")));
	json_put_string(report, "gap", trace->result.gap);
	json_put_int(report, "total", (int64_t)trace->total);
	json_put_int(report, "covered", (int64_t)trace->covered);
	json_put_bool(report, "junit", has_reports);
	json_object *list = json_put_array(report, "scenarios");
	vec_each(scenario, &trace->scenarios)
		add_scenario(list, scenario);
	cli_print_json(arena, report);
}

static const char *evidence_of(struct arena *arena, const struct trace *trace, bool has_reports)
{
	if (!has_reports)
		return "tags alone: there is no current JUnit report";
	size_t tagged = 0;
	vec_each(scenario, &trace->scenarios)
		tagged += !scenario->change && !scenario->leaving && scenario->best.proof == PROOF_TAGGED;
	return tagged ? str_format(arena, "JUnit reports, and %zu by tags alone", tagged) : "JUnit reports";
}

static void print_text(struct arena *arena, enum verdict verdict, const struct trace *trace,
		       const struct sensor_input *input)
{
	struct buf out = { .arena = arena };
	buf_printf(&out, "%s: ", term_paint(arena, verdict, verdict_name(verdict)));
	if (trace->result.applies)
		buf_printf(&out, "%zu of %s covered (%d%%, minimum %g%%), by %s\n", trace->covered,
			   text_count(arena, trace->total, "scenario"), (int)trace_coverage(trace),
			   input->config->trace.min_coverage, evidence_of(arena, trace, input->tests));
	if (trace->result.gap)
		buf_printf(&out, "%s\n", trace->result.gap);
	findings_format(&out, &trace->result.findings, SIZE_MAX);
	vec_each(warning, &trace->result.warnings) {
		buf_puts(&out, "warning: ");
		finding_format(&out, warning);
	}
	fputs(buf_cstr(&out), stdout);
}

/* What the baseline holds fails `rein check` no more, so it is only a warning here. */
static void excuse(struct arena *arena, struct baseline *baseline, struct sensor_result *result)
{
	struct findings all = result->findings;
	result->findings = (struct findings){ 0 };
	vec_each(finding, &all) {
		bool is_old = baseline_claim(arena, baseline, "trace", finding);
		vec_push(arena, is_old ? &result->warnings : &result->findings, *finding);
	}
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	const struct repo *repo = cli_harnessed_repo(call);
	struct config config;
	if (!repo || !cli_config(call, repo, &config))
		return EXIT_USAGE;
	struct strings files = { 0 };
	struct baseline baseline = { 0 };
	struct error err;
	if (!git_files(arena, repo->root, &files, &err) || !baseline_load(arena, repo, &baseline, &err))
		return cli_usage_error("%s", err.message);

	struct strings test_files = trace_test_files(arena, &config, &files);
	struct test_results tests = results_recorded(arena, repo, &config, &test_files);
	struct sensor_input input = { repo, &config, &files, .tests = tests.commands.len ? &tests : NULL };
	struct trace trace = trace_run(arena, &input);
	excuse(arena, &baseline, &trace.result);
	if (!trace.result.applies)
		trace.result.gap = "there is no scenario under " SPEC_DIR "/";
	enum verdict verdict = trace.result.findings.len ? REVISE : trace.result.gap ? ABSTAIN : APPROVE;
	if (cli_flag(call, "json"))
		print_json(arena, verdict, &trace, input.tests);
	else
		print_text(arena, verdict, &trace, &input);
	return verdict_exit_status(verdict);
}

const struct cli_command command_trace = {
	.name = "trace",
	.run = run,
	.summary = "show which scenarios of the specs have a test",
	.details =
		"A test covers a scenario with '@scenario CAPABILITY/SLUG' in its name or in a comment above it.\n"
		"Runs no test: it reads the JUnit reports that are newer than the test files, if there are any.\n"
		"Exits 0 on APPROVE, 1 on REVISE, and 3 on ABSTAIN: there is no scenario.",
	.example = "rein trace --json",
	.options = (const struct option[]){ OPTION_JSON, { 0 } },
};
