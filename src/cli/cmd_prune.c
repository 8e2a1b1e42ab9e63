#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "cli/prune_evidence.h"
#include "cli/prune_trials.h"
#include "cli/term.h"

#define DEFAULT_MARGIN 0.1
#define MAX_SHOWN 5 /* findings for one component */

static const char *shown(struct arena *arena, const struct prunable *component)
{
	return text_line(arena, str_of(component->name), 200);
}

static void list_as_json(struct arena *arena, const struct prunables *all,
			 const struct prune_evidence *evidence, enum verdict verdict)
{
	struct findings findings = { 0 };
	for (size_t i = 0; i < all->len; i++)
		vec_each(finding, &evidence->against[i])
			vec_push(arena, &findings, *finding);
	json_object *report = cli_json_report(arena, verdict, &findings),
		    *list = json_put_array(report, "components");
	for (size_t i = 0; i < all->len; i++) {
		json_object *entry = json_put_object(list, NULL);
		json_put_string(entry, "name", all->items[i].name);
		json_put_int(entry, "bytes", (int64_t)all->items[i].bytes);
		json_put_bool(entry, "safety", all->items[i].guards);
		findings_to_json(entry, &evidence->against[i]);
	}
	json_put_strings(report, "notes", &evidence->notes);
	cli_print_json(arena, report);
}

static void list_as_text(struct arena *arena, const char *harness, const struct prunables *all,
			 const struct prune_evidence *evidence)
{
	printf("%s in %s\n\n  Bytes  Component\n", text_count(arena, all->len, "component"), harness);
	for (size_t i = 0; i < all->len; i++) {
		const struct prunable *component = &all->items[i];
		struct buf findings = { .arena = arena }, indented = { .arena = arena };
		findings_format(&findings, &evidence->against[i], MAX_SHOWN);
		buf_add_indented(&indented, "           ", buf_str(&findings));
		printf("%7zu  %s%s\n%s", component->bytes, shown(arena, component),
		       component->guards ? " (safety: never pruned on pass rate)" : "", buf_cstr(&indented));
	}
	putchar('\n');
	vec_each(note, &evidence->notes)
		puts(*note);
	puts("No run was spent. To put one to the test: rein prune COMPONENT --tasks DIR");
}

static int list(const struct call *call, const char *harness, const struct prunables *all,
		const struct prune_evidence *evidence)
{
	enum verdict verdict = all->len ? APPROVE : ABSTAIN;
	if (cli_flag(call, "json"))
		list_as_json(call->arena, all, evidence, verdict);
	else if (all->len)
		list_as_text(call->arena, harness, all, evidence);
	else
		printf("%s: there is no instruction, rule, skill or subagent to prune\n",
		       term_paint(call->arena, verdict, verdict_name(verdict)));
	return verdict_exit_status(verdict);
}

static void print_json(const struct pruning *pruning, const struct findings *evidence)
{
	const struct prune_test *test = &pruning->test;
	json_object *report = cli_json_report(pruning->lab.arena, prune_verdict(test->outcome), evidence);
	json_put_string(report, "component", pruning->component->name);
	json_put_string(report, "outcome", prune_outcome_names[test->outcome]);
	json_put_string(report, "summary", pruning->summary);
	json_put_bool(report, "safety", pruning->component->guards);
	if (pruning->plan.tasks) {
		json_object *object = json_put_object(report, "test");
		json_put_int(object, "pairs", (int64_t)test->pairs);
		json_put_int(object, "helped", (int64_t)test->helped);
		json_put_int(object, "hurt", (int64_t)test->hurt);
		json_put_int(object, "unscored", (int64_t)test->unscored);
		json_put_number(object, "keep", test->keep);
		json_put_number(object, "remove", test->drop);
		json_put_int(object, "threshold", PRUNE_THRESHOLD);
		json_put_number(object, "margin", pruning->plan.margin);
		lab_view_to_json(report, &pruning->lab);
	}
	cli_print_json(pruning->lab.arena, report);
}

static void print_text(const struct pruning *pruning)
{
	struct arena *arena = pruning->lab.arena;
	const struct prune_test *test = &pruning->test;
	size_t scored = test->pairs - test->unscored;
	printf("%s: %s\n%s\n",
	       term_paint(arena, prune_verdict(test->outcome), prune_outcome_names[test->outcome]),
	       shown(arena, pruning->component), pruning->summary);
	if (scored)
		printf("  %s of runs on %s, with %s: it helped in %zu and hurt in %zu\n"
		       "  mean score: %.2f with it, %.2f without\n"
		       "  evidence: %.1f to keep, %.1f to remove; %d decides\n",
		       text_count(arena, scored, "pair"), text_count(arena, pruning->plan.tasks->len, "task"),
		       pruning->lab.agent, test->helped, test->hurt, test->with / (double)scored,
		       test->without / (double)scored, test->keep, test->drop, PRUNE_THRESHOLD);
	if (pruning->next)
		puts(pruning->next);
	if (pruning->plan.tasks)
		printf("Spent: %s\n", lab_view_spent(&pruning->lab));
}

