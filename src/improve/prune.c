#include "improve/prune.h"

#include <stdlib.h>

#include "base/hash.h"

#define STAKE 0.5

const char *const prune_outcome_names[] = { "INCONCLUSIVE", "KEEP", "REMOVE" };

uint64_t prune_seed(struct arena *arena, const struct prune_plan *plan)
{
	struct hasher hasher;
	hasher_start(&hasher);
	hasher_add(&hasher, str_of(harness_hash(arena, plan->with)));
	hasher_add(&hasher, str_of(harness_hash(arena, plan->without)));
	vec_each(task, plan->tasks)
		hasher_add(&hasher, str_of(task->hash));
	return strtoull(str_format(arena, "%.16s", hasher_finish(arena, &hasher)), NULL, 16);
}

/* SplitMix64. The C library's generators differ between systems, and a resumed run must draw the same. */
static uint64_t next_draw(uint64_t *state)
{
	uint64_t bits = *state += 0x9e3779b97f4a7c15U;
	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
	return bits ^ (bits >> 31);
}

struct trial *prune_draw(struct arena *arena, const struct prune_plan *plan)
{
	const struct tasks *tasks = plan->tasks;
	struct trial *trials = arena_alloc(arena, 2 * plan->max_pairs, sizeof *trials);
	long *draws = arena_alloc(arena, tasks->len, sizeof *draws);
	uint64_t state = plan->seed;
	for (size_t pair = 0; pair < plan->max_pairs; pair++) {
		size_t task = next_draw(&state) % tasks->len, flip = next_draw(&state) & 1;
		/* Tasks that differ only in their hidden tests share their trials, and so a count. */
		size_t first = 0;
		while (!same(tasks->items[first].hash, tasks->items[task].hash))
			first++;
		struct trial trial = { &tasks->items[task], plan->with, "executor", ++draws[first] };
		trials[2 * pair + flip] = trial;
		trial.harness = plan->without;
		trials[2 * pair + !flip] = trial;
	}
	return trials;
}

static double score_or(const struct reward *reward, double missing)
{
	if (!reward->known)
		return missing;
	return reward->score < 0 ? 0 : reward->score > 1 ? 1 : reward->score;
}

static void count_pair(struct prune_test *test, double margin, const struct reward *with,
		       const struct reward *without)
{
	/* Passing over a pair with no reward would favour the side that loses its rewards. So each bet takes
	 * the value that is worst for it. */
	double least_gain = score_or(with, 0) - score_or(without, 1),
	       most_gain = score_or(with, 1) - score_or(without, 0);
	test->keep *= 1 + STAKE * least_gain;
	test->drop *= 1 + STAKE * (margin - most_gain);
	test->pairs++;
	if (with->known && without->known) {
		test->helped += least_gain > 0;
		test->hurt += least_gain < 0;
		test->with += score_or(with, 0);
		test->without += score_or(without, 0);
	} else {
		test->unscored++;
		test->why_unscored = with->known ? without->why : with->why;
	}
}

static bool has_ended(struct prune_test *test)
{
	if (test->keep >= PRUNE_THRESHOLD)
		test->outcome = PRUNE_KEEP;
	else if (test->drop >= PRUNE_THRESHOLD && (test->with > 0 || test->without > 0))
		test->outcome = PRUNE_REMOVE;
	else if (test->drop >= PRUNE_THRESHOLD)
		test->end = PRUNE_TOO_HARD;
	else if (test->unscored >= PRUNE_MAX_UNSCORED)
		test->end = PRUNE_UNSCORED;
	else
		return false;
	return true;
}

struct prune_test prune_run(struct arena *arena, const struct prune_plan *plan)
{
	struct prune_test test = { .keep = 1, .drop = 1 };
	const struct trial *trials = prune_draw(arena, plan);
	struct reward *rewards = arena_alloc(arena, 2 * plan->batch, sizeof *rewards);
	while (test.pairs < plan->max_pairs) {
		const struct trial *batch = trials + 2 * test.pairs;
		size_t left = plan->max_pairs - test.pairs, wanted = left < plan->batch ? left : plan->batch;
		size_t scored = plan->score(batch, wanted, rewards, &test, plan->context);
		/* In the order drawn, not the order finished, and not past the pair that decides. */
		for (size_t pair = 0; pair < scored; pair++) {
			size_t with = 2 * pair + (batch[2 * pair].harness != plan->with);
			count_pair(&test, plan->margin, &rewards[with], &rewards[with ^ 1]);
			if (has_ended(&test))
				return test;
		}
		if (scored < wanted) {
			test.end = PRUNE_INTERRUPTED;
			return test;
		}
	}
	test.end = PRUNE_OUT_OF_PAIRS;
	return test;
}

size_t prune_pairs_needed(enum prune_outcome outcome, double margin)
{
	const struct reward pass = { true, 1 }, fail = { true, 0 };
	struct prune_test test = { .keep = 1, .drop = 1 };
	while (!has_ended(&test))
		count_pair(&test, margin, &pass, outcome == PRUNE_KEEP ? &fail : &pass);
	return test.pairs;
}
