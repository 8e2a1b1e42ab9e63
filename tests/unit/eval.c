#include "unit.h"

#include "improve/eval.h"

#define assert_near(value, expected) assert_float_equal((float)(value), (float)(expected), 0.0005F)

/* A word for each task, with a character for each run: 1 passed, 0 failed, ? has no reward. */
static struct evaluation judge(const char *ours, const char *theirs)
{
	static const struct harness first, second;
	size_t runs = strcspn(ours, " "), task_count = (strlen(ours) + 1) / (runs + 1), count;
	struct tasks tasks = { arena_alloc(arena, task_count, sizeof(struct task)), task_count };
	struct eval_plan plan = { &tasks, { { "A", &first }, { "B", &second } }, theirs ? 2 : 1, runs };
	const struct trial *trials = eval_trials(arena, &plan, &count);
	struct trial_result *results = arena_alloc(arena, count, sizeof *results);
	struct reward *rewards = arena_alloc(arena, count, sizeof *rewards);
	for (size_t i = 0; i < count; i++) {
		const char *marks = trials[i].harness == &first || !theirs ? ours : theirs;
		char mark = marks[(size_t)(trials[i].task - tasks.items) * (runs + 1) +
				  (size_t)trials[i].replicate - 1];
		results[i].valid = true;
		rewards[i] = (struct reward){ mark != '?', mark == '1', "lost" };
	}
	return eval_judge(arena, &plan, results, rewards);
}

TEST(intervals_and_the_sign_test_have_their_known_values)
{
	assert_near(odds_interval(1, 10).low, 0.7225);
	assert_true(odds_interval(1, 10).high == 1 && odds_interval(0, 10).low == 0);
	assert_near(odds_interval(0.8, 10).low, 0.4902);
	assert_near(odds_interval(0.8, 10).high, 0.9433);
	assert_near(odds_of_split(0, 0), 1);
	assert_near(odds_of_split(3, 3), 1);
	assert_near(odds_of_split(4, 3), 1);
	assert_near(odds_of_split(5, 0), 0.0625);
	assert_near(odds_of_split(1, 9), 0.02148);
	assert_near(odds_of_split(5100, 4900), 0.04659);
}

TEST(more_runs_of_the_same_tasks_say_no_more_of_other_tasks)
{
	struct experiment_arm once = judge("1 0", NULL).scores[0],
			      often = judge("11111111 00000000", NULL).scores[0];
	assert_near(often.low, once.low);
	assert_near(often.high, once.high);
	assert_near(often.rerun_low, 0.28);
}

TEST(a_comparison_claims_only_what_the_runs_show)
{
	assert_int_equal(judge("1 1 1 1 1", "0 0 0 0 0").claim, CLAIM_NONE);
	assert_int_equal(judge("1 1 1 1 1 1", "0 0 0 0 0 0").claim, CLAIM_SUCH_TASKS);
	assert_int_equal(judge("111111 111111", "000000 111111").claim, CLAIM_THESE_TASKS);
	assert_int_equal(judge("1 1 1 1 1 1 1", "0 0 0 0 0 0 ?").claim, CLAIM_NONE);
	assert_true(
		str_starts(str_of(judge("000000", "111111").summary), "With B more runs pass than with A"));
}

TEST(only_the_first_harness_gives_the_verdict)
{
	assert_int_equal(judge("11", "00").verdict, APPROVE);
	assert_int_equal(judge("10", "11").verdict, REVISE);
}

TEST(a_missing_reward_is_no_score)
{
	struct evaluation found = judge("1? ??", NULL);
	assert_int_equal(found.verdict, ABSTAIN);
	assert_int_equal(found.scores[0].runs, 1);
	assert_int_equal(found.scores[0].unscored, 3);
	assert_near(found.scores[0].rate, 1);
}

TEST(equal_harnesses_are_told_apart_in_at_most_5_percent)
{
	uint32_t seed = 1;
	int claims = 0;
	for (int experiment = 0; experiment < 2000; experiment++) {
		char sides[2][12 * 5];
		for (size_t i = 0; i < sizeof sides[0]; i++)
			for (size_t side = 0; side < 2; side++)
				sides[side][i] =
					(char)(i % 5 == 4 ? ' ' : '0' + (next_random(&seed) % 12 <= i / 5));
		sides[0][sizeof sides[0] - 1] = '\0';
		claims += judge(sides[0], sides[1]).claim != CLAIM_NONE;
		arena_free(arena);
	}
	assert_in_range(claims, 1, 100);
}

RUN_TESTS(CASE(intervals_and_the_sign_test_have_their_known_values),
	  CASE(more_runs_of_the_same_tasks_say_no_more_of_other_tasks),
	  CASE(a_comparison_claims_only_what_the_runs_show), CASE(only_the_first_harness_gives_the_verdict),
	  CASE(a_missing_reward_is_no_score), CASE(equal_harnesses_are_told_apart_in_at_most_5_percent))
