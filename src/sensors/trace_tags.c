/* Finds the tags in test files, the tests that each belongs to, and whether those ran and passed. */
#include <ctype.h>

#include "base/file.h"
#include "base/path.h"
#include "sensors/tamper_scan.h"
#include "sensors/trace.h"
#include "sensors/trace_report.h"
#include "spec/spec.h"

#define TAG "@scenario"
#define MAX_TEST_FILE (16 * MB)

/* Rust keeps unit tests beside the code, so any of its files may be one. */
static const char usual_test_files[] =
	"\\A(?!.*\\.(?:md|mdx|rst|txt|json|xml|html|snap|log)\\z)(?!(?:.*/)?(?:node_modules|fixtures|testdata)/)"
	".*?(?:(?:\\A|/)(?:(?:[Tt]ests?|specs?|__tests__|e2e|[^/]*(?:\\.Tests?|[a-z]Tests?))/|test[._-][^/]*\\z|tests\\.\\w+\\z)"
	"|(?:[._-](?:tests?|spec|cy|e2e|e2e-spec)|Tests?|Spec|[a-z0-9]IT)\\.\\w+\\z|\\.(?:rs|feature|bats)\\z)";

static const char commented_test[] =
	"^[\\s/*#]*(?:(?:it|test|describe)[\\w.]*[( ]\\s*['\"`]|(?:async )?def test|func Test|@Test\\b|\\[(?:test|Fact|Test)\\]|TEST\\w*\\()";

/* As a statement of the test's own body, what is otherwise a conditional skip always applies. */
static const char skip_statement[] =
	"\\A.*+\\s*?^([ \\t]++)(?=\\S)(?:[\\s\\S]*?^\\1)?"
	"(?:pytest\\.skip|self\\.skipTest|(?:this|t|ctx)\\.skip|t\\.Skip\\w*|GTEST_SKIP|Assert\\.Ignore)\\(";

struct span {
	size_t start, end;
};

struct test_file {
	struct scan *scan;
	struct scan_file file;
	const struct source *source;
	VEC(struct span) skipped;
	struct trace_report report;
};

struct strings trace_test_files(struct arena *arena, const struct config *config, const struct strings *paths)
{
	const char *own = config->trace.test_pattern;
	struct regex *pattern = regex_builtin(arena, own ? own : usual_test_files);
	struct strings files = { 0 };
	vec_each(path, paths)
		if (!path_inside(SPEC_DIR, *path) && regex_test(pattern, str_of(*path)))
			strings_add(arena, &files, *path);
	return files;
}

static struct span span_of(const struct test_file *file, const struct item *test)
{
	size_t start = source_offset(file->source, test->span);
	return (struct span){ line_start(file->source->code, start), start + test->span.len };
}

/* The test that `place` is in, or else the block that its line opens, such as a suite or a class. */
static struct span scope_at(const struct test_file *file, size_t place)
{
	const struct source *source = file->source;
	const struct item *test = scan_test_at(&file->file.tests[AFTER], str_drop(source->bare, place));
	if (test && span_of(file, test).start <= place)
		return span_of(file, test);
	return (struct span){ line_start(source->code, place), scan_block_end(source->code, place) };
}

