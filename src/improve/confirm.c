#include "improve/confirm.h"

#include "base/text.h"
#include "improve/gates.h"

struct confirming {
	struct lab *lab;
	struct edit *edit;
	const struct harness *with;
	struct finding *stall;
};

struct tasks confirm_tasks(struct arena *arena, const struct edit *edit, const struct tasks *tasks)
{
	struct tasks others = { 0 };
	vec_each(task, tasks)
		if (task->tests && !strings_have(&edit->origins, task->hash))
			vec_push(arena, &others, *task);
	return others;
}

static void sight_pair(const struct confirming *confirming, const struct trial *trials,
		       const struct trial_result *results)
{
	struct arena *arena = confirming->lab->arena;
	size_t with = trials[1].harness == confirming->with;
	if (!results[0].valid || !results[1].valid)
		return;
	const char *name = str_format(arena, "pair%ld", trials->replicate);
	struct pass passes[2] = { { name, trials[!with], .result = results[!with] },
				  { name, trials[with], .result = results[with] } };
	strings_add(arena, &passes[1].edits, confirming->edit->id);
	for (struct pass *pass = passes; pass < passes + 2; pass++) {
		pass_study(confirming->lab, pass);
		struct sighting sighting = gates_sight(arena, confirming->edit, pass,
						       &(struct passes){ &(struct pass *){ passes }, 1 });
		edit_add_sighting(arena, confirming->edit, &sighting);
	}
}

static size_t score(const struct trial *trials, size_t pairs, struct reward *rewards,
		    const struct prune_test *so_far, void *context)
{
	const struct confirming *confirming = context;
	struct lab *lab = confirming->lab;
	struct trial_result *results = arena_alloc(lab->arena, 2 * pairs, sizeof *results);
	if (so_far->pairs)
		progress_say(&lab->progress, "%s: evidence %.1f of the %d that confirms it",
			     text_count(lab->arena, so_far->pairs, "pair"), so_far->keep, PRUNE_THRESHOLD);
	if (!lab_run(lab, trials, 2 * pairs, results, confirming->stall) ||
	    !lab_verify(lab, trials, results, 2 * pairs, rewards, confirming->stall))
		return 0;
	for (size_t i = 0; i < 2 * pairs; i += 2)
		sight_pair(confirming, trials + i, results + i);
	return pairs;
}

const char *confirm_summary(struct arena *arena, const struct prune_test *test, size_t tasks)
{
	static const char *const meanings[] = {
		[PRUNE_INCONCLUSIVE] = "That shows no gain, nor that there is none.",
		[PRUNE_KEEP] = "That is a gain, for such tasks and this model.",
		[PRUNE_REMOVE] = "Any gain is below 10 points.",
	};
	return str_format(arena,
			  "In %s on %s, the hidden tests scored higher with it in %zu and lower in %zu. %s",
			  text_count(arena, test->pairs, "pair"), text_count(arena, tasks, "other task"),
			  test->helped, test->hurt,
			  test->end == PRUNE_UNSCORED ? "Too many runs had no score to conclude anything."
						      : meanings[test->outcome]);
}

struct prune_test confirm_run(struct lab *lab, const struct tasks *tasks, const struct harness *base,
			      size_t max_pairs, struct edit *edit, struct finding *stall)
{
	struct arena *arena = lab->arena;
	struct harness with = edit_apply(arena, base, edit);
	struct confirming confirming = { lab, edit, &with, stall };
	struct prune_plan plan = { tasks,
				   &with,
				   base,
				   .margin = CONFIRM_MARGIN,
				   .max_pairs = max_pairs,
				   .batch = (size_t)(lab->jobs + 1) / 2,
				   .score = score,
				   .context = &confirming };
	plan.seed = prune_seed(arena, &plan);
	struct prune_test test = prune_run(arena, &plan);
	bool was_decided = edit->test && !same(edit->test, prune_outcome_names[PRUNE_INCONCLUSIVE]);
	if (test.outcome != PRUNE_INCONCLUSIVE || (test.pairs && !was_decided)) {
		edit->test = prune_outcome_names[test.outcome];
		edit->test_summary = confirm_summary(arena, &test, tasks->len);
	}
	return test;
}
