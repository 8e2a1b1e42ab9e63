/* `rein improve --confirm`: a kept edit against the base, on other tasks. */
#include <stdio.h>

#include "base/hash.h"
#include "base/text.h"
#include "cli/improve_view.h"
#include "cli/term.h"
#include "improve/confirm.h"

static int conclude(const struct call *call, const struct pairing *pairing, const struct edit *edit,
		    struct experiment *record)
{
	static const enum verdict verdicts[] = {
		[PRUNE_INCONCLUSIVE] = ABSTAIN, [PRUNE_KEEP] = APPROVE, [PRUNE_REMOVE] = REVISE
	};
	struct arena *arena = call->arena;
	const struct lab *lab = pairing->lab;
	const struct prune_test *test = &pairing->test;
	enum verdict verdict = verdicts[test->outcome];
	const char *level = level_names[edit_level(edit)];
	record->id = str_format(arena, "%.12s", hash_words(arena, WORDS("confirm", edit->hash, lab->agent)));
	record->subject = edit->id;
	record->outcome = prune_outcome_names[test->outcome];
	record->summary = confirm_summary(pairing);
	record->task_count = (int64_t)pairing->plan.tasks->len;
	vec_push(arena, &record->edits, improve_record_edit(arena, edit, edit));
	experiment_view_keep(lab, record, verdict);
	if (cli_flag(call, "json")) {
		json_object *report = cli_json_report(arena, verdict, NULL);
		experiment_to_json(report, record);
		lab_view_to_json(report, lab);
		cli_print_json(arena, report);
	} else {
		printf("%s: the evidence for %s is %s\n%s\nSpent: %s\n",
		       term_paint(arena, verdict, verdict_name(verdict)), edit->id, level ? level : "none",
		       record->summary, lab_view_spent(lab));
	}
	return verdict_exit_status(verdict);
}

int improve_confirm(const struct call *call, struct lab *lab, const struct harness *base)
{
	struct arena *arena = call->arena;
	struct library library = library_of_lab(lab);
	struct experiment record = { .kind = "improve" };
	struct tasks named = { 0 };
	struct edit edit;
	struct error err;
	size_t pairs;
	if (!library_find_edit(&library, cli_value(call, "confirm"), &edit, &err))
		return cli_usage_error("%s", err.message);
	if (!experiment_view_pairs(call, &pairs) ||
	    !experiment_view_tasks(call, &call->operands, true, &named, &record.caveats))
		return EXIT_USAGE;
	struct tasks tasks = confirm_tasks(arena, &edit, &named);
	if (!tasks.len)
		return cli_usage_error("name tasks other than those that %s was proposed for", edit.id);
	if (edit_is_in(arena, base, &edit))
		return cli_usage_error("the harness has %s already; 'rein prune' tests a part of it",
				       edit.id);
	struct pairing *pairing = confirm_pairing(lab, &tasks, base, pairs, &edit);
	int status = lab_view_open(call, lab);
	if (status || (status = experiment_view_estimate(call, pairing)))
		return status;

	bool finished = pairing_run(pairing);
	term_progress_clear();
	confirm_conclude(pairing, &edit);
	const struct edit *kept = library_keep_edit(&library, &edit, &err);
	if (!kept)
		return cli_usage_error("%s", err.message);
	return finished ? conclude(call, pairing, kept, &record) : lab_view_stall(call, lab, &pairing->stall);
}
