#include "unit.h"

#define CMARK_NO_SHORT_NAMES
#include <cmark.h>

#include "records/markdown.h"

TEST(markup_becomes_text_and_what_github_would_link_becomes_code)
{
	static const char *const samples[][2] = {
		{ "free_shipping(total) is off by one.", "free_shipping(total) is off by one." },
		{ "Fixes #12, cc @team", "Fixes `#12,` cc `@team`" },
		{ "closes GH-3 and https://example.com/1", "closes `GH-3` and `https://example.com/1`" },
		{ "<img src=x> [a](b) *c* &#64;d", "\\<img src=x\\> \\[a\\](b) \\*c\\* `&#64;d`" },
		{ "use `a < b` here, and ` alone", "use `a < b` here, and \\` alone" },
		{ "1. one\n- two", "1\\. one - two" },
		{ "\033[31mAPI_TOKEN=\033[0mhunter2", "API_TOKEN=\\*\\*\\*" },
		{ NULL, "" },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		assert_string_equal(markdown_text(arena, samples[i][0], 100), samples[i][1]);
	assert_string_equal(markdown_code(arena, "`a`", 100), "`` `a` ``");
}

TEST(a_secret_is_masked_before_it_is_cut)
{
	assert_string_equal(markdown_code(arena, "see ghp_0123456789abcdefghijklmnop", 20), "`see ***`");
}

static const char *random_text(uint32_t *seed)
{
	static const char *const pieces[] = {
		"`", "``", "```",	 "\\",	     " ",   " ",    "\n", "@a", "#1", "GH-2", "a", "1",
		".", ")",  "http://a.b", "www.a.b",  "<b>", "<!--", "[",  "](", "!",  "*",    "_", "-",
		"+", "=",  "&#64;",	 "&commat;", "~~~", ">",    "|",  ":",	"\t", "é"
	};
	struct buf text = { .arena = arena };
	for (uint32_t count = next_random(seed) % 12; count--;)
		buf_puts(&text, pieces[next_random(seed) % COUNT_OF(pieces)]);
	return buf_cstr(&text);
}

/* What a reader gets outside code, with a mark for each node that is neither text nor code. */
static const char *rendered(const char *markdown)
{
	struct buf out = { .arena = arena };
	cmark_node *document = cmark_parse_document(markdown, strlen(markdown), CMARK_OPT_DEFAULT);
	cmark_iter *walk = cmark_iter_new(document);
	for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
		cmark_node *node = cmark_iter_get_node(walk);
		if (cmark_node_get_type(node) == CMARK_NODE_TEXT)
			buf_puts(&out, cmark_node_get_literal(node));
		else if (cmark_node_get_type(node) == CMARK_NODE_CODE)
			buf_putc(&out, ' ');
		else if (event == CMARK_EVENT_ENTER)
			buf_printf(&out, "{%s}", cmark_node_get_type_string(node));
	}
	cmark_iter_free(walk);
	cmark_node_free(document);
	return buf_cstr(&out);
}

TEST(no_text_is_more_than_one_paragraph_of_words_and_code)
{
	uint32_t seed = 5;
	for (int i = 0; i < 5000; i++) {
		const char *text = random_text(&seed), *markdown = markdown_text(arena, text, 40);
		struct str shown = str_of(rendered(markdown));
		str_skip(&shown, "{document}");
		str_skip(&shown, "{paragraph}");
		for (const char *const *bad = WORDS("{", "@", "#", "://", "www.", "GH-"); *bad; bad++)
			if (str_contains(shown, *bad))
				fail_msg("%s\nbecame %s\nand reads %s", text, markdown, shown.ptr);
	}
}

TEST(no_text_leaves_its_block)
{
	uint32_t seed = 6;
	for (int i = 0; i < 2000; i++) {
		struct buf out = { .arena = arena };
		markdown_add_block(&out, random_text(&seed), 20);
		buf_puts(&out, "after");
		assert_string_equal(rendered(buf_cstr(&out)), "{document}{code_block}{paragraph}after");
	}
}

TEST(remarks_past_what_github_takes_are_counted)
{
	struct remarks remarks = { 0 };
	struct buf out = { .arena = arena };
	const char *noise = memset(arena_alloc(arena, 5001, 1), '*', 5000);
	for (int i = 0; i < 300; i++)
		vec_push(arena, &remarks,
			 { noise, SEVERITY_MINOR, REMARK_OPEN, noise, 1, noise, noise, noise, noise });
	vec_push(arena, &remarks,
		 { "code-reviewer", SEVERITY_BLOCKING, REMARK_OPEN, "a.c", 7, "x", "It leaks.", "Free it." });
	markdown_add_remarks(&out, &remarks);
	assert_true(out.len < 60000);
	assert_true(str_starts(buf_str(&out),
			       "### Blocking findings\n\n"
			       "- `a.c:7`: It leaks. (blocking, code-reviewer)\n  - Fix: Free it.\n"));
	assert_true(str_ends(buf_str(&out), " more, for which there is no room here\n\n"));
}

RUN_TESTS(CASE(markup_becomes_text_and_what_github_would_link_becomes_code),
	  CASE(a_secret_is_masked_before_it_is_cut),
	  CASE(no_text_is_more_than_one_paragraph_of_words_and_code), CASE(no_text_leaves_its_block),
	  CASE(remarks_past_what_github_takes_are_counted))