static int judge(struct pruning *pruning, const struct findings *evidence)
{
	const struct call *call = pruning->call;
	struct buf text = { .arena = call->arena };
	findings_format(&text, evidence, MAX_SHOWN);
	if (evidence->len && !cli_flag(call, "json"))
		printf("Known without a run:\n%s\n", buf_cstr(&text));
	fflush(stdout);
	int status = 0;
	if (pruning->component->guards) {
		pruning->test.outcome = PRUNE_KEEP;
		pruning->summary =
			"It is, or holds, a safety rule. Those guard against what is rare, so they are never pruned on pass rate.";
	} else if (cli_value(call, "tasks")) {
		status = prune_by_trials(pruning);
	} else {
		pruning->summary = "No trial was run.";
		pruning->next = "Name tasks with --tasks DIR. 'rein eval --from-commits' makes some.";
	}
	if (status)
		return status;
	if (cli_flag(call, "json"))
		print_json(pruning, evidence);
	else
		print_text(pruning);
	return verdict_exit_status(prune_verdict(pruning->test.outcome));
}

static int refuse_name(const struct pruning *pruning, const struct prunables *all, const char *typed)
{
	vec_each(rule, &pruning->lab.config->rules)
		if (same(rule->id, typed))
			return cli_usage_error(
				"%s is a rule of the config, and those are never pruned on pass rate; 'rein gc' finds the dead ones",
				typed);
	struct strings names = { 0 };
	vec_each(component, all)
		strings_add(pruning->lab.arena, &names, shown(pruning->lab.arena, component));
	if (!names.len)
		return cli_usage_error("this harness is empty; name the folder of another with --harness");
	return cli_unknown(pruning->lab.arena, "component", typed, &names);
}

static bool read_limits(const struct call *call, struct prune_plan *plan)
{
	const char *margin = cli_value(call, "margin");
	char *end = NULL;
	plan->margin = margin ? strtod(margin, &end) : DEFAULT_MARGIN;
	if ((end && *end) || !(plan->margin >= 0.01 && plan->margin <= 0.5)) {
		cli_usage_error(
			"--margin takes a share from 0.01 to 0.5, such as 0.1 for ten points, not '%s'",
			margin);
		return false;
	}
	return experiment_view_pairs(call, &plan->max_pairs);
}

/* That of a whole file takes in that of its sections. */
static struct findings evidence_for(struct arena *arena, const struct prunables *all,
				    const struct prune_evidence *evidence, const struct prunable *component)
{
	struct findings findings = { 0 };
	vec_each(other, all)
		if (other == component || (!component->section.ptr && same(other->path, component->path)))
			vec_each(finding, &evidence->against[other - all->items])
				vec_push(arena, &findings, *finding);
	return findings;
}

static int run(struct call *call)
{
	if (call->operands.len > 1)
		return cli_usage_error("name one component at a time, since two may cover for each other");
	struct pruning pruning = { call };
	struct eval_arm arm;
	const char *folder = cli_value(call, "harness");
	int status = lab_view_read(call, &pruning.lab);
	if (status || !read_limits(call, &pruning.plan) ||
	    !experiment_view_harness(&pruning.lab, folder ? folder : "project", &arm))
		return status ? status : EXIT_USAGE;
	pruning.plan.with = arm.harness;
	struct prunables all = prunables_of(call->arena, arm.harness);
	if (call->operands.len && !(pruning.component = prunables_find(&all, call->operands.items[0])))
		return refuse_name(&pruning, &all, call->operands.items[0]);
	struct prune_evidence evidence =
		prune_evidence_find(&pruning.lab, &all, !folder || !strcasecmp(folder, "project"));
	if (!pruning.component)
		return list(call, arm.name, &all, &evidence);
	struct findings findings = evidence_for(call->arena, &all, &evidence, pruning.component);
	return judge(&pruning, &findings);
}

const struct cli_command command_prune = {
	.name = "prune",
	.run = run,
	.summary = "test whether a part of the harness still helps",
	.operands = "[COMPONENT]",
	.details =
		"Alone, it lists the harness's components with what is known against each, and spends nothing. With\n"
		"one, it runs tasks with and without it until the answer is KEEP or REMOVE (exit 0), or the budget is\n"
		"spent: INCONCLUSIVE (exit 3). That often takes 100 to 200 runs. The same command goes on where it\n"
		"stopped. It removes nothing itself, and never judges a safety rule by pass rate.",
	.example = "rein prune skills/tdd --tasks ../tasks --max-runs 200",
	.options =
		(const struct option[]){
			{ "tasks", "DIR", "the tasks to try it on; may be repeated" },
			{ "harness", "DIR", "a harness's folder, in place of the project's" },
			{ "margin", "SHARE",
			  "the loss in score that a smaller harness is worth; 0.1 by default" },
			{ "max-pairs", "N", "give up after this many pairs of runs; 200 by default" },
			OPTIONS_LAB,
			OPTION_JSON,
			{ 0 },
		},
};
