#include "improve/pruning.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/text.h"

void pruning_conclude(struct pruning *pruning)
{
	struct arena *arena = pruning->pairing.lab->arena;
	struct prune_test *test = &pruning->pairing.test;
	const char *pairs = text_count(arena, test->pairs, "pair");
	if (pruning->component->guards) {
		test->outcome = PRUNE_KEEP;
		pruning->summary =
			"It is, or holds, a safety rule. Those guard against what is rare, so they are never pruned on pass rate.";
	} else if (!pruning->pairing.plan.tasks) {
		pruning->summary = "No trial was run.";
		pruning->next = "Name tasks with --tasks DIR. 'rein eval --from-commits' makes some.";
	} else if (test->outcome == PRUNE_KEEP) {
		pruning->summary = "On these tasks the agent scores lower without it.";
	} else if (test->outcome == PRUNE_REMOVE) {
		pruning->summary = str_format(
			arena, "On these tasks the score falls by less than %g without it, if at all.",
			pruning->pairing.plan.margin);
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

enum verdict pruning_verdict(const struct pruning *pruning)
{
	return pruning->pairing.test.outcome == PRUNE_INCONCLUSIVE ? ABSTAIN : APPROVE;
}

struct experiment pruning_record(const struct pruning *pruning)
{
	const struct pairing *pairing = &pruning->pairing;
	const struct prune_test *test = &pairing->test;
	struct arena *arena = pairing->lab->arena;
	const char *draw = str_format(arena, "%" PRIx64 " %g", pairing->plan.seed, pairing->plan.margin);
	return (struct experiment){
		.id = str_format(arena, "%.12s", hash_words(arena, WORDS(draw, pairing->lab->agent))),
		.kind = "prune",
		.subject = pruning->component->name,
		.outcome = prune_outcome_names[test->outcome],
		.summary = str_format(arena, "%s It helped in %zu of %s, and hurt in %zu.", pruning->summary,
				      test->helped, text_count(arena, test->pairs, "pair"), test->hurt),
		.task_count = (int64_t)pairing->plan.tasks->len,
	};
}
