/* The pruning code itself, on agents whose true pass rates are known. */
#include "unit.h"

#include <stdlib.h>

#include "improve/prune.h"

#define EXPERIMENTS 10000
#define MAX_PAIRS 200

/* The pass rates on an easy and a hard task. */
struct truth {
	const char *title;
	double with[2], without[2];
	double lost; /* the share of failures without the component that have no reward */
};

struct world {
	const struct truth *truth;
	uint64_t seed;
	size_t budget; /* of pairs */
};

static struct task task_list[] = { { .hash = "easy" }, { .hash = "hard" } };
static const struct tasks tasks = { task_list, COUNT_OF(task_list) };
static const struct harness with, without;

/* As in the store, a trial that is asked for again has the same result. */
static double luck(const struct world *world, const struct trial *trial, uint64_t purpose)
{
	uint64_t side = trial->harness == &with, task = (uint64_t)(trial->task - task_list);
	uint64_t bits = world->seed << 20 | (uint64_t)trial->replicate << 3 | task << 2 | side << 1 | purpose;
	for (int round = 0; round < 3; round++)
		bits = (bits ^ (bits >> 33)) * 0xff51afd7ed558ccdU;
	return (double)(bits >> 11) / (double)(UINT64_C(1) << 53);
}

static size_t play(const struct trial *trials, size_t pairs, struct reward *rewards,
		   const struct prune_test *so_far, void *context)
{
	const struct world *world = context;
	if (pairs > world->budget - so_far->pairs)
		pairs = world->budget - so_far->pairs;
	for (size_t i = 0; i < 2 * pairs; i++) {
		bool has = trials[i].harness == &with;
		const double *rates = has ? world->truth->with : world->truth->without;
		bool passed = luck(world, &trials[i], 0) < rates[trials[i].task - task_list];
		bool lost = !has && !passed && luck(world, &trials[i], 1) < world->truth->lost;
		rewards[i] = (struct reward){ !lost, passed, "lost" };
	}
	return pairs;
}

static struct prune_test experiment(const struct truth *truth, uint64_t seed, size_t batch, size_t budget)
{
	struct world world = { truth, seed, budget };
	struct prune_plan plan = { &tasks, &with, &without, seed, 0.1, MAX_PAIRS, batch, play, &world };
	struct prune_test test = prune_run(arena, &plan);
	arena_free(arena);
	return test;
}

struct shares {
	double keep, remove;
};

static struct shares simulate(struct truth truth)
{
	size_t outcomes[3] = { 0 }, ended_at[MAX_PAIRS + 1] = { 0 }, median = 0;
	for (uint64_t seed = 1; seed <= EXPERIMENTS; seed++) {
		struct prune_test test = experiment(&truth, seed, 1 + seed % 8, MAX_PAIRS);
		outcomes[test.outcome]++;
		ended_at[test.pairs]++;
	}
	for (size_t seen = 0; (seen += ended_at[median]) < EXPERIMENTS / 2;)
		median++;
	struct shares shares = { (double)outcomes[PRUNE_KEEP] / EXPERIMENTS,
				 (double)outcomes[PRUNE_REMOVE] / EXPERIMENTS };
	print_message("# %s: KEEP %.1f%%, REMOVE %.1f%%, median %zu pairs\n", truth.title, 100 * shares.keep,
		      100 * shares.remove, median);
	return shares;
}

TEST(what_does_not_help_is_kept_in_at_most_5_percent)
{
	assert_true(simulate((struct truth){ "90 -> 90", { 0.9, 0.9 }, { 0.9, 0.9 } }).keep <= 0.05);
	assert_true(simulate((struct truth){ "50 -> 50", { 0.5, 0.5 }, { 0.5, 0.5 } }).keep <= 0.05);
	assert_true(
		simulate((struct truth){ "helps one task as it hurts the other", { 1, 0 }, { 0, 1 } }).keep <=
		0.05);
}

