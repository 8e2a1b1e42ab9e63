#include "check/count.h"

#include <ctype.h>

#include "base/list.h"
#include "base/regex.h"
#include "base/text.h"
#include "check/count_table.h"
#include "check/streams.h"

#define MAX_NUMBER 1000000000L /* so that no sum overflows */
#define MAX_LIST 1000
#define CLOSING_LINES 10
#define CLOSING_BYTES 4096

static const char list_item[] = "(?<number>\\d++) (?<word>[a-z]++(?: [a-z]++)*+)";
static const char labelled_item[] = "(?<word>[A-Za-z]++(?: [A-Za-z]++)*+)[:=]?+ *+(?<number>\\d++)";

/* A test's result, or a package's. Subtests are indented, and count as part of their test. */
static const char go_line[] =
	"^(?:--- (PASS|FAIL|SKIP): \\S++ \\(|(ok  |FAIL|\\?   |)\\t\\S++[\\t ]"
	"(?=\\d++\\.\\d++s|\\(cached\\)|\\[(?:no test files|\\w++ failed)\\]|\\tcoverage: )(.*+))";

static const char tap_plan[] = "^1\\.\\.\\d++(?: #.*+)?$";
static const char tap_line[] = "^(not )?ok(?: (?! \\t)(?:[^#\\\\\\n]++|\\\\.){0,500}+"
			       "(?:#(?:.{0,500}? #)?? *+(?i:(skip|todo)))?|$)";

struct counter {
	struct arena *arena;
	struct regex **forms; /* each compiled when it is first needed */
	struct regex *list_item, *labelled_item, *go_line, *tap_plan, *tap_line;
	struct test_count runners, loose, tap;
	bool broken, doubtful;
};

static void add(struct test_count *sum, struct test_count more)
{
	sum->known |= more.known;
	sum->is_floor |= more.is_floor;
	sum->passed += more.passed;
	sum->failed += more.failed;
	sum->skipped += more.skipped;
}

static bool any_ran(struct test_count count)
{
	return count.passed + count.failed > 0;
}

/* The numbers of one summary. */
struct numbers {
	long of[OUTCOME_COUNT];
	bool given[OUTCOME_COUNT];
};

static void note_number(struct numbers *numbers, enum outcome outcome, struct str digits)
{
	long value;
	if (!str_to_long(digits, &value) || value > MAX_NUMBER)
		return;
	numbers->of[outcome] += value;
	numbers->given[outcome] = true;
}

static enum outcome outcome_of(struct str word)
{
	char lower[32] = "";
	str_cut(word, " in", &word, NULL); /* "1 failed in 2s" */
	for (size_t i = 0; i < word.len && i < sizeof lower - 1; i++)
		lower[i] = (char)tolower((unsigned char)word.ptr[i]);
	enum outcome outcome = 0;
	while (outcome < OUTCOME_COUNT && !words_have(outcome_words[outcome], lower))
		outcome++;
	return outcome;
}

static void note_items(struct numbers *numbers, struct regex *item, struct str list)
{
	for (struct regex_match m = { 0 }; list.len && regex_next(item, str_take(list, MAX_LIST), &m);) {
		enum outcome outcome = outcome_of(regex_named(item, &m, "word"));
		if (outcome < OUTCOME_COUNT)
			note_number(numbers, outcome, regex_named(item, &m, "number"));
	}
}

static struct test_count read_summary(struct counter *counter, const struct regex *form,
				      const struct regex_match *match)
{
	struct numbers numbers = { 0 };
	note_items(&numbers, counter->list_item, regex_named(form, match, "list"));
	note_items(&numbers, counter->labelled_item, regex_named(form, match, "labels"));
	note_number(&numbers, OUTCOME_TOTAL, regex_named(form, match, "total"));
	note_number(&numbers, OUTCOME_FAILED, regex_named(form, match, "failed"));
	note_number(&numbers, OUTCOME_SKIPPED, regex_named(form, match, "skipped"));
	struct test_count count = { true, numbers.of[OUTCOME_PASSED], numbers.of[OUTCOME_FAILED],
				    numbers.of[OUTCOME_SKIPPED] };
	long rest = numbers.of[OUTCOME_TOTAL] - count.failed - count.skipped;
	if (!numbers.given[OUTCOME_PASSED] && rest > 0)
		count.passed = rest;
	return count;
}

/* A stream's text, in which what has been read, or must not be, is overwritten. */
struct page {
	char *bytes;
	struct str text;
};

static void hide(struct page *page, struct str part)
{
	char *bytes = page->bytes + (part.ptr - page->text.ptr);
	for (size_t i = 0; i < part.len; i++)
		if (bytes[i] != '\n')
			bytes[i] = '~';
}

/* NULL if the form does not apply to `text`. */
static struct regex *form_regex(struct counter *counter, size_t index, struct str text)
{
	if (!str_contains(text, summary_forms[index].needle))
		return NULL;
	if (!counter->forms[index])
		counter->forms[index] = regex_builtin(counter->arena, summary_forms[index].pattern);
	return counter->forms[index];
}

