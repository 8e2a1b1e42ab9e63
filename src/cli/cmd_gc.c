#include <stdio.h>

#include "base/text.h"
#include "cli/flow_view.h"
#include "cli/term.h"
#include "flow/sweep.h"
#include "insight/gc.h"

#define MAX_SHOWN 20 /* of each rule */

struct collection {
	struct gc gc; /* without what was repaired */
	struct findings fixed;
	struct sweep sweep;
};

static void print_json(struct arena *arena, const struct collection *collection, enum verdict verdict)
{
	const struct gc *gc = &collection->gc;
	const struct outcome *outcome = &collection->sweep.outcome;
	struct findings findings = gc_findings(arena, gc);
	if (gc->gap)
		vec_push(arena, &findings, { "gc-gap", .message = gc->gap });
	if (!outcome_ok(outcome))
		vec_push(arena, &findings,
			 { outcome->rule, .message = outcome->message, .fix = outcome->fix });
	json_object *report = cli_json_report(arena, verdict, &findings);
	for (size_t i = 0; i < findings.len; i++) {
		json_object *finding = json_at(json_get(report, "findings"), i);
		json_put_bool(finding, "advice", i < gc->items.len && gc->items.items[i].advice);
		json_put_bool(finding, "fixable",
			      i < gc->items.len && gc->items.items[i].repair != GC_BY_HAND);
	}
	json_object *fixed = json_put_array(report, "fixed"), *quiet = json_put_array(report, "quiet");
	vec_each(finding, &collection->fixed) {
		json_object *item = json_put_object(fixed, NULL);
		json_put_string(item, "rule", finding->rule);
		json_put_string(item, "file", finding->file);
		json_put_string(item, "message", finding->message);
	}
	vec_each(entry, &gc->quiet) {
		json_object *item = json_put_object(quiet, NULL);
		json_put_string(item, "name", entry->name);
		json_put_string(item, "file", entry->file);
		json_put_int(item, "sessions", entry->sessions);
		json_put_int(item, "days", entry->days);
	}
	json_put_strings(report, "notes", &gc->notes);
	json_put_string(report, "branch", collection->sweep.branch);
	json_put_string(report, "pull_request", collection->sweep.pull_request);
	json_put_string(report, "message", outcome->message);
	cli_print_json(arena, report);
}

static size_t add_items(struct buf *out, const struct gc *gc, bool advice)
{
	struct strings rules = { 0 };
	size_t count = 0;
	vec_each(item, &gc->items)
		if (item->advice == advice)
			strings_add_new(out->arena, &rules, item->finding.rule);
	if (rules.len)
		buf_puts(out, advice ? "Worth a look:\n" : "Stale:\n");
	vec_each(rule, &rules) {
		struct findings findings = { 0 };
		struct buf text = { .arena = out->arena };
		vec_each(item, &gc->items)
			if (item->advice == advice && same(item->finding.rule, *rule))
				vec_push(out->arena, &findings, item->finding);
		findings_format(&text, &findings, MAX_SHOWN);
		buf_add_indented(out, "  ", buf_str(&text));
		count += findings.len;
	}
	return count;
}

static void print_text(struct arena *arena, const struct collection *collection)
{
	const struct gc *gc = &collection->gc;
	struct buf out = { .arena = arena };
	vec_each(finding, &collection->fixed) {
		buf_puts(&out, "Fixed: ");
		finding_format(&out, &(struct finding){ finding->rule, finding->file, 0, finding->message });
	}
	size_t faults = add_items(&out, gc, false), advice = add_items(&out, gc, true);
	vec_each(note, &gc->notes)
		buf_printf(&out, "%s\n", *note);
	if (gc->gap)
		buf_printf(&out, "Not judged: %s\n", gc->gap);
	printf("%s%s: %s%s\n", text_plain(arena, buf_str(&out)).ptr,
	       term_paint(arena, gc->verdict, verdict_name(gc->verdict)),
	       faults ? str_format(arena, "%s to mend", text_count(arena, faults, "finding"))
		      : "nothing stale was found",
	       advice ? str_format(arena, "; %zu worth a look", advice) : "");
}

static int mark_reviewed(const struct call *call, const struct repo *repo)
{
	struct error err;
	if (cli_flag(call, "fix") || cli_flag(call, "agent"))
		return cli_usage_error("--reviewed cannot be combined with --fix or --agent");
	if (!gc_mark_reviewed(call->arena, repo, &err))
		return cli_usage_error("%s", err.message);
	if (cli_flag(call, "json"))
		cli_print_json(call->arena, cli_json_report(call->arena, APPROVE, NULL));
	else
		puts("The instructions are marked as reviewed, and what is unused is counted from now.");
	return 0;
}

static int run(struct call *call)
{
	struct arena *arena = call->arena;
	const char *agent = cli_value(call, "agent");
	const struct repo *repo = agent ? cli_harnessed_repo(call) : cli_state_repo(call);
	struct config config;
	struct error err;
	if (!repo || !cli_config_if_any(call, repo, &config))
		return EXIT_USAGE;
	if (cli_flag(call, "reviewed"))
		return mark_reviewed(call, repo);
	if (agent && !(agent = headless_choose(arena, repo, &config, agent, &err)))
		return cli_usage_error("%s", err.message);

	struct survey survey =
		survey_run(arena, &(struct survey_request){ repo->root, .progress = view_progress() });
	term_progress("looking for what is stale");
	struct collection collection = { gc_find(arena, repo, &config, &survey) };
	if (cli_flag(call, "fix"))
		collection.fixed = gc_fix(arena, repo, &collection.gc);
	term_progress_clear();
	if (!cli_flag(call, "json"))
		print_text(arena, &collection);
	fflush(stdout);
	if (agent)
		collection.sweep = sweep_run(arena, repo, &config, agent, view_progress());
	enum verdict verdict = agent ? collection.sweep.outcome.verdict : collection.gc.verdict;
	term_progress_clear();
	if (cli_flag(call, "json"))
		print_json(arena, &collection, verdict);
	else if (agent)
		view_outcome(call, NULL, &collection.sweep.outcome);
	return verdict_exit_status(verdict);
}

const struct cli_command command_gc = {
	.name = GC_NAME,
	.run = run,
	.summary = "find what in the harness and the docs has gone stale",
	.details =
		"Reports stale guides and docs, rules and skills that never fire, repeated instructions, paid-off\n"
		"lines of the baseline, merged worktrees and old state. Without an option it changes nothing.\n"
		"Exits 1 if something is stale; with --agent the status is that of the agent's work.",
	.example = "rein gc --fix",
	.options =
		(const struct option[]){
			{ "fix", NULL, "shrink the baseline, and remove merged worktrees and old state" },
			{ "agent", "NAME",
			  "have it mend docs or baselined findings, as one draft pull request",
			  CHOICE_AGENTS },
			{ "reviewed", NULL, "record that you have reviewed the instructions" },
			OPTION_JSON,
			{ 0 } },
};
