#include "sample.h"

#include <iconv.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"

#define BAD "\xEF\xBF\xBD"

static bool is_utf8(struct str text)
{
	iconv_t converter = iconv_open("UTF-16LE", "UTF-8");
	size_t room = 4 * text.len;
	char *in = str_dup(arena, text), *out = arena_alloc(arena, room + 1, 1);
	bool whole = iconv(converter, &in, &text.len, &out, &room) == 0;
	iconv_close(converter);
	return whole;
}

TEST(each_wrong_byte_is_replaced)
{
	static const char *const samples[][2] = {
		{ "é€😀", "é€😀" },	 { "a\xFFz", "a" BAD "z" },
		{ "\xC0\x80", BAD BAD }, { "\xED\xA0\x80", BAD BAD BAD },
		{ "\xE2\x82", BAD BAD }, { "\xF4\x90\x80\x80", BAD BAD BAD BAD },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		assert_str(text_valid(arena, str_of(samples[i][0])), samples[i][1]);
}

TEST(valid_text_is_kept_and_the_rest_made_valid)
{
	const char *const *pieces = WORDS("a", "é", "€", "😀", "\x80", "\x9F", "\xA0", "\xC2", "\xE0", "\xED",
					  "\xF0", "\xF4", "\xFF");
	uint32_t seed = 1;
	for (int i = 0; i < 2000; i++) {
		struct str bytes = str_of(random_text(&seed, pieces, 4, "")),
			   valid = text_valid(arena, bytes);
		assert_true(is_utf8(valid));
		assert_int_equal(str_equal(valid, bytes), is_utf8(bytes));
	}
}

TEST(plain_text_is_what_a_terminal_would_show)
{
	static const char *const samples[][2] = {
		{ "\x1b[1;31mred\x1b(B\x1b[m\tx\n", "red\tx\n" },
		{ "a\r\nb\r\r\n", "a\nb\n" },
		{ "10%\r50%\rdone\r\nnext", "done\nnext" },
		{ "kept\r\x1b[0m\nnext", "kept\nnext" },
		{ "gone\r\x1b[K\nnext", "\nnext" },
		{ "\x1b]8;;http://x\x1b\\link\x1b]8;;\a", "link" },
		{ "a\a\b\x7Fz\x1b", "az" },
		{ "\xC2\x9B£\xE2\x80\xAE€\xE2\x80\xAC", "£€" },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		assert_str(text_plain(arena, str_of(samples[i][0])), samples[i][1]);
	assert_str(text_plain(arena, (struct str){ "a\0b", 3 }), "ab");
}

TEST(heads_and_tails_are_cut_between_lines_or_characters)
{
	assert_str(text_head(str_of("aé"), 2), "a");
	assert_str(text_tail(str_of("a\nb\nc\n\n"), 2, 99), "b\nc");
	assert_str(text_tail(str_of("aaa\nb\nc"), 9, 5), "b\nc");
	assert_str(text_tail(str_of("ééé"), 9, 3), "é");
	assert_str(text_tail(str_of("a"), 0, 9), "");
	assert_string_equal(text_line(arena, str_of(" a\nb\tc\n"), 5), "a b c");
	assert_string_equal(text_line(arena, str_of(" a ~ "), 5), "a ~");
	assert_string_equal(text_line(arena, str_of("a\177b\037"), 5), "ab");
	assert_string_equal(text_line(arena, str_of("abcdef"), 5), "ab...");
	assert_string_equal(text_line(arena, str_of("aéééé"), 7), "aé...");
}

TEST(cuts_stay_valid_and_within_their_bounds)
{
	const char *const *pieces = WORDS("a", " ", "\n", "\r", "é", "😀", "\x1b[1m");
	uint32_t seed = 1;
	for (size_t i = 0; i < 1000; i++) {
		struct str text = str_of(random_text(&seed, pieces, 20, ""));
		size_t max = i % 24;
		struct str line = str_of(text_line(arena, text, max));
		struct str cuts[] = { text_head(text, max), text_tail(text, 3, max), line };
		for (size_t j = 0; j < COUNT_OF(cuts); j++)
			assert_true(cuts[j].len <= max && is_utf8(cuts[j]));
		assert_null(strpbrk(line.ptr, "\n\r\x1b"));
	}
}

TEST(a_quoted_word_comes_back_from_the_shell_unchanged)
{
	const char *const *pieces =
		WORDS("", "a", " ", "\n", "\t", "'", "\"", "\\", "$a", "`", "(", "*", "?", "[a]", "~", "#",
		      "!", ";", "&", "|", "{a,b}", "=", "-", "%", "é", "\xFF");
	struct buf script = { .arena = arena }, expected = { .arena = arena };
	uint32_t seed = 1;
	for (int i = 0; i < 2000; i++) {
		const char *word = random_text(&seed, pieces, 4, "");
		buf_printf(&script, "printf '<%%s>' %s .\n", text_shell_quote(arena, word));
		buf_printf(&expected, "<%s><.>", word);
	}
	struct proc_spec spec = {
		.argv = WORDS("sh"), .input = buf_str(&script), .timeout_ms = 60000, .max_output = MB
	};
	assert_str(proc_run(arena, &spec).out, buf_cstr(&expected));
	assert_string_equal(text_shell_quote(arena, "src/a-1.c"), "src/a-1.c");
}

RUN_TESTS(CASE(each_wrong_byte_is_replaced), CASE(valid_text_is_kept_and_the_rest_made_valid),
	  CASE(plain_text_is_what_a_terminal_would_show),
	  CASE(heads_and_tails_are_cut_between_lines_or_characters),
	  CASE(cuts_stay_valid_and_within_their_bounds),
	  CASE(a_quoted_word_comes_back_from_the_shell_unchanged))
