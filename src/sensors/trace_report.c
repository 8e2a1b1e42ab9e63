#include "sensors/trace_report.h"

#include "base/path.h"

static const char suite_line[] =
	"\\A\\s*(?|(?:\\w+ )*class\\s+(\\w+)|(?:\\w+\\.)*(?:describe|context|suite)[.\\w]*[( ]\\s*['\"`]([^'\"`]*))";

/* Go's runner writes an underscore for a space. */
static bool reads_as(const char *text, struct str name)
{
	for (size_t i = 0; i < name.len; i++)
		if (text[i] != name.ptr[i] && (text[i] != '_' || name.ptr[i] != ' '))
			return false;
	return true;
}

/* How well a reported name fits a test's: 2 if it is its last part, 1 if its last words, else 0. */
static int fit_of(const char *reported, struct str name, bool is_fragment)
{
	int best = 0;
	for (const char *at = reported; name.len && (at = strchr(at, name.ptr[0])); at++) {
		if (!reads_as(at, name))
			continue;
		const char *rest = at + name.len;
		bool ends = !*rest || strchr("[(/", *rest) || str_starts(str_of(rest), " with data set") ||
			    str_starts(str_of(rest), "::case");
		bool after_space = at > reported && at[-1] == ' ';
		if (ends && (at == reported || strchr(".:/#", at[-1]) ||
			     (after_space && at - 1 > reported && strchr(":>", at[-2]))))
			return 2;
		best |= is_fragment || (ends && after_space);
	}
	return best;
}

static bool has_word(struct str text, struct str word)
{
	const char *end = text.ptr + text.len;
	for (const char *at = text.ptr; (at = memmem(at, (size_t)(end - at), word.ptr, word.len)); at++) {
		char before = at > text.ptr ? at[-1] : ' ', after = at + word.len < end ? at[word.len] : ' ';
		if (!is_name_char(before) && !is_name_char(after))
			return true;
	}
	return false;
}

/* Tests in two files often share a name, so where a report tells them apart it must agree. */
static const bool *find_candidates(struct arena *arena, const struct test_results *results, const char *path)
{
	bool *is_candidate = arena_alloc(arena, results->len, sizeof *is_candidate);
	const char *file_name = path_name(path), *extension = path_extension(path);
	struct str stem = { file_name, strlen(file_name) - strlen(extension) };
	bool is_named_by_file = str_among(str_of(extension), ".py .java");
	for (size_t i = 0; i < results->len; i++) {
		const char *file = results->items[i].file, *name = results->items[i].name;
		if (file && path_extension(file)[0])
			is_candidate[i] = same(path_name(file), file_name) &&
					  (!strchr(file, '/') || str_ends(str_of(path), file));
		else
			is_candidate[i] =
				!(is_named_by_file || strstr(name, ".test.") || strstr(name, ".spec.")) ||
				has_word(str_of(name), stem);
	}
	return is_candidate;
}

/* 0 if `reported` is not this test. The fit of the name comes first, then that of the suite. */
static int score_of(const char *reported, const struct trace_name *name)
{
	int fit = fit_of(reported, name->text, name->is_fragment);
	if (!fit)
		return 0;
	return 3 * fit + (!name->suite.len ? 1 : has_word(str_of(reported), name->suite) ? 2 : 0);
}

static bool fits_another_better(const struct trace_report *report, const char *reported, int score)
{
	vec_each(other, &report->names)
		if (score_of(reported, other) > score)
			return true;
	return false;
}

/* The cases of one test prove it if one passed and none failed. */
static enum proof proof_of(const struct trace_report *report, const struct trace_name *name)
{
	enum proof proofs[3] = { 0 };
	vec_each(result, report->results) {
		if (!report->is_candidate[result - report->results->items])
			continue;
		int score = score_of(result->name, name), fit = score / 3;
		if (!fit || proofs[fit] == PROOF_FAILED ||
		    (name->test && fits_another_better(report, result->name, score)))
			continue;
		if (!result->skipped)
			proofs[fit] = result->passed ? PROOF_PASSED : PROOF_FAILED;
		else if (!proofs[fit])
			proofs[fit] = PROOF_SKIPPED;
	}
	return proofs[2] ? proofs[2] : proofs[1] ? proofs[1] : PROOF_NOT_RUN;
}

