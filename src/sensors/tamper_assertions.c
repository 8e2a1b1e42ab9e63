/* Reports a test that asserts less than it did, unless its assertions were moved, merged or given to a
 * helper. */
#include "sensors/tamper_scan.h"

#define MAX_STATEMENT 4000

/* Such as `assert True` and `expect(1).toBe(1)`, which cannot fail. */
#define VACUOUS \
	"\\A[\\w.!]++[\\s(]*+(?:t, )?(?i:true|1)\\b(?:\\s*+(?:,|==|\\)[\\w.>-]++\\(?)\\s*+(?i:true\\b|1\\b|[\"']~*.)?)*+[\\s)]*+\\z"
#define DECLARATION "\\A\\s*(?:import|from|use|using|def|func|fn)\\b[^:{]*\\z"
#define CALL "\\b([A-Za-z_]\\w*+)!?\\s*\\(|^[ \\t]*+([a-z_]\\w*+) ++[\\w:'\"@]"
#define TABLE "\\b(?:for|for[eE]ach|each|parametrize|InlineData|TestCase|\\w+Source)\\b|function \\w+\\([^)]"
#define CHECKING_NAME "(?i)assert|check|verif|expect|ensure|validate|must|should|compare"

/* Past brackets and chained calls, to the end of the line or statement. */
static size_t statement_end(struct str code, size_t at)
{
	code = str_take(code, at + MAX_STATEMENT);
	for (int depth = 0; at < code.len; at++) {
		char c = code.ptr[at];
		depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
		if (depth < 0 || (!depth && c == ';') ||
		    (!depth && c == '\n' && !str_starts(str_trim(str_drop(code, at)), ".")))
			break;
	}
	return at;
}

static void find_assertions(struct scan *scan, struct scan_file *file, enum side side, struct items *all)
{
	const struct source *source = &file->sources[side];
	struct regex *pattern = scan_pattern(scan, file, PATTERN_ASSERTION);
	file->rest[side] =
		(struct item){ file, source->bare, .twin = &file->rest[side == BEFORE ? AFTER : BEFORE] };
	if (!pattern || (!file->among_tests && !file->tests[side].len))
		return;
	size_t done = 0;
	for (struct regex_match match = { 0 }; regex_next(pattern, source->code, &match);) {
		size_t at = source_offset(source, match.groups[0]), end = statement_end(source->code, at);
		/* What stands before it, as in `total.should eq 3`, is part of it. */
		size_t start = at < done ? at : done + line_start(str_drop(source->code, done), at - done);
		struct str span = str_between(source->bare, start, end);
		done = end > done ? end : done;
		if (scan_matches(scan, DECLARATION, span) ||
		    scan_matches(scan, VACUOUS, str_between(source->code, at, end)))
			continue;
		struct item *test = scan_test_at(&file->tests[side], str_drop(source->bare, at));
		if (!test || test->span.ptr > source->bare.ptr + at)
			test = &file->rest[side];
		struct item *assertion = arena_new(scan->arena, struct item);
		*assertion = (struct item){ file, span, .content_hash = words_hash(span), .test = test };
		vec_push(scan->arena, &test->assertions, assertion);
		vec_push(scan->arena, all, assertion);
	}
}

/* The words outside the tests of the changed test files: among them, the names of the helpers. */
static struct bag helper_words(struct scan *scan)
{
	struct bag words = { 0 };
	vec_each(file, &scan->files) {
		if (!file->rest[AFTER].assertions.len)
			continue;
		struct bag own = scan_words_outside_tests(scan->arena, file, AFTER);
		bag_add_all(scan->arena, &words, &own);
	}
	bag_sort(&words);
	return words;
}

static bool calls_new_helper(struct scan *scan, const struct item *test, const struct bag *gained,
			     const struct bag *helpers)
{
	const struct source *source = &test->file->sources[AFTER];
	struct regex *call = patterns_get(&scan->patterns, CALL);
	struct regex *assertion = scan_pattern(scan, test->file, PATTERN_ASSERTION);
	struct str code = source_view(source, source->code, test->span);
	for (struct regex_match match = { 0 }; regex_next(call, code, &match);) {
		struct str name = match.groups[match.groups[1].ptr ? 1 : 2];
		uint64_t word = table_hash(name);
		if (!bag_count(gained, word) || str_equal(name, test->name) ||
		    regex_test(assertion, match.groups[0]))
			continue;
		if (bag_count(helpers, word) || scan_matches(scan, CHECKING_NAME, name))
			return true;
	}
	return false;
}