TEST(what_is_worth_the_margin_is_removed_in_at_most_5_percent)
{
	assert_true(simulate((struct truth){ "100 -> 90", { 1, 1 }, { 0.9, 0.9 } }).remove <= 0.05);
	assert_true(simulate((struct truth){ "90 -> 80", { 0.9, 0.9 }, { 0.8, 0.8 } }).remove <= 0.05);
	assert_true(simulate((struct truth){ "55 -> 45", { 0.55, 0.55 }, { 0.45, 0.45 } }).remove <= 0.05);
	assert_true(simulate((struct truth){ "all the loss on one task", { 1, 0.3 }, { 1, 0.1 } }).remove <=
		    0.05);
	assert_true(
		simulate((struct truth){ "100 -> 90, failures lose their reward", { 1, 1 }, { 0.9, 0.9 }, 1 })
			.remove <= 0.05);
}

TEST(a_clear_case_is_decided)
{
	assert_true(simulate((struct truth){ "100 -> 0", { 1, 1 }, { 0, 0 } }).keep == 1);
	assert_true(simulate((struct truth){ "90 -> 70", { 0.9, 0.9 }, { 0.7, 0.7 } }).keep > 0.99);
	assert_true(simulate((struct truth){ "100 -> 100", { 1, 1 }, { 1, 1 } }).remove == 1);
	assert_true(simulate((struct truth){ "70 -> 90", { 0.7, 0.7 }, { 0.9, 0.9 } }).remove > 0.99);
	assert_int_equal(prune_pairs_needed(PRUNE_KEEP, 0.1), 8);
	assert_int_equal(prune_pairs_needed(PRUNE_REMOVE, 0.1), 62);
}

TEST(tasks_that_never_pass_remove_nothing)
{
	struct prune_test test = experiment(&(struct truth){ 0 }, 1, 1, MAX_PAIRS);
	assert_int_equal(test.outcome, PRUNE_INCONCLUSIVE);
	assert_int_equal(test.end, PRUNE_TOO_HARD);
}

TEST(the_size_of_a_batch_changes_nothing)
{
	const struct truth truth = { "", { 0.9, 0.6 }, { 0.8, 0.6 } };
	for (uint64_t seed = 1; seed <= 300; seed++) {
		size_t budget = seed % 2 ? MAX_PAIRS : 37;
		struct prune_test alone = experiment(&truth, seed, 1, budget),
				  together = experiment(&truth, seed, 2 + seed % 63, budget);
		assert_int_equal(alone.outcome, together.outcome);
		assert_int_equal(alone.end, together.end);
		assert_int_equal(alone.pairs, together.pairs);
		assert_true(alone.keep == together.keep && alone.drop == together.drop);
	}
}

TEST(no_trial_is_drawn_twice_and_more_pairs_keep_the_first)
{
	struct task twins[] = { { .hash = "a" }, { .hash = "b" }, { .hash = "a" } };
	struct prune_plan plan = { &(struct tasks){ twins, 3 }, &with, &without, 7, 0.1, 50 };
	const struct trial *few = prune_draw(arena, &plan);
	plan.max_pairs = 100;
	const struct trial *many = prune_draw(arena, &plan);
	assert_memory_equal(few, many, 100 * sizeof *few);
	size_t with_first = 0;
	for (size_t i = 0; i < 200; i++) {
		with_first += i % 2 == 0 && many[i].harness == &with;
		for (size_t k = 0; k < i; k++)
			assert_false(same(many[i].task->hash, many[k].task->hash) &&
				     many[i].harness == many[k].harness &&
				     many[i].replicate == many[k].replicate);
	}
	assert_in_range(with_first, 35, 65);
}

RUN_TESTS(CASE(what_does_not_help_is_kept_in_at_most_5_percent),
	  CASE(what_is_worth_the_margin_is_removed_in_at_most_5_percent), CASE(a_clear_case_is_decided),
	  CASE(tasks_that_never_pass_remove_nothing), CASE(the_size_of_a_batch_changes_nothing),
	  CASE(no_trial_is_drawn_twice_and_more_pairs_keep_the_first))
