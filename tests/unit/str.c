#include "unit.h"

#include <limits.h>

#include "base/buf.h"
#include "base/list.h"

TEST(slices_never_read_past_their_end)
{
	struct str s = str_take(str_of("abcdef"), 3);
	assert_true(str_is(s, "abc") && str_starts(s, "") && str_ends(s, "bc"));
	assert_false(str_starts(s, "abcd") || str_ends(s, "xabc") || str_contains(s, "cd"));
	assert_str(str_take(s, 9), "abc");
	assert_str(str_drop(s, 9), "");
	assert_str(str_trim((struct str){ 0 }), "");
	assert_str(str_trim(str_without_bom(str_of("\xEF\xBB\xBF \t a b\r\n"))), "a b");
}

TEST(a_cut_splits_at_the_first_separator)
{
	struct str before, after;
	assert_true(str_cut(str_of("a::b::c"), "::", &before, &after));
	assert_str(before, "a");
	assert_str(after, "b::c");
	assert_false(str_cut(str_of("a:"), "::", &before, &after));
	assert_str(before, "a:");
	assert_str(after, "");
}

TEST(lines_lose_their_endings)
{
	static const char *const samples[][2] = {
		{ "", "" },
		{ "\n", "[]" },
		{ "a\r\n\nb", "[a][][b]" },
		{ "a\rb\n", "[a\rb]" },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++) {
		struct buf out = { .arena = arena };
		for (struct str rest = str_of(samples[i][0]), line; str_next_line(&rest, &line);)
			buf_printf(&out, "[%.*s]", STR_ARG(line));
		assert_string_equal(buf_cstr(&out), samples[i][1]);
	}
}

TEST(only_a_whole_integer_that_fits_is_a_number)
{
	static const long numbers[] = { 0, 7, -12, LONG_MAX, -LONG_MAX };
	long value;
	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		assert_true(str_to_long(str_of(str_format(arena, "%ld", numbers[i])), &value));
		assert_int_equal(value, numbers[i]);
	}
	const char *const *word = WORDS("", "-", "+1", " 1", "1 ", "1.5", "0x1", "9223372036854775808");
	for (value = 5; *word; word++)
		assert_false(str_to_long(str_of(*word), &value));
	assert_int_equal(value, 5);
}

TEST(formatting_is_whole_at_every_length)
{
	struct buf all = { .arena = arena };
	size_t total = 0;
	for (int width = 1; width < 600; width++) {
		assert_int_equal(strlen(str_format(arena, "%*d", width, 1)), width);
		buf_printf(&all, "%*d", width, 1);
		total += (size_t)width;
		assert_int_equal(strlen(buf_cstr(&all)), total);
	}
}

TEST(lists_are_sorted_searched_and_worded)
{
	struct strings list = strings_of(arena, WORDS("test", "lint", "build", "lint"));
	strings_sort(&list);
	assert_string_equal(strings_prose(arena, &list, "or"), "build, lint or test");
	assert_true(strings_have_sorted(&list, "test"));
	assert_false(strings_have_sorted(&list, "tes") ||
		     strings_have_sorted(&(struct strings){ 0 }, "test"));
	assert_string_equal(strings_nearest(&list, "biuld"), "build");
	assert_null(strings_nearest(&list, "deploy"));
}

RUN_TESTS(CASE(slices_never_read_past_their_end), CASE(a_cut_splits_at_the_first_separator),
	  CASE(lines_lose_their_endings), CASE(only_a_whole_integer_that_fits_is_a_number),
	  CASE(formatting_is_whole_at_every_length), CASE(lists_are_sorted_searched_and_worded))
