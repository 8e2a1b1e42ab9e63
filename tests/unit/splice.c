/* Whatever rein splices into a user's text, it can take out again without a trace. */
#include "unit.h"

#include "agents/wiring_edit.h"
#include "base/buf.h"
#include "base/json_edit.h"
#include "setup/block.h"

#define ROUNDS 1500
#define PICK(seed, choices) (choices)[next_random(seed) % COUNT_OF(choices)]

static void add_space(struct buf *out, uint32_t *seed)
{
	static const char *const spaces[] = { "", "", " ", "\n", "\n  ", "\r\n\t", "\n\n    " };
	buf_puts(out, PICK(seed, spaces));
}

/* Keys and brackets follow the shape of a settings file often enough to reach every branch. */
static void add_value(struct buf *out, uint32_t *seed, size_t depth)
{
	static const char *const scalars[] = {
		"null", "-1.50e3", "true", "\"\"", "\"]}\\\\\"", "\"/*\\\"//\""
	};
	static const char *const keys[] = { "hooks", "Stop", "PreToolUse", "x" };
	static const char usual[] = "{{[{[";
	if (depth >= strlen(usual) || next_random(seed) % 12 == 0) {
		buf_puts(out, PICK(seed, scalars));
		return;
	}
	bool is_object = (usual[depth] == '{') == (next_random(seed) % 12 != 0);
	buf_putc(out, is_object ? '{' : '[');
	for (size_t i = 0, count = next_random(seed) % 3, first = next_random(seed) % 2; i < count; i++) {
		buf_puts(out, i ? "," : "");
		add_space(out, seed);
		if (is_object)
			buf_printf(out, "\"%s\":", keys[first + i]);
		add_space(out, seed);
		add_value(out, seed, depth + 1);
	}
	add_space(out, seed);
	buf_putc(out, is_object ? '}' : ']');
}

static bool hooks_come_and_go(struct str original)
{
	const struct agent *agent = &agents[AGENT_CODEX];
	json_object *blanks = json_new(arena);
	struct str text = original;
	bool added = wiring_add(arena, agent, 300, &text, blanks, NULL);
	if (added) {
		struct wired_hook hook;
		assert_true(wiring_find(arena, agent, json_parse(arena, text, NULL), "Stop", &hook));
		struct str again = text;
		assert_true(wiring_add(arena, agent, 300, &again, blanks, NULL));
		assert_str(again, text.ptr);
		assert_true(wiring_remove(arena, agent, &text, blanks, NULL));
	}
	assert_str(text, original.ptr);
	return added;
}

TEST(hooks_leave_no_trace_in_random_settings)
{
	uint32_t seed = 1;
	size_t accepted = 0;
	for (size_t round = 0; round < ROUNDS; round++) {
		struct buf text = { .arena = arena };
		add_value(&text, &seed, 0);
		add_space(&text, &seed);
		if (round % 3 == 0)
			text.ptr[next_random(&seed) % text.len] = PICK(&seed, "\"\\/,:[]{}'x\f");
		accepted += hooks_come_and_go(buf_str(&text));
		arena_free(arena);
	}
	assert_in_range(accepted, ROUNDS / 4, ROUNDS - ROUNDS / 4);
}

TEST(a_block_leaves_no_trace_in_random_markdown)
{
	static const char *const pieces[] = { "\n",   "\n",	      "\r\n",		" ",
					      "text", "\xef\xbb\xbf", "\n```\nx\n```\n" };
	uint32_t seed = 1;
	for (size_t round = 0; round < ROUNDS; round++) {
		struct buf original = { .arena = arena };
		for (size_t count = next_random(&seed) % 6; count > 0; count--)
			buf_puts(&original, PICK(&seed, pieces));
		struct str text = buf_str(&original);
		struct block block;
		for (const char *const *body = WORDS("one\n\ntwo", "three"); *body; body++) {
			assert_true(block_find(arena, text, BLOCK_MARKDOWN, &block, NULL));
			text = block_put(arena, text, &block, str_of(*body));
			assert_true(block_find(arena, text, BLOCK_MARKDOWN, &block, NULL));
			assert_str(block.body, *body);
		}
		assert_str(block_remove(arena, text, &block), buf_cstr(&original));
		arena_free(arena);
	}
}

TEST(comments_are_blanked_but_not_inside_strings)
{
	assert_str(json_without_comments(arena, str_of("[\"a//\\\"\", /* \"\n */ 1] // x\n/* open")),
		   "[\"a//\\\"\",     \n    1]     \n/* open");
}

RUN_TESTS(CASE(hooks_leave_no_trace_in_random_settings), CASE(a_block_leaves_no_trace_in_random_markdown),
	  CASE(comments_are_blanked_but_not_inside_strings))
