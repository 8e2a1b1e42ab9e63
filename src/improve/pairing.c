#include "improve/pairing.h"

#include "base/text.h"

#define SLURM_BATCH 32 /* pairs; each batch waits in the queue */
#define PAIRS_PER_NEWS 10

static bool fits_budget(struct lab *lab, const struct trial *trials, size_t pairs)
{
	return !lab->max_runs ||
	       lab->runs + (int64_t)lab_count_missing(lab, trials, 2 * pairs) <= lab->max_runs;
}

static size_t score_pairs(const struct trial *trials, size_t pairs, struct reward *rewards,
			  const struct prune_test *so_far, void *context)
{
	struct pairing *pairing = context;
	struct lab *lab = pairing->lab;
	if (so_far->pairs && so_far->pairs % PAIRS_PER_NEWS < pairs)
		progress_say(&lab->progress, "after %s: evidence %.1f for it, %.1f against; %d decides",
			     text_count(lab->arena, so_far->pairs, "pair"), so_far->keep, so_far->drop,
			     PRUNE_THRESHOLD);
	/* Half a pair would be paid for, and tell nothing. */
	while (pairs && !fits_budget(lab, trials, pairs))
		pairs--;
	struct trial_result *results = arena_alloc(lab->arena, 2 * pairs, sizeof *results);
	if (!pairs || !lab_run(lab, trials, 2 * pairs, results, &pairing->stall) ||
	    !lab_verify(lab, trials, results, 2 * pairs, rewards, &pairing->stall))
		return 0;
	for (size_t i = 0; pairing->observe && i < 2 * pairs; i += 2)
		pairing->observe(trials + i, results + i, pairing->context);
	return pairs;
}

void pairing_estimate(const struct pairing *pairing, size_t *least, size_t *most)
{
	struct lab *lab = pairing->lab;
	struct prune_plan plan = pairing->plan;
	plan.seed = prune_seed(lab->arena, &plan);
	const struct trial *trials = prune_draw(lab->arena, &plan);
	size_t fewest = prune_pairs_needed(PRUNE_KEEP, plan.margin);
	*least = lab_count_missing(lab, trials, 2 * (fewest < plan.max_pairs ? fewest : plan.max_pairs));
	*most = lab_count_missing(lab, trials, 2 * plan.max_pairs);
}

bool pairing_run(struct pairing *pairing)
{
	const struct lab *lab = pairing->lab;
	struct prune_plan *plan = &pairing->plan;
	plan->seed = prune_seed(lab->arena, plan);
	plan->batch = lab->on_slurm ? SLURM_BATCH : ((size_t)lab->jobs + 1) / 2;
	plan->score = score_pairs;
	plan->context = pairing;
	pairing->test = prune_run(lab->arena, plan);
	return !pairing->stall.rule || lab_stall_is_budget(&pairing->stall);
}
