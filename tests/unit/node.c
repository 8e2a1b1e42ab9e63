#include "sample.h"

#include "base/buf.h"
#include "base/node.h"

static const struct node *parsed(const char *source)
{
	struct node_error err;
	const struct node *root = node_parse(arena, str_of(source), &err);
	if (!root)
		fail_msg("line %d: %s in:\n%s", err.line, err.message, source);
	return root;
}

TEST(a_tree_knows_its_lines_and_kinds)
{
	const struct node *root =
		parsed("\xEF\xBB\xBF# note\r\na: 12\r\n\r\nb: [x, y]\r\nc:\r\nd: 'null'\r\ne: OFF\r\n");
	long number = 0;
	bool flag = true;
	assert_true(node_long(node_get(root, "a"), &number) && number == 12);
	assert_true(node_bool(node_get(root, "e"), &flag) && !flag);
	assert_int_equal(node_find(root, "b")->line, 4);
	assert_int_equal(node_strings(arena, node_get(root, "b")).len, 2);
	assert_int_equal(node_strings(arena, node_get(root, "a")).len, 1);
	assert_null(node_text(node_get(root, "c")));
	assert_string_equal(node_text(node_get(root, "d")), "null");
	assert_null(node_get(node_get(root, "absent"), "deeper"));
	assert_int_equal(parsed("# nothing\n")->kind, NODE_NULL);
}

TEST(own_keys_beat_merged_ones_and_earlier_merges_beat_later)
{
	const struct node *map =
		node_get(parsed("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}"), "c");
	assert_string_equal(node_text(node_get(map, "x")), "3");
	assert_string_equal(node_text(node_get(map, "y")), "1");
	assert_string_equal(node_text(node_get(map, "z")), "2");
}

static const char *alias_bomb(void)
{
	struct buf source = { .arena = arena };
	buf_puts(&source, "[&a0 x");
	for (int i = 0; i < 40; i++)
		buf_printf(&source, ", &a%d [*a%d, *a%d]", i + 1, i, i);
	return str_format(arena, "%s]", buf_cstr(&source));
}

TEST(an_error_gives_its_line_and_a_fix)
{
	const struct {
		const char *source;
		int line;
		const char *fix;
	} samples[] = {
		{ "a:\n\tb: 1", 2, "spaces" },
		{ "a: 1\nb: 'x\nc: 2\n", 2, "Close the quote" },
		{ "a: 1\nb: *.c", 2, "starts with '*'" },
		{ "a: echo b: c", 1, "holds ': '" },
		{ "a: ! grep x", 1, "quotes" },
		{ "a: \"\\0\"", 1, "Remove" },
		{ "a: 1\n\nb: \xFF", 3, "UTF-8" },
		{ "{\"a\": \"\\ud83d\\ude00\"}", 1, "the character itself" },
		{ "a: 1\n---\nb: 2", 3, "'---'" },
		{ "a: &a [*a]", 1, "quotes" },
		{ alias_bomb(), 1, "fewer aliases" },
		{ memset(str_format(arena, "%100s", ""), '[', 100), 1, "bracket" },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++) {
		struct node_error err;
		assert_null(node_parse(arena, str_of(samples[i].source), &err));
		if (err.line != samples[i].line || !strstr(err.fix, samples[i].fix))
			fail_msg("%s\ngave line %d: %s", samples[i].source, err.line, err.fix);
	}
}

TEST(quoted_text_reads_back_the_same_in_any_context)
{
	const char *const *pieces =
		WORDS("", "a", "a", "a", " ", "\n", "\t", "\x7F", ":", "#", "-", "...", "'", "\"", "\\", "{",
		      "]", ",", "*", "&", "!", "|", "?", "%", "~", "null", "no", "1", "é", "😀", "\xC2\x85",
		      "\xC2\x9B", "\xC2\xA0", "\xE2\x80\xA8", "\xE2\x80\xA9", "\xEF\xBB\xBF", "\xEF\xBF\xBF");
	uint32_t seed = 1;
	for (int i = 0; i < 4000; i++) {
		const char *text = random_text(&seed, pieces, 4, ""), *quoted = node_quote(arena, text);
		const struct node *block = parsed(str_format(arena, "%s: %s # note\n", quoted, quoted));
		const struct node *flow = parsed(str_format(arena, "{%s: %s}", quoted, quoted));
		assert_str(str_of(node_text(node_get(block, text))), text);
		assert_str(str_of(node_text(node_get(flow, text))), text);
	}
	assert_string_equal(node_quote(arena, "npm run test:unit"), "npm run test:unit");
	assert_string_equal(node_quote(arena, "no"), "\"no\"");
}

RUN_TESTS(CASE(a_tree_knows_its_lines_and_kinds),
	  CASE(own_keys_beat_merged_ones_and_earlier_merges_beat_later),
	  CASE(an_error_gives_its_line_and_a_fix), CASE(quoted_text_reads_back_the_same_in_any_context))
