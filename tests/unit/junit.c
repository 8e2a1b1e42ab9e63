#include "unit.h"

#include "base/buf.h"
#include "base/list.h"
#include "check/junit.h"

#define SUITE(cases) "<testsuite name='S'>" cases "</testsuite>"

static struct junit_cases parsed(const char *xml)
{
	struct junit_cases cases = { 0 };
	struct error err;
	if (!junit_parse(arena, str_of(xml), &cases, &err))
		fail_msg("%s", err.message);
	return cases;
}

/* One letter for each test: passed, failed or skipped. */
static const char *statuses(const char *xml)
{
	struct junit_cases cases = parsed(xml);
	struct buf out = { .arena = arena };
	vec_each(item, &cases)
		buf_putc(&out, "pfs"[item->status]);
	return buf_cstr(&out);
}

TEST(each_case_gets_its_status)
{
	static const char *const samples[][2] = {
		{ "", "<testsuites tests='5'/>" },
		{ "p", SUITE("<testcase name='a'><system-out>failure</system-out></testcase>") },
		{ "ffs", SUITE("<testcase><failure/></testcase><testcase><error/></testcase>"
			       "<testcase><skipped/></testcase>") },
		{ "ff",
		  SUITE("<testcase><skipped/><error/></testcase><testcase><error/><skipped/></testcase>") },
		{ "ss", SUITE("<testcase status='notrun'/><testcase status='disabled'/>") },
		{ "p", SUITE("<testcase><flakyFailure/><flakyError><error/></flakyError></testcase>") },
		{ "f", SUITE("<testcase><failure/><rerunFailure/><rerunError/></testcase>") },
		{ "fp", SUITE("<error message='cannot load'/><testcase/>") },
		{ "ppp",
		  "<testsuites><testcase/>" SUITE("<testcase/>" SUITE("<testcase/>")) "</testsuites>" },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		assert_string_equal(statuses(samples[i][1]), samples[i][0]);
}

TEST(a_case_is_named_with_its_class_or_innermost_suite)
{
	struct junit_cases cases = parsed("<testsuite name='Outer' file='a.php'>" SUITE(
		"<testcase name='a'/>") "<testcase name='b'/><testcase classname='C' name='c' file='c.py' line='7'/>"
					"<testcase classname='D d' name='D d' line='99999999999'/></testsuite>");
	static const char *const expected[] = { "S: a a.php:0", "Outer: b a.php:0", "C: c c.py:7",
						"D d a.php:0" };
	assert_int_equal(cases.len, COUNT_OF(expected));
	vec_each(item, &cases)
		assert_string_equal(str_format(arena, "%s %s:%d", item->name, item->file, item->line),
				    expected[item - cases.items]);
}

TEST(a_failure_has_a_message_on_one_line_and_its_text)
{
	static const char *const samples[][3] = {
		{ "<failure message='1 &lt; 2&#10;no'>\n at a.js:3 </failure>", "1 < 2 no", "at a.js:3" },
		{ "<error><![CDATA[a <b>\nc]]></error><failure>later</failure>", "a <b>", "a <b>\nc" },
		{ "<failure>ATest::testC\nNot the same.</failure>", "Not the same.",
		  "ATest::testC\nNot the same." },
		{ "<failure/><system-out>noise</system-out>", "failed", "" },
		{ "<failure>\x1b[31mred&#27;[0m\x01&#0;&#x8;&#9;\xFF</failure>", "red \xEF\xBF\xBD",
		  "red\t\xEF\xBF\xBD" },
	};
	for (size_t i = 0; i < COUNT_OF(samples); i++) {
		struct junit_cases cases =
			parsed(str_format(arena, SUITE("<testcase>%s</testcase>"), samples[i][0]));
		assert_int_equal(cases.len, 1);
		vec_each(item, &cases) {
			assert_string_equal(item->message, samples[i][1]);
			assert_str(item->detail, samples[i][2]);
		}
	}
}

TEST(encodings_are_read)
{
	assert_string_equal(statuses("\xEF\xBB\xBF\r\n<?xml version='1.0'?>\r\n" SUITE("<testcase/>")), "p");
	struct junit_cases cases =
		parsed("<?xml version='1.0' encoding='iso-8859-1'?>" SUITE("<testcase name='\xE9'/>"));
	struct buf wide = { .arena = arena };
	buf_puts(&wide, "\xFF\xFE");
	for (const char *c = SUITE("<testcase name='\xE9'/>"); *c; c++)
		buf_add(&wide, (struct str){ (const char[]){ *c, 0 }, 2 });
	assert_true(junit_parse(arena, buf_str(&wide), &cases, NULL));
	for (const char *const *xml =
		     WORDS("<?xml version='1.0' encoding='windows-1252'?>" SUITE("<testcase name='\xE9'/>"),
			   "<?xml version='1.0' encoding='utf-16'?>" SUITE("<testcase name='é'/>"),
			   "<?xml version='1.0' encoding='UTF8'?>" SUITE(
				   "<testcase name='é&#55357;&#xDE00;&#xFFFF;'/>"));
	     *xml; xml++)
		assert_true(junit_parse(arena, str_of(*xml), &cases, NULL));
	assert_int_equal(cases.len, 5);
	vec_each(item, &cases)
		assert_string_equal(item->name, "S: é");
}

TEST(what_is_no_report_is_refused_and_adds_nothing)
{
	struct buf deep = { .arena = arena };
	for (int i = 0; i < 100; i++)
		buf_puts(&deep, "<testsuite>");
	const char *const samples[][2] = {
		{ "", "no element found" },
		{ "<testsuite><testcase/>\n<testcase", "on line 2" },
		{ "<coverage><testcase/></coverage>", "root" },
		{ "<!DOCTYPE t [<!ENTITY a 'b'>]><testsuite/>", "entities" },
		{ buf_cstr(&deep), "too deeply" },
	};
	struct junit_cases cases = parsed(SUITE("<testcase/>"));
	for (size_t i = 0; i < COUNT_OF(samples); i++) {
		struct error err;
		assert_false(junit_parse(arena, str_of(samples[i][0]), &cases, &err));
		assert_non_null(strstr(err.message, samples[i][1]));
		assert_int_equal(cases.len, 1);
	}
}

RUN_TESTS(CASE(each_case_gets_its_status), CASE(a_case_is_named_with_its_class_or_innermost_suite),
	  CASE(a_failure_has_a_message_on_one_line_and_its_text), CASE(encodings_are_read),
	  CASE(what_is_no_report_is_refused_and_adds_nothing))