/* Hides what lies between each summary of one form and the last opening before it. */
static void hide_tests_output(struct counter *counter, size_t index, struct page *page)
{
	const char *opening = summary_forms[index].opening;
	struct regex *regex = opening ? form_regex(counter, index, page->text) : NULL;
	size_t done = 0;
	for (struct regex_match m = { 0 }; regex && regex_next(regex, page->text, &m); done = m.next) {
		struct str run =
			str_drop(str_take(page->text, (size_t)(m.groups[0].ptr - page->text.ptr)), done);
		bool opened = false;
		for (struct str after; str_cut(run, opening, NULL, &after); run = after)
			opened = true;
		if (opened)
			hide(page, run);
	}
}

static void apply_form(struct counter *counter, size_t index, struct page *page)
{
	enum summary_kind kind = summary_forms[index].kind;
	if (kind == SUMMARY_DOUBT && any_ran(counter->runners))
		return;
	struct str text =
		kind == SUMMARY_LOOSE ? text_tail(page->text, CLOSING_LINES, CLOSING_BYTES) : page->text;
	struct regex *regex = form_regex(counter, index, text);
	struct test_count last_loose = { 0 };
	for (struct regex_match m = { 0 }; regex && regex_next(regex, text, &m);) {
		switch (kind) {
		case SUMMARY_COUNTS:
			add(&counter->runners, read_summary(counter, regex, &m));
			hide(page, m.groups[0]);
			break;
		case SUMMARY_ONE_SKIPPED:
			if (counter->runners.passed)
				add(&counter->runners, (struct test_count){ .passed = -1, .skipped = 1 });
			break;
		case SUMMARY_BROKEN:
			counter->broken = true;
			return;
		case SUMMARY_DOUBT:
			counter->doubtful = true;
			return;
		case SUMMARY_LOOSE:
			last_loose = read_summary(counter, regex, &m);
			break;
		}
	}
	add(&counter->loose, last_loose);
}

/* Without -v, Go names only the tests that failed; a package that passed then counts as one test. */
static struct test_count close_go_package(struct test_count tests, struct str status, struct str note)
{
	tests.known = true;
	bool is_terse = !tests.passed && !tests.skipped;
	if (str_is(status, "FAIL")) {
		tests.is_floor = is_terse;
		tests.failed += !tests.failed;
		return tests;
	}
	tests.failed = 0; /* the package passed, so a test printed those lines */
	if (str_starts(status, "ok") && is_terse)
		tests.passed = tests.is_floor = !str_contains(note, "[no tests to run]");
	return tests;
}

static void count_go(struct counter *counter, struct str text)
{
	struct test_count tests = { 0 };
	if (!str_contains(text, "\t"))
		return;
	for (struct regex_match m = { 0 }; regex_next(counter->go_line, text, &m);) {
		tests.passed += str_is(m.groups[1], "PASS");
		tests.failed += str_is(m.groups[1], "FAIL");
		tests.skipped += str_is(m.groups[1], "SKIP");
		if (m.groups[2].ptr) {
			add(&counter->runners, close_go_package(tests, m.groups[2], m.groups[3]));
			tests = (struct test_count){ 0 };
		}
	}
}

static void count_tap(struct counter *counter, struct str text)
{
	if (!str_contains(text, "1..") || !regex_test(counter->tap_plan, text))
		return;
	struct test_count count = { 0 };
	for (struct regex_match m = { 0 }; regex_next(counter->tap_line, text, &m);) {
		if (m.groups[2].ptr)
			count.skipped++;
		else if (m.groups[1].ptr)
			count.failed++;
		else
			count.passed++;
		count.known = true;
	}
	count.known |= str_starts(text, "1..0") || str_contains(text, "\n1..0");
	counter->broken |= str_contains(text, "\nBail out!");
	add(&counter->tap, count);
}

static void count_stream(struct counter *counter, struct str output)
{
	char *bytes = str_dup(counter->arena, output);
	struct page page = { bytes, { bytes, output.len } };
	for (size_t i = 0; i < summary_form_count; i++)
		hide_tests_output(counter, i, &page);
	for (size_t i = 0; i < summary_form_count; i++)
		apply_form(counter, i, &page);
	count_go(counter, page.text);
	count_tap(counter, page.text);
}

static struct test_count conclude(const struct counter *counter)
{
	struct test_count count = counter->runners;
	/* A script's own total includes the TAP of the programs that it ran. */
	add(&count, counter->loose.known && !any_ran(count) ? counter->loose : counter->tap);
	if (counter->broken && !count.failed)
		add(&count, (struct test_count){ .known = true, .failed = 1 });
	return counter->doubtful && !any_ran(count) ? (struct test_count){ 0 } : count;
}

struct test_count count_tests(struct arena *arena, struct str output)
{
	struct counter counter = {
		.arena = arena,
		.forms = arena_alloc(arena, summary_form_count, sizeof *counter.forms),
		.list_item = regex_builtin(arena, list_item),
		.labelled_item = regex_builtin(arena, labelled_item),
		.go_line = regex_builtin(arena, go_line),
		.tap_plan = regex_builtin(arena, tap_plan),
		.tap_line = regex_builtin(arena, tap_line),
	};
	struct streams streams = streams_split(arena, output);
	vec_each(stream, &streams)
		count_stream(&counter, stream->text);
	return conclude(&counter);
}
