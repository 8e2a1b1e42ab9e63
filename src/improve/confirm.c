#include "improve/confirm.h"

#include "base/text.h"
#include "improve/gates.h"

#define MARGIN 0.1

struct confirming {
	struct pairing pairing;
	struct edit *edit;
	struct harness with;
};

struct tasks confirm_tasks(struct arena *arena, const struct edit *edit, const struct tasks *tasks)
{
	struct tasks others = { 0 };
	vec_each(task, tasks)
		if (task->tests && !strings_have(&edit->origins, task->hash))
			vec_push(arena, &others, *task);
	return others;
}

static void sight_pair(const struct trial *trials, const struct trial_result *results, void *context)
{
	const struct confirming *confirming = context;
	struct arena *arena = confirming->pairing.lab->arena;
	size_t with = trials[1].harness == &confirming->with;
	if (!results[0].valid || !results[1].valid)
		return;
	const char *name = str_format(arena, "pair%ld", trials->replicate);
	struct pass passes[2] = { { name, trials[!with], .result = results[!with] },
				  { name, trials[with], .result = results[with] } };
	strings_add(arena, &passes[1].edits, confirming->edit->id);
	for (struct pass *pass = passes; pass < passes + 2; pass++) {
		pass_study(confirming->pairing.lab, pass);
		struct sighting sighting = gates_sight(arena, confirming->edit, pass,
						       &(struct passes){ &(struct pass *){ passes }, 1 });
		edit_add_sighting(arena, confirming->edit, &sighting);
	}
}

struct pairing *confirm_pairing(struct lab *lab, const struct tasks *tasks, const struct harness *base,
				size_t max_pairs, struct edit *edit)
{
	struct confirming *confirming = arena_new(lab->arena, struct confirming);
	struct prune_plan plan = { tasks, &confirming->with, base, .margin = MARGIN, .max_pairs = max_pairs };
	*confirming = (struct confirming){ { lab, plan, sight_pair, confirming },
					   edit,
					   edit_apply(lab->arena, base, edit) };
	return &confirming->pairing;
}

const char *confirm_summary(const struct pairing *pairing)
{
	static const char *const meanings[] = {
		[PRUNE_INCONCLUSIVE] = "That shows no gain, nor that there is none.",
		[PRUNE_KEEP] = "That is a gain, for such tasks and this model.",
		[PRUNE_REMOVE] = "Any gain is below 10 points.",
	};
	struct arena *arena = pairing->lab->arena;
	const struct prune_test *test = &pairing->test;
	return str_format(arena,
			  "In %s on %s, the hidden tests scored higher with it in %zu and lower in %zu. %s",
			  text_count(arena, test->pairs, "pair"),
			  text_count(arena, pairing->plan.tasks->len, "other task"), test->helped, test->hurt,
			  test->end == PRUNE_UNSCORED ? "Too many runs had no score to conclude anything."
						      : meanings[test->outcome]);
}

void confirm_conclude(const struct pairing *pairing, struct edit *edit)
{
	const struct prune_test *test = &pairing->test;
	bool was_decided = edit->test && !same(edit->test, prune_outcome_names[PRUNE_INCONCLUSIVE]);
	if (test->outcome != PRUNE_INCONCLUSIVE || (test->pairs && !was_decided)) {
		edit->test = prune_outcome_names[test->outcome];
		edit->test_summary = confirm_summary(pairing);
	}
}
