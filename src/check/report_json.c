/* rein's own JSON, and SARIF 2.1.0. */
#include <ctype.h>

#include "base/text.h"
#include "check/report.h"

#define TAIL_LINES 40
#define TAIL_BYTES 3000

struct findings report_check_findings(struct arena *arena, const struct config *config,
				      const struct check *check)
{
	struct findings findings = { 0 };
	if (check->verdict == APPROVE)
		return findings;
	const char *fix = check->fix ? check->fix : str_format(arena, "Mend it, then run: %s", check->rerun);
	vec_each(place, &check->findings)
		vec_push(arena, &findings,
			 { place->rule, place->file, place->line, place->message,
			   place->fix && check->built_in ? place->fix : fix, place->why });
	if (findings.len)
		return findings;
	struct str tail = text_tail(check->output, TAIL_LINES, TAIL_BYTES);
	const char *message = str_format(arena, "%s%s%.*s", report_check_line(arena, check),
					 tail.len ? "\n" : "", STR_ARG(tail));
	if (check->files.len == 1)
		vec_push(arena, &findings, { check->command->name, check->files.items[0], 0, message, fix });
	else
		vec_push(arena, &findings,
			 { check->command->name, config->file, check->command->line, message, fix });
	return findings;
}

static void put_check(json_object *item, const struct check *check)
{
	static const char *const outcomes[] = {
		[CHECK_PASSED] = "passed",	 [CHECK_FAILED] = "failed",
		[CHECK_TIMED_OUT] = "timed-out", [CHECK_CANNOT_RUN] = "cannot-run",
		[CHECK_NO_TESTS] = "no-tests",	 [CHECK_OUT_OF_TIME] = "out-of-time",
		[CHECK_SKIPPED] = "skipped",
	};
	json_put_string(item, "name", check->command->name);
	json_put_string(item, "component", check->component->name);
	json_put_string(item, "verdict", verdict_name(check->verdict));
	json_put_bool(item, "cached", check->cached);
	json_put_int(item, "ms", check->ms);
	json_put_string(item, "outcome", outcomes[check->outcome]);
	json_put_string(item, "reason", check->reason);
	json_put_bool(item, "advisory", check_is_advisory(check));
	json_put_bool(item, "flaky", check->flaky);
	json_put_string(item, "command", check->shell_line);
	json_put_string(item, "log", check->log);
	if (!command_is_test(check->command))
		return;
	json_put_bool(item, "uncounted", !check->tests.known);
	if (!check->tests.known)
		return;
	json_object *tests = json_put_object(item, "tests");
	json_put_int(tests, "passed", check->tests.passed);
	json_put_int(tests, "failed", check->tests.failed);
	json_put_int(tests, "skipped", check->tests.skipped);
}

const char *report_json(struct arena *arena, const struct config *config, const struct check_report *report)
{
	json_object *root = json_new(arena);
	json_put_string(root, "verdict", verdict_name(report->verdict));
	json_put_string(root, "stage", stage_names[report->stage]);
	json_put_int(root, "ms", report->ms);
	json_object *checks = json_put_array(root, "checks");
	struct findings all = { 0 };
	vec_each(gap, &report->gaps)
		vec_push(arena, &all, *gap);
	vec_each(check, &report->checks) {
		put_check(json_put_object(checks, NULL), check);
		struct findings own = report_check_findings(arena, config, check);
		vec_each(finding, &own)
			vec_push(arena, &all, *finding);
	}
	vec_each(annotation, &report->annotations)
		vec_push(arena, &all, *annotation);
	findings_to_json(root, &all);
	json_put_strings(root, "notes", &report->notes);
	return str_format(arena, "%s\n", json_pretty(arena, root));
}

static const char *as_uri(struct arena *arena, const char *path)
{
	struct buf uri = { .arena = arena };
	for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
		if (isalnum(*c) || strchr("/-._~", *c))
			buf_putc(&uri, (char)*c);
		else
			buf_printf(&uri, "%%%02X", *c);
	}
	return buf_cstr(&uri);
}

struct sarif {
	struct arena *arena;
	const struct config *config;
	json_object *results;
	struct strings rules;
};

static void put_results(struct sarif *sarif, const struct findings *findings, const char *level)
{
	vec_each(finding, findings) {
		json_object *result = json_put_object(sarif->results, NULL);
		strings_add_new(sarif->arena, &sarif->rules, finding->rule);
		json_put_string(result, "ruleId", finding->rule);
		json_put_string(result, "level", level);
		struct buf text = { .arena = sarif->arena };
		buf_puts(&text, finding->message);
		buf_printf(&text, "%s%s", finding->why ? "\n" : "", str_of(finding->why).ptr);
		buf_printf(&text, "%s%s", finding->fix ? "\n" : "", str_of(finding->fix).ptr);
		json_put_string(json_put_object(result, "message"), "text", buf_cstr(&text));
		/* Code scanning drops a result that has no location. */
		json_object *place = json_put_object(
			json_put_object(json_put_array(result, "locations"), NULL), "physicalLocation");
		json_put_string(json_put_object(place, "artifactLocation"), "uri",
				as_uri(sarif->arena, finding->file ? finding->file : sarif->config->file));
		json_put_int(json_put_object(place, "region"), "startLine",
			     finding->file && finding->line ? finding->line : 1);
	}
}

const char *report_sarif(struct arena *arena, const struct config *config, const struct check_report *report)
{
	json_object *root = json_new(arena);
	json_put_string(root, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
	json_put_string(root, "version", "2.1.0");
	json_object *run = json_put_object(json_put_array(root, "runs"), NULL);
	json_object *driver = json_put_object(json_put_object(run, "tool"), "driver");
	json_put_string(driver, "name", "rein");
	json_put_string(driver, "version", REIN_VERSION);
	json_put_string(json_put_object(run, "properties"), "verdict", verdict_name(report->verdict));

	struct sarif sarif = { arena, config, json_put_array(run, "results") };
	put_results(&sarif, &report->gaps, "warning");
	vec_each(check, &report->checks) {
		struct findings findings = report_check_findings(arena, config, check);
		put_results(&sarif, &findings,
			    check_is_advisory(check)   ? "note"
			    : check->verdict == REVISE ? "error"
						       : "warning");
	}
	put_results(&sarif, &report->annotations, "warning");
	json_object *rules = json_put_array(driver, "rules");
	vec_each(rule, &sarif.rules)
		json_put_string(json_put_object(rules, NULL), "id", *rule);
	return str_format(arena, "%s\n", json_pretty(arena, root));
}
