#include "base/tape.h"

#include "base/clock.h"
#include "base/json.h"
#include "unit.h"

static struct str decoded(const char *literal)
{
	return cell_text(arena, tape_parse(arena, str_of(str_format(arena, "[\"%s\"]", literal))) + 1);
}

TEST(members_are_found_past_nested_ones)
{
	const struct cell *root = tape_parse(
		arena,
		str_of(" {\"a\": {\"b\": [1, {\"c\": 2}]}, \"b\": \"\\\\\", \"c\": -12.5e3, \"d\": null} "));
	assert_str(cell_json(cell_get(root, "a")), "{\"b\": [1, {\"c\": 2}]}");
	assert_str(cell_text(arena, cell_get(root, "b")), "\\");
	assert_int_equal(cell_int(cell_get(root, "c")), -12500);
	assert_null(cell_get(root, "d"));
	assert_null(cell_get(cell_get(root, "b"), "a"));
}

TEST(escapes_become_valid_utf8)
{
	assert_str(decoded("\\n\\t\\\"\\/\\u0041\\u00e9\\u20ac\\ud83d\\ude00"), "\n\t\"/Aé€😀");
	assert_str(decoded("\\ud83d-\\ude00\\ud83d\\u0041"), "\uFFFD-\uFFFD\uFFFDA");
	assert_int_equal(decoded("a\\u0000b").len, 3);
}

TEST(what_is_not_json_is_refused)
{
	for (const char *const *text = WORDS("", "1", "{\"a\"}", "{\"a\":}", "{a:1}", "[1,]", "[1 2]",
					     "[nul]", "[x1]", "[1]]", "{}{}", "[\"a\\\"]", "[1}");
	     *text; text++)
		assert_null(tape_parse(arena, str_of(*text)));
}

TEST(every_start_of_a_text_gives_only_whole_values)
{
	struct str text = str_of("{\"a\":1234,\"b\":[\"x\\\"y\",true,{\"c\":\"d\"}]}");
	struct tape tape = { 0 };
	for (size_t len = 1; len <= text.len; len++) {
		char *start = memcpy(arena_alloc(arena, len, 1), text.ptr, len);
		const struct cell *root = tape_scan(&tape, (struct str){ start, len });
		assert_int_equal(tape.whole, len == text.len);
		assert_int_equal(root->size, tape.len);
		assert_int_equal(cell_int(cell_get(root, "a")), len > strlen("{\"a\":1234") ? 1234 : 0);
	}
	tape_free(&tape);
}

TEST(strings_come_back_as_json_c_wrote_them)
{
	static const char *const pieces[] = { "\\", "\"", "\n", "\x01", "u", "0041", "é", "/", "😀", " " };
	uint32_t seed = 1;
	for (int round = 0; round < 500; round++) {
		struct buf text = { .arena = arena };
		for (uint32_t count = next_random(&seed) % 12; count--;)
			buf_puts(&text, pieces[next_random(&seed) % COUNT_OF(pieces)]);
		json_object *object = json_new(arena);
		json_put_string(object, "text", buf_cstr(&text));
		const struct cell *root = tape_parse(arena, str_of(json_pretty(arena, object)));
		assert_str(cell_text(arena, cell_get(root, "text")), buf_cstr(&text));
	}
}

TEST(times_are_read_as_the_c_library_writes_them)
{
	uint32_t seed = 1;
	int64_t parsed;
	for (int round = 0; round < 2000; round++) {
		int64_t time = (int64_t)next_random(&seed) * 4099;
		assert_true(clock_parse(str_of(clock_format(arena, time)), &parsed));
		assert_int_equal(parsed, time);
	}
	for (const char *const *text = WORDS("1970-01-01T02:00+0100", "1970-01-01T02:00:00+01"); *text;
	     text++)
		assert_true(clock_parse(str_of(*text), &parsed) && parsed == 3600000);
	assert_true(clock_parse(str_of("1970-01-01T00:00:01.2345678-01:30"), &parsed));
	assert_int_equal(parsed, 90 * 60000 + 1234);
	for (const char *const *text =
		     WORDS("", "2100-02-29", "2026-13-01", "2026-01-01T24:00", "2026-01-01x");
	     *text; text++)
		assert_false(clock_parse(str_of(*text), &parsed));
}

RUN_TESTS(CASE(members_are_found_past_nested_ones), CASE(escapes_become_valid_utf8),
	  CASE(what_is_not_json_is_refused), CASE(every_start_of_a_text_gives_only_whole_values),
	  CASE(strings_come_back_as_json_c_wrote_them), CASE(times_are_read_as_the_c_library_writes_them))
