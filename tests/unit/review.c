#include "flow/review.h"

#include "unit.h"

static struct remark open_at(int64_t line, const char *quote, enum severity severity)
{
	return (struct remark){ "code-reviewer",
				severity,
				REMARK_OPEN,
				"cart.js",
				line,
				quote,
				str_format(arena, "Wrong at %d.", (int)line) };
}

/* Takes in a round, and gives "LINE:STATE" for each remark of all rounds. */
static const char *after_round(struct remarks *all, int64_t round, const struct remark *found, size_t count)
{
	struct remarks fresh = { 0 };
	struct strings states = { 0 };
	for (size_t i = 0; i < count; i++)
		vec_push(arena, &fresh, found[i]);
	review_carry_over(arena, all, &fresh, round);
	vec_each(remark, all)
		strings_add(arena, &states,
			    str_format(arena, "%d:%s", (int)remark->line, remark_state_names[remark->state]));
	return strings_join(arena, &states, " ");
}

TEST(what_is_found_again_stays_open_and_the_rest_is_fixed)
{
	struct remarks all = { 0 };
	struct remark first[] = { open_at(2, "price / 10", SEVERITY_BLOCKING),
				  open_at(9, "eval(text)", SEVERITY_IMPORTANT) };
	assert_string_equal(after_round(&all, 1, first, 2), "2:open 9:open");
	all.items[0].state = all.items[1].state = REMARK_UNREVIEWED;

	struct remark moved = open_at(5, "const off = price/10;", SEVERITY_BLOCKING);
	assert_string_equal(after_round(&all, 2, &moved, 1), "5:open 9:fixed");
	assert_int_equal(review_verdict(&all), REVISE);
	assert_string_equal(after_round(&all, 3, NULL, 0), "5:fixed 9:fixed");
	assert_int_equal(review_verdict(&all), APPROVE);
	assert_string_equal(after_round(&all, 4, &first[1], 1), "5:fixed 9:open");
}

TEST(one_quote_in_two_places_is_two_remarks)
{
	struct remarks all = { 0 };
	struct remark both[] = { open_at(2, "eval(text)", SEVERITY_MINOR),
				 open_at(40, "eval(text)", SEVERITY_MINOR) };
	assert_string_equal(after_round(&all, 1, both, 2), "2:open 40:open");
	assert_string_equal(after_round(&all, 2, both, 2), "2:open 40:open");
	both[1].line = 38;
	assert_string_equal(after_round(&all, 3, &both[1], 1), "2:fixed 38:open");
}

TEST(what_was_put_off_stays_so_unless_it_blocks)
{
	struct remarks all = { 0 };
	struct remark remark = open_at(2, "price / 10", SEVERITY_IMPORTANT);
	after_round(&all, 1, &remark, 1);
	all.items[0].state = REMARK_DEFERRED;
	assert_string_equal(after_round(&all, 2, NULL, 0), "2:deferred");
	assert_string_equal(after_round(&all, 3, &remark, 1), "2:deferred");
	remark.severity = SEVERITY_BLOCKING;
	assert_string_equal(after_round(&all, 4, &remark, 1), "2:open");
}

TEST(a_quote_of_the_old_code_is_discarded_once_and_reopens_nothing)
{
	struct remarks all = { 0 };
	struct remark remark = open_at(2, "price / 10", SEVERITY_BLOCKING);
	after_round(&all, 1, &remark, 1);
	remark.state = REMARK_DISCARDED;
	assert_string_equal(after_round(&all, 2, &remark, 1), "2:fixed 2:discarded");
	assert_string_equal(after_round(&all, 3, &remark, 1), "2:fixed 2:discarded");
	assert_string_equal(review_counts(arena, &all), "no finding; 1 discarded");
}

RUN_TESTS(CASE(what_is_found_again_stays_open_and_the_rest_is_fixed),
	  CASE(one_quote_in_two_places_is_two_remarks), CASE(what_was_put_off_stays_so_unless_it_blocks),
	  CASE(a_quote_of_the_old_code_is_discarded_once_and_reopens_nothing))
