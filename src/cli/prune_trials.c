#include "cli/prune_trials.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/text.h"
#include "cli/term.h"

#define SLURM_BATCH 32 /* pairs; each batch waits in the queue */

struct spending {
	struct lab *lab;
	struct finding stall; /* without a rule if the pairs were only cut to fit --max-runs */
};

enum verdict prune_verdict(enum prune_outcome outcome)
{
	return outcome == PRUNE_INCONCLUSIVE ? ABSTAIN : APPROVE;
}

static size_t score_pairs(const struct trial *trials, size_t pairs, struct reward *rewards,
			  const struct prune_test *so_far, void *context)
{
	struct spending *spending = context;
	struct lab *lab = spending->lab;
	if (so_far->pairs && so_far->pairs % 10 < pairs)
		progress_say(&lab->progress, "after %s: evidence %.1f to keep, %.1f to remove; %d decides",
			     text_count(lab->arena, so_far->pairs, "pair"), so_far->keep, so_far->drop,
			     PRUNE_THRESHOLD);
	while (pairs && lab->max_runs &&
	       lab->runs + (int64_t)lab_count_missing(lab, trials, 2 * pairs) > lab->max_runs)
		pairs--;
	struct trial_result *results = arena_alloc(lab->arena, 2 * pairs, sizeof *results);
	if (!pairs || !lab_run(lab, trials, 2 * pairs, results, &spending->stall) ||
	    !lab_verify(lab, trials, results, 2 * pairs, rewards, &spending->stall))
		return 0;
	return pairs;
}

static void conclude(struct pruning *pruning)
{
	struct arena *arena = pruning->lab.arena;
	const struct prune_test *test = &pruning->test;
	const char *pairs = text_count(arena, test->pairs, "pair");
	if (test->outcome == PRUNE_KEEP) {
		pruning->summary = "On these tasks the agent scores lower without it.";
	} else if (test->outcome == PRUNE_REMOVE) {
		pruning->summary = str_format(
			arena, "On these tasks the score falls by less than %g without it, if at all.",
			pruning->plan.margin);
		pruning->next =
			"Nothing was removed. Delete it yourself, unless it serves work unlike these tasks, or keeps the agent from harm.";
	} else if (test->end == PRUNE_TOO_HARD) {
		pruning->summary = str_format(
			arena, "No run scored in %s, with it or without, so these tasks cannot tell.", pairs);
		pruning->next =
			"Use tasks that the agent sometimes solves; 'rein eval' shows which those are.";
	} else if (test->end == PRUNE_UNSCORED) {
		pruning->summary = str_format(arena, "%zu of %s have no score: %s", test->unscored, pairs,
					      text_line(arena, str_of(test->why_unscored), 300));
		pruning->next =
			"Mend that, and run the same command. 'rein eval' shows which tasks give no score.";
	} else {
		pruning->summary = str_format(
			arena, "%s did not settle it. That does not show that it has no effect.", pairs);
		pruning->next = test->end == PRUNE_OUT_OF_PAIRS
					? "A higher --max-pairs goes on from here."
					: "The budget is spent. The same command goes on from here.";
	}
}

static void keep_record(struct pruning *pruning, struct experiment *record)
{
	const struct prune_test *test = &pruning->test;
	struct arena *arena = pruning->lab.arena;
	record->id = hash_words(
		arena, WORDS(str_format(arena, "%" PRIx64 " %g", pruning->plan.seed, pruning->plan.margin),
			     pruning->lab.agent));
	record->id = str_format(arena, "%.12s", record->id);
	record->subject = pruning->component->name;
	record->outcome = prune_outcome_names[test->outcome];
	record->summary = str_format(arena, "%s It helped in %zu of %s, and hurt in %zu.", pruning->summary,
				     test->helped, text_count(arena, test->pairs, "pair"), test->hurt);
	record->task_count = (int64_t)pruning->plan.tasks->len;
	experiment_view_keep(&pruning->lab, record, prune_verdict(test->outcome));
}

static int estimate(struct pruning *pruning)
{
	const struct prune_plan *plan = &pruning->plan;
	const struct trial *trials = prune_draw(pruning->lab.arena, plan);
	size_t to_keep = prune_pairs_needed(PRUNE_KEEP, plan->margin),
	       fewest = to_keep < plan->max_pairs ? to_keep : plan->max_pairs;
	fprintf(stderr,
		"KEEP takes at least %zu pairs of runs, and REMOVE %zu if no run ever differs; the limit is %zu.\n",
		to_keep, prune_pairs_needed(PRUNE_REMOVE, plan->margin), plan->max_pairs);
	return lab_view_estimate(pruning->call, &pruning->lab,
				 lab_count_missing(&pruning->lab, trials, 2 * fewest),
				 lab_count_missing(&pruning->lab, trials, 2 * plan->max_pairs));
}

int prune_by_trials(struct pruning *pruning)
{
	const struct call *call = pruning->call;
	struct lab *lab = &pruning->lab;
	struct prune_plan *plan = &pruning->plan;
	struct tasks *tasks = arena_new(lab->arena, struct tasks);
	struct strings paths = cli_values(call, "tasks");
	struct experiment record = { .kind = "prune" };
	int status = experiment_view_tasks(call, &paths, true, tasks, &record.caveats)
			     ? lab_view_open(call, lab)
			     : EXIT_USAGE;
	if (status)
		return status;
	if (pruning->component->part == PART_HOOK && !agent_find(lab->agent))
		return cli_usage_error(
			"%s runs no hooks, so its trials could not miss this one; name another with --agent",
			lab->agent);

	struct spending *spending = arena_new(lab->arena, struct spending);
	struct harness *without = arena_new(lab->arena, struct harness);
	spending->lab = lab;
	*without = prunable_removed(lab->arena, plan->with, pruning->component);
	plan->tasks = tasks;
	plan->without = without;
	plan->seed = prune_seed(lab->arena, plan);
	plan->batch = lab->on_slurm ? SLURM_BATCH : ((size_t)lab->jobs + 1) / 2;
	plan->score = score_pairs;
	plan->context = spending;
	status = estimate(pruning);
	if (status)
		return status;

	pruning->test = prune_run(lab->arena, plan);
	term_progress_clear();
	if (spending->stall.rule && !lab_stall_is_budget(&spending->stall))
		return lab_view_stall(call, lab, &spending->stall);
	conclude(pruning);
	keep_record(pruning, &record);
	return 0;
}
