#include "base/buf.h"
#include "imports/js/forms.h"
#include "imports/js/horizon.h"
#include "sample.h"

#define FILLER "\nmodule.exports = { imported, undefined, required: true };\n"

static struct str horizon_of(const char *source)
{
	return js_horizon(arena, str_of(source));
}

TEST(it_ends_at_the_last_keyword_that_imports)
{
	assert_str(horizon_of(""), "");
	assert_str(horizon_of(FILLER), "");
	assert_str(horizon_of("require('a'); import b from 'b'" FILLER), "require('a'); import");
	assert_str(horizon_of("require('a'); require(b); // an import, or an export" FILLER), "require");
}

static const char *repeated(const char *piece)
{
	struct buf text = { .arena = arena };
	for (int i = 0; i < 1000; i++)
		buf_puts(&text, piece);
	buf_puts(&text, FILLER);
	return buf_cstr(&text);
}

/* Nothing is imported here, but to learn that, each repeat would read all that follow it. */
TEST(it_gives_up_before_it_takes_quadratic_time)
{
	assert_true(horizon_of(repeated("import /* ")).len > 5000);
	assert_true(horizon_of(repeated("require")).len > 5000);
	assert_true(horizon_of(repeated("import_")).len > 5000);
	assert_str(horizon_of(repeated("import; ")), "");
}

/* The slow way: to try every place. */
static size_t end_of_last_keyword(struct str source)
{
	for (size_t at = source.len; at--;) {
		struct js_lexer lexer = { .cursor = source.ptr + at, .end = source.ptr + source.len };
		struct js_found found = { arena };
		int token = js_lex(&lexer);
		if (js_starts_form(token))
			js_form_read(&found, lexer, token, JS_END);
		if (found.imports.len)
			return (size_t)(lexer.cursor - source.ptr);
	}
	return 0;
}

TEST(no_import_lies_beyond_it)
{
	const char *const *pieces =
		WORDS("import", "export", "require", "define", "import'a'", "export*from'a'", "require('a')",
		      "define(['a'", "('a')", " a from 'a'", "{ a }", "from", "'a'", " ", "\n", "\xC2\xA0",
		      "/*", "*/", "//", "s", "`", FILLER);
	uint32_t seed = 1;
	size_t importing = 0;
	for (int i = 0; i < 3000; i++) {
		struct str source = str_of(random_text(&seed, pieces, 12, ""));
		size_t needed = end_of_last_keyword(source);
		assert_in_range(js_horizon(arena, source).len, needed, source.len);
		importing += needed > 0;
	}
	assert_in_range(importing, 1000, 2500);
}

RUN_TESTS(CASE(it_ends_at_the_last_keyword_that_imports), CASE(it_gives_up_before_it_takes_quadratic_time),
	  CASE(no_import_lies_beyond_it))