/* How many tests start before `place`. */
static size_t count_before(const struct test_file *file, size_t place)
{
	const struct items *tests = &file->file.tests[AFTER];
	size_t low = 0, high = tests->len;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (span_of(file, tests->items[middle]).start < place)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct items tests_in(const struct test_file *file, struct span scope)
{
	size_t first = count_before(file, scope.start), end = count_before(file, scope.end);
	if (end <= first)
		return (struct items){ 0 };
	return (struct items){ file->file.tests[AFTER].items + first, end - first, end - first };
}

static void find_skips(struct test_file *file)
{
	struct arena *arena = file->scan->arena;
	struct str code = file->source->code;
	struct regex *markers[] = {
		scan_pattern(file->scan, &file->file, PATTERN_SKIP),
		patterns_get(&file->scan->patterns, "\\b(?:it|test)\\.todo\\b"),
	};
	for (size_t i = 0; i < COUNT_OF(markers); i++)
		for (struct regex_match match = { 0 }; markers[i] && regex_next(markers[i], code, &match);) {
			struct span scope = scope_at(file, source_offset(file->source, match.groups[0]));
			bool is_for_module = str_starts(str_drop(code, scope.start), "pytestmark");
			vec_push(arena, &file->skipped, is_for_module ? (struct span){ 0, code.len } : scope);
		}
}

static bool is_skipped_at(const struct test_file *file, size_t place)
{
	vec_each(span, &file->skipped)
		if (place >= span->start && place < span->end)
			return true;
	return false;
}

static bool is_skipped(const struct test_file *file, const struct item *test)
{
	size_t name = source_offset(file->source, test->name);
	return is_skipped_at(file, name) ||
	       scan_matches(file->scan, skip_statement,
			    str_between(file->source->code, name, span_of(file, test).end));
}

static enum proof proof_of_test(const struct test_file *file, const struct item *test)
{
	if (is_skipped(file, test))
		return PROOF_SKIPPED;
	if (!file->report.results)
		return PROOF_TAGGED;
	return trace_report_test(&file->report, test);
}

/* A tag in a test that the dialect cannot see can still be found in the reported names. */
static enum proof proof_without_test(const struct test_file *file, size_t place, struct str tag)
{
	if (is_skipped_at(file, place))
		return PROOF_SKIPPED;
	if (!file->report.results)
		return PROOF_TAGGED;
	enum proof proof = trace_report_name(&file->report, tag, true);
	struct regex_match title = { 0 };
	struct str line = str_between(file->source->bare, place, line_end(file->source->bare, place));
	if (proof == PROOF_NOT_RUN &&
	    regex_next(patterns_get(&file->scan->patterns, "(['\"`])(.+?)\\1"), line, &title))
		return trace_report_name(&file->report, title.groups[2], false);
	return proof;
}

static enum proof proof_of_tag(const struct test_file *file, struct str tag)
{
	const struct source *source = file->source;
	size_t at = source_offset(source, tag), start = line_start(source->code, at), place = start;
	while (place < source->code.len && isspace((unsigned char)source->code.ptr[place]))
		place++;
	const struct item *around = scan_test_at(&file->file.tests[AFTER], str_drop(source->bare, at));
	bool is_inside = around && span_of(file, around).start <= at;
	if (!is_inside && (place == source->code.len ||
			   scan_matches(file->scan, commented_test, str_between(source->text, start, place))))
		return PROOF_NO_TEST;
	struct items tests = tests_in(file, scope_at(file, is_inside ? at : place));
	if (!tests.len && same(path_extension(source->path), ".rs") &&
	    !file->scan->config->trace.test_pattern)
		return PROOF_NO_TEST;
	/* At the head of a file, it speaks for all the tests there. */
	if (!tests.len && !str_trim(str_take(source->code, at)).len)
		tests = file->file.tests[AFTER];
	enum proof best = tests.len ? PROOF_NONE : proof_without_test(file, place, tag);
	vec_each(test, &tests) {
		enum proof proof = proof_of_test(file, *test);
		if (proof == PROOF_FAILED)
			return proof;
		best = proof > best ? proof : best;
	}
	return best;
}

static void read_file(struct test_file *file, const struct test_results *results, const char *path,
		      struct str bytes, struct trace_tags *tags)
{
	struct scan *scan = file->scan;
	file->file = (struct scan_file){ path, .sources[AFTER] = source_read(&scan->patterns, path, bytes) };
	const struct source *source = file->source = &file->file.sources[AFTER];
	struct regex *declaration = scan_pattern(scan, &file->file, PATTERN_TEST);
	if (declaration)
		scan_find_tests(scan, &file->file, AFTER, declaration);
	find_skips(file);
	file->report = trace_report_for(scan, &file->file, results);
	struct regex *pattern = patterns_get(&scan->patterns, "(?<!\\w)" TAG "[ \\t]+");
	for (struct regex_match match = { 0 }; regex_next(pattern, source->text, &match);) {
		struct str id = trace_tag_head(str_drop(source->text, match.next));
		struct str whole = { match.groups[0].ptr, match.groups[0].len + id.len };
		if (!str_contains(id, "/"))
			continue;
		enum proof proof = proof_of_tag(file, whole);
		vec_push(scan->arena, tags,
			 { str_dup(scan->arena, id), path, source_line(source, id),
			   proof == PROOF_NOT_RUN ? file->report.if_absent : proof });
	}
}

struct trace_tags trace_read_tags(struct arena *arena, const struct sensor_input *input,
				  const struct strings *files, const char **gap)
{
	struct scan scan = { arena, input->repo, input->config, { .arena = arena } };
	struct trace_tags tags = { 0 };
	vec_each(path, files) {
		struct arena scratch = { 0 };
		const char *place = repo_path(&scratch, input->repo, *path);
		struct str bytes;
		struct error err;
		if (file_read(&scratch, place, MAX_TEST_FILE, &bytes, &err)) {
			if (str_contains(bytes, TAG))
				read_file(&(struct test_file){ &scan }, input->tests, *path, bytes, &tags);
		} else if (dialect_of(*path) && file_is_regular(place)) {
			*gap = str_dup(arena, str_of(err.message));
		}
		arena_free(&scratch);
	}
	return tags;
}