enum proof trace_report_name(const struct trace_report *report, struct str name, bool is_fragment)
{
	return proof_of(report, &(struct trace_name){ NULL, name, is_fragment });
}

/* Of a title that a runner fills in, only the longest fixed piece can be looked for. */
static struct str fixed_piece(struct scan *scan, struct str name)
{
	struct regex *hole = patterns_get(&scan->patterns,
					  "%[a-z#]|[$#]\\{[^}]*\\}|\\$[\\w.]+|\\{\\w*\\}|\\\\|\\s\\s+|\\z");
	struct str longest = { 0 };
	size_t start = 0;
	for (struct regex_match match = { 0 }; name.len && regex_next(hole, name, &match);
	     start = match.next) {
		struct str piece =
			str_trim(str_between(name, start, (size_t)(match.groups[0].ptr - name.ptr)));
		longest = piece.len > longest.len ? piece : longest;
	}
	return longest;
}

enum proof trace_report_test(const struct trace_report *report, const struct item *test)
{
	enum proof proof = PROOF_NOT_RUN;
	vec_each(name, &report->names)
		if (name->test == test)
			proof = proof_of(report, name);
	struct regex_match shown = { 0 };
	if (proof == PROOF_NOT_RUN &&
	    regex_next(patterns_get(&report->scan->patterns, "DisplayName\\s*[(=]\\s*\"([^\"]+)"), test->span,
		       &shown))
		return trace_report_name(report, fixed_piece(report->scan, shown.groups[1]), true);
	return proof;
}

/* The name on the nearest line above that is indented less and opens a class or a suite. */
static struct str suite_of(struct scan *scan, const struct source *source, const struct item *test)
{
	struct regex *opener = patterns_get(&scan->patterns, suite_line);
	size_t depth = SIZE_MAX;
	for (size_t end = source_offset(source, test->span) + 1; end && depth;) {
		size_t start = line_start(source->bare, end - 1);
		struct str line = str_between(source->bare, start, line_end(source->bare, start)),
			   words = str_trim(line);
		struct regex_match match = { 0 };
		end = start;
		if (!words.len || (size_t)(words.ptr - line.ptr) >= depth || str_is(words, "{"))
			continue;
		if (regex_next(opener, line, &match))
			return fixed_piece(scan, match.groups[1]);
		depth = (size_t)(words.ptr - line.ptr);
	}
	return (struct str){ 0 };
}

static bool has_report(const struct test_results *results, const struct command *command)
{
	vec_each(reported, &results->commands)
		if (*reported == command)
			return true;
	return false;
}

/* Most, since a report without files may name a test of another file that has the same title. */
static bool names_most_tests(const struct trace_report *report)
{
	size_t named = 0;
	vec_each(name, &report->names)
		if (proof_of(report, name) != PROOF_NOT_RUN && 2 * ++named > report->names.len)
			return true;
	return false;
}

struct trace_report trace_report_for(struct scan *scan, const struct scan_file *file,
				     const struct test_results *results)
{
	struct trace_report report = { scan, .if_absent = PROOF_NOT_RUN };
	bool lacks_one = false;
	vec_each(component, &scan->config->components) {
		if (!results || !config_owns(scan->config, component, file->path))
			continue;
		vec_each(command, &component->commands) {
			if (has_report(results, command))
				report.results = results;
			else
				lacks_one |= command->stages && command_is_test(command) &&
					     !command_takes_files(command);
		}
	}
	if (!report.results)
		return report;
	report.is_candidate = find_candidates(scan->arena, results, file->path);
	vec_each(test, &file->tests[AFTER]) {
		struct str piece = fixed_piece(scan, (*test)->name);
		vec_push(scan->arena, &report.names,
			 { *test, piece, piece.len < (*test)->name.len,
			   suite_of(scan, &file->sources[AFTER], *test) });
	}
	/* The file may belong to a command that left no report, as browser tests do at a stop. */
	if (lacks_one && !names_most_tests(&report))
		report.if_absent = PROOF_TAGGED;
	return report;
}