/* One assertion that takes the place of several holds more than any of them did, or words of each. */
static bool were_merged(struct scan *scan, const struct items *removed, const struct item *now)
{
	struct bag fresh = { 0 }, old = { 0 };
	vec_each(assertion, &now->assertions)
		if (!(*assertion)->twin || (*assertion)->twin->test != now->twin)
			bag_add_words(scan->arena, &fresh, (*assertion)->span);
	bag_sort(&fresh);
	size_t longest = 0;
	vec_each(assertion, removed) {
		struct bag words = bag_of(scan->arena, (*assertion)->span);
		longest = words.len > longest ? words.len : longest;
		bag_add_all(scan->arena, &old, &words);
	}
	bag_sort(&old);
	struct bag novel = bag_distinct(scan->arena, &fresh);
	return fresh.len > longest || bag_minus(scan->arena, &novel, &old).len > 1;
}

/* Whether the words that its test lost with it turn up elsewhere: in a new test, a helper or a table. */
static bool was_carried(struct scan *scan, const struct item *assertion, const struct bag *remaining,
			bool has_table)
{
	struct bag words = bag_of(scan->arena, assertion->span);
	words = bag_distinct(scan->arena, &words);
	struct bag own = bag_minus(scan->arena, &words, remaining);
	return (own.len || has_table) &&
	       4 * bag_minus(scan->arena, &own, &assertion->file->gained_anywhere).len <= own.len;
}

static void judge_test(struct scan *scan, const struct item *was, const struct bag *helpers)
{
	const struct item *now = was->twin;
	if (!now || now->assertions.len >= was->assertions.len)
		return;
	struct bag old = bag_of(scan->arena, was->span), remaining = bag_of(scan->arena, now->span);
	struct bag gained = bag_minus(scan->arena, &remaining, &old);
	bool has_table = now->assertions.len && scan_matches(scan, TABLE, now->span) &&
			 !scan_matches(scan, TABLE, was->span);
	struct items removed = { 0 };
	vec_each(assertion, &was->assertions)
		if (!(*assertion)->twin && !was_carried(scan, *assertion, &remaining, has_table))
			vec_push(scan->arena, &removed, *assertion);
	if (!removed.len || were_merged(scan, &removed, now) || calls_new_helper(scan, now, &gained, helpers))
		return;

	size_t count = was->assertions.len - now->assertions.len;
	count = removed.len < count ? removed.len : count;
	const char *subject = now->name.ptr
				      ? str_format(scan->arena, "the test '%s'", scan_quote(scan, now->name))
				      : "the file";
	scan_report(scan, TAMPER_ASSERTION, now->file->path,
		    now->name.ptr ? source_line(&now->file->sources[AFTER], now->name) : 0, "%s lost %s %s",
		    subject,
		    removed.len == 1 ? "the assertion"
				     : str_format(scan->arena, "%zu of its assertions, such as", count),
		    scan_quote(scan, removed.items[0]->span));
}

void tamper_scan_assertions(struct scan *scan)
{
	struct items all[SIDES] = { 0 };
	vec_each(file, &scan->files)
		for (enum side side = BEFORE; side < SIDES; side++)
			find_assertions(scan, file, side, &all[side]);
	/* An assertion is named after its test as that is now, so that it is first sought there. */
	for (enum side side = BEFORE; side < SIDES; side++)
		vec_each(assertion, &all[side]) {
			const struct item *test = (*assertion)->test;
			(*assertion)->name_hash =
				(uintptr_t)(side == BEFORE && test->twin ? test->twin : test);
		}
	scan_pair(all, SAME_NAME | SAME_CONTENT);
	scan_pair(all, SAME_CONTENT);

	struct bag helpers = helper_words(scan);
	vec_each(file, &scan->files) {
		bool lost_tests = false;
		vec_each(test, &file->tests[BEFORE]) {
			judge_test(scan, *test, &helpers);
			lost_tests |= !(*test)->twin || (*test)->twin->file != file;
		}
		/* Helpers go with the tests that used them. */
		if (file->among_tests && file->exists[AFTER] && !lost_tests)
			judge_test(scan, &file->rest[BEFORE], &(struct bag){ 0 });
	}
}
