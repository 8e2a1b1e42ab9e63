#include "cli/prune_view.h"

#include <stdio.h>

#include "base/text.h"
#include "cli/lab_view.h"
#include "cli/term.h"

#define MAX_SHOWN 5 /* findings for one component */

static const char *shown(struct arena *arena, const struct prunable *component)
{
	return text_line(arena, str_of(component->name), 200);
}

static void list_as_json(struct arena *arena, const struct prunables *all, const struct strings *notes,
			 enum verdict verdict)
{
	struct findings findings = prunables_evidence(arena, all, NULL);
	json_object *report = cli_json_report(arena, verdict, &findings),
		    *list = json_put_array(report, "components");
	vec_each(component, all) {
		json_object *entry = json_put_object(list, NULL);
		json_put_string(entry, "name", component->name);
		json_put_int(entry, "bytes", (int64_t)component->bytes);
		json_put_bool(entry, "safety", component->guards);
		findings_to_json(entry, &component->findings);
	}
	json_put_strings(report, "notes", notes);
	cli_print_json(arena, report);
}

static void list_as_text(struct arena *arena, const char *harness, const struct prunables *all,
			 const struct strings *notes)
{
	printf("%s in %s\n\n  Bytes  Component\n", text_count(arena, all->len, "component"), harness);
	vec_each(component, all) {
		struct buf findings = { .arena = arena }, indented = { .arena = arena };
		findings_format(&findings, &component->findings, MAX_SHOWN);
		buf_add_indented(&indented, "           ", buf_str(&findings));
		printf("%7zu  %s%s\n%s", component->bytes, shown(arena, component),
		       component->guards ? " (safety: never pruned on pass rate)" : "", buf_cstr(&indented));
	}
	putchar('\n');
	vec_each(note, notes)
		puts(*note);
	puts("No run was spent. To put one to the test: rein prune COMPONENT --tasks DIR");
}

int prune_view_list(const struct call *call, const char *harness, const struct prunables *all,
		    const struct strings *notes)
{
	enum verdict verdict = all->len ? APPROVE : ABSTAIN;
	if (cli_flag(call, "json"))
		list_as_json(call->arena, all, notes, verdict);
	else if (all->len)
		list_as_text(call->arena, harness, all, notes);
	else
		printf("%s: there is no instruction, rule, skill or subagent to prune\n",
		       term_paint(call->arena, verdict, verdict_name(verdict)));
	return verdict_exit_status(verdict);
}

void prune_view_evidence(const struct call *call, const struct findings *evidence)
{
	struct buf text = { .arena = call->arena };
	findings_format(&text, evidence, MAX_SHOWN);
	if (evidence->len && !cli_flag(call, "json"))
		printf("Known without a run:\n%s\n", buf_cstr(&text));
	fflush(stdout);
}

static void print_json(struct arena *arena, const struct pruning *pruning, const struct findings *evidence,
		       const struct strings *caveats)
{
	const struct prune_test *test = &pruning->pairing.test;
	json_object *report = cli_json_report(arena, pruning_verdict(pruning), evidence);
	json_put_string(report, "component", pruning->component->name);
	json_put_string(report, "outcome", prune_outcome_names[test->outcome]);
	json_put_string(report, "summary", pruning->summary);
	json_put_bool(report, "safety", pruning->component->guards);
	if (pruning->pairing.plan.tasks) {
		json_put_strings(report, "caveats", caveats);
		json_object *object = json_put_object(report, "test");
		json_put_int(object, "pairs", (int64_t)test->pairs);
		json_put_int(object, "helped", (int64_t)test->helped);
		json_put_int(object, "hurt", (int64_t)test->hurt);
		json_put_int(object, "unscored", (int64_t)test->unscored);
		json_put_number(object, "keep", test->keep);
		json_put_number(object, "remove", test->drop);
		json_put_int(object, "threshold", PRUNE_THRESHOLD);
		json_put_number(object, "margin", pruning->pairing.plan.margin);
		lab_view_to_json(report, pruning->pairing.lab);
	}
	cli_print_json(arena, report);
}

static void print_text(struct arena *arena, const struct pruning *pruning)
{
	const struct prune_test *test = &pruning->pairing.test;
	size_t scored = test->pairs - test->unscored;
	printf("%s: %s\n%s\n",
	       term_paint(arena, pruning_verdict(pruning), prune_outcome_names[test->outcome]),
	       shown(arena, pruning->component), pruning->summary);
	if (scored)
		printf("  %s of runs on %s, with %s: it helped in %zu and hurt in %zu\n"
		       "  mean score: %.2f with it, %.2f without\n"
		       "  evidence: %.1f to keep, %.1f to remove; %d decides\n",
		       text_count(arena, scored, "pair"),
		       text_count(arena, pruning->pairing.plan.tasks->len, "task"),
		       pruning->pairing.lab->agent, test->helped, test->hurt, test->with / (double)scored,
		       test->without / (double)scored, test->keep, test->drop, PRUNE_THRESHOLD);
	if (pruning->next)
		puts(pruning->next);
	if (pruning->pairing.plan.tasks)
		printf("Spent: %s\n", lab_view_spent(pruning->pairing.lab));
}

int prune_view_outcome(const struct call *call, const struct pruning *pruning,
		       const struct findings *evidence, const struct strings *caveats)
{
	if (cli_flag(call, "json"))
		print_json(call->arena, pruning, evidence, caveats);
	else
		print_text(call->arena, pruning);
	return verdict_exit_status(pruning_verdict(pruning));
}
