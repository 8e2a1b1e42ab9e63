#include "base/clock.h"
#include "base/file.h"
#include "base/regex.h"
#include "base/text.h"
#include "check/report.h"

#define MAX_NAMED 6
#define MAX_PLACES 5
#define MAX_ALARM 200 /* bytes of one line */

static const struct limits {
	size_t checks, lines, bytes, annotations;
} limits_for[] = {
	[REPORT_BRIEF] = { .checks = 2, .lines = 5, .bytes = 700, .annotations = 1 },
	[REPORT_BOUNDED] = { .checks = 6, .lines = 40, .bytes = 3600, .annotations = 30 },
	[REPORT_VERBOSE] = { .annotations = SIZE_MAX },
};

const char *report_check_line(struct arena *arena, const struct check *check)
{
	static const char *const happened[] = {
		[CHECK_WAITING] = "is waiting",	  [CHECK_RUNNING] = "is running",
		[CHECK_PASSED] = "passed",	  [CHECK_FAILED] = "failed",
		[CHECK_TIMED_OUT] = "timed out",  [CHECK_CANNOT_RUN] = "could not run",
		[CHECK_NO_TESTS] = "ran no test", [CHECK_OUT_OF_TIME] = "did not finish",
		[CHECK_SKIPPED] = "was skipped",
	};
	return str_format(arena, "%s%s %s%s%s", check->label, check_is_advisory(check) ? " (advisory)" : "",
			  happened[check->outcome], check->reason ? ": " : "",
			  check->reason ? check->reason : "");
}

static void add_names(struct buf *out, const char *heading, struct strings names)
{
	if (!names.len)
		return;
	size_t more = names.len > MAX_NAMED ? names.len - MAX_NAMED : 0;
	names.len -= more;
	buf_printf(out, "; %s: %s", heading,
		   text_line(out->arena, str_of(strings_join(out->arena, &names, ", ")), 150));
	if (more)
		buf_printf(out, " and %zu more", more);
}

static void add_headline(struct buf *out, const struct check_report *report)
{
	struct arena *arena = out->arena;
	struct strings failed = { 0 }, unjudged = { 0 }, advisory = { 0 }, flaky = { 0 }, uncounted = { 0 };
	size_t passed = 0, cached = 0, tests = 0, skipped = 0;
	bool is_floor = false;
	vec_each(check, &report->checks) {
		if (check->verdict != APPROVE) {
			strings_add(arena,
				    check_is_advisory(check)   ? &advisory
				    : check->verdict == REVISE ? &failed
							       : &unjudged,
				    check->label);
			continue;
		}
		passed++;
		cached += check->cached;
		tests += (size_t)check->tests.passed;
		is_floor |= check->tests.is_floor;
		skipped += (size_t)check->tests.skipped;
		if (check->flaky)
			strings_add(arena, &flaky, check->label);
		if (command_is_test(check->command) && !check->tests.known)
			strings_add(arena, &uncounted, check->label);
	}

	buf_printf(out, "%s: ", verdict_name(report->verdict));
	if (!report->checks.len) {
		buf_puts(out, !report->reviewed		? "nothing was checked"
			      : report->annotations.len ? "no check ran"
							: "no sign of tampering");
	} else {
		if (passed < report->checks.len)
			buf_printf(out, "%zu of ", passed);
		buf_printf(out, "%s passed in %s", text_count(arena, report->checks.len, "check"),
			   clock_duration(arena, report->ms));
	}
	struct strings facts = { 0 };
	if (tests)
		strings_add(arena, &facts,
			    str_format(arena, "%s%s", is_floor ? "at least " : "",
				       text_count(arena, tests, "test")));
	if (skipped)
		strings_add(arena, &facts, str_format(arena, "%zu skipped", skipped));
	if (cached)
		strings_add(arena, &facts,
			    str_format(arena, "%s cached", text_count(arena, cached, "check")));
	if (facts.len)
		buf_printf(out, " (%s)", strings_join(arena, &facts, ", "));
	add_names(out, "failed", failed);
	add_names(out, "no verdict", unjudged);
	add_names(out, "advisory, not passing", advisory);
	add_names(out, "flaky", flaky);
	add_names(out, "tests uncounted", uncounted);
	if (report->annotations.len)
		buf_printf(out, "; %s of tampering to review",
			   text_count(arena, report->annotations.len, "sign"));
	vec_each(note, &report->notes)
		buf_printf(out, "; %s", text_line(arena, str_of(*note), 250));
	buf_putc(out, '\n');
}

static size_t room(size_t budget, size_t used)
{
	return budget > used ? budget - used : 0;
}

/* For output that names no place: the first lines that speak of a failure, in what was cut away. */
static void add_alarms(struct buf *out, struct str cut, size_t bytes)
{
	struct regex *alarm = regex_builtin(
		out->arena,
		"(?<!\\b0 )\\b(?:FAIL(?:ED|URE)?|ERROR|not ok|(?:\\w{0,40}Error|error|fatal|panic)(?=:))\\b");
	size_t start = out->len, shown = 0;
	for (struct str line; shown < MAX_PLACES && str_next_line(&cut, &line);) {
		if (!regex_test(alarm, str_take(line, MAX_ALARM)))
			continue;
		if (out->len - start + MAX_ALARM > bytes)
			return;
		buf_printf(out, "  %s\n", text_line(out->arena, line, MAX_ALARM));
		shown++;
	}
}

/* Verbose runners name every test, and a few failures are lost among those that passed. */
static struct str without_passes(struct arena *arena, struct str output)
{
	struct regex *pass = regex_builtin(
		arena,
		"^\\s*(?:=== (?:RUN|CONT|PAUSE|NAME) |--- PASS: |\xe2\x9c[\x93\x94] |test \\S+ \\.\\.\\. ok$)");
	struct buf kept = { .arena = arena };
	for (struct str line; str_next(&output, '\n', &line);)
		if (!regex_test(pass, str_take(line, MAX_ALARM)))
			buf_printf(&kept, "%.*s\n", STR_ARG(line));
	return buf_str(&kept);
}

/* Runners end on a summary, but compilers start with the cause, so the first places are kept too. */
static void add_evidence(struct buf *out, const struct check *check, size_t lines, size_t bytes)
{
	size_t start = out->len;
	struct str whole = text_tail(check->output, SIZE_MAX, SIZE_MAX);
	bool is_thinned = check->outcome == CHECK_FAILED && text_tail(whole, lines, bytes).len < whole.len;
	if (is_thinned)
		whole = text_tail(without_passes(out->arena, whole), SIZE_MAX, SIZE_MAX);
	struct str cut = str_take(whole, whole.len - text_tail(whole, lines, bytes).len);
	bool is_cut = cut.len > 0 || is_thinned;
	if (check->outcome == CHECK_FAILED && !check->findings.len)
		add_alarms(out, text_head(cut, MB), bytes / 2);
	for (size_t i = 0; i < check->findings.len && i < MAX_PLACES && (is_cut || check->command->junit.len);
	     i++) {
		size_t before = out->len;
		finding_format(out, &check->findings.items[i]);
		if (out->len - start > bytes / 2)
			out->len = before;
	}
	struct str tail = text_tail(whole, lines, room(bytes, out->len - start + 2 * lines + 6));
	if (tail.len < whole.len || is_thinned)
		buf_puts(out, "  ...\n");
	buf_add_indented(out, "  ", tail);
}

/* As many as fit, but always the first, since it carries the fix. */
static void add_findings(struct buf *out, const struct findings *findings, size_t bytes)
{
	size_t start = out->len;
	for (size_t count = findings->len < 40 ? findings->len : 40;; count = count * 3 / 4) {
		out->len = start;
		findings_format(out, findings, count ? count : 1);
		if (count <= 1 || out->len - start <= bytes)
			return;
	}
}

static void add_failure(struct buf *out, const struct check *check, size_t lines, size_t bytes)
{
	struct buf footer = { .arena = out->arena };
	if (check->fix)
		buf_printf(&footer, "%s\n", check->fix);
	if (check->log && check->outcome != CHECK_CANNOT_RUN)
		buf_printf(&footer, "log: %s\n", check->log);
	buf_printf(&footer, "rerun: %s\n", check->rerun);

	const char *heading = report_check_line(out->arena, check);
	buf_printf(out, "\n%s\n", heading);
	if (check->built_in)
		add_findings(out, &check->findings, room(bytes, strlen(heading) + footer.len));
	else if (check->outcome != CHECK_CANNOT_RUN)
		add_evidence(out, check, check->verdict == REVISE ? lines : 5,
			     room(bytes, strlen(heading) + footer.len));
	buf_add(out, buf_str(&footer));
}

/* One missing tool stops many checks, which the headline names. */
static bool repeats_obstacle(const struct check_report *report, const struct check *check)
{
	for (const struct check *earlier = report->checks.items;
	     check->outcome == CHECK_CANNOT_RUN && earlier < check; earlier++)
		if (earlier->outcome == CHECK_CANNOT_RUN && !check_is_advisory(earlier) &&
		    same(earlier->reason, check->reason))
			return true;
	return false;
}

/* The faults that decide the verdict come first; advice is shown only where nothing else is wrong. */
static void add_failures(struct buf *out, const struct check_report *report, const struct limits *limits)
{
	VEC(const struct check *) shown = { 0 };
	for (enum verdict verdict = REVISE; verdict != APPROVE; verdict--)
		vec_each(check, &report->checks)
			if (check->verdict == verdict && check->outcome != CHECK_SKIPPED &&
			    !repeats_obstacle(report, check) &&
			    (!check_is_advisory(check) || report->stage == STAGE_EDIT))
				vec_push(out->arena, &shown, check);
	size_t count = shown.len < limits->checks ? shown.len : limits->checks, done = 0;
	size_t budget = limits->bytes;
	for (; done < count && (!done || out->len < budget); done++)
		add_failure(out, shown.items[done], limits->lines, room(budget, out->len) / (count - done));
	if (done < shown.len)
		buf_printf(out, "\nand %zu more; 'rein check --verbose' shows all\n", shown.len - done);
}

static void add_everything(struct buf *out, const struct check_report *report)
{
	vec_each(check, &report->checks) {
		buf_printf(out, "\n%s (%s)\n", report_check_line(out->arena, check),
			   check->cached ? "cached" : clock_duration(out->arena, check->ms));
		buf_add_indented(out, "  $ ", text_plain(out->arena, str_of(check->shell_line)));
		buf_add_indented(out, "  ", check->output);
		if (check->fix)
			buf_printf(out, "%s\n", check->fix);
	}
}

/* The prefix keeps a file's name from passing for a workflow command. */
static void add_annotations(struct buf *out, const struct findings *annotations, size_t max)
{
	struct buf lines = { .arena = out->arena };
	findings_format(&lines, annotations, max);
	if (lines.len)
		buf_add_indented(out, "review: ", buf_str(&lines));
}

const char *report_text(struct arena *arena, const struct check_report *report, enum report_detail detail)
{
	struct buf out = { .arena = arena };
	add_headline(&out, report);
	findings_format(&out, &report->gaps, MAX_NAMED);
	if (detail == REPORT_VERBOSE)
		add_everything(&out, report);
	else
		add_failures(&out, report, &limits_for[detail]);
	add_annotations(&out, &report->annotations, limits_for[detail].annotations);
	return buf_cstr(&out);
}

struct journal_entry report_journal_entry(struct arena *arena, const struct config *config,
					  const struct check_report *report, const char *event)
{
	struct strings labels = { 0 };
	struct journal_entry entry = { event, .verdict = report->verdict, .config_hash = config->hash };
	vec_each(check, &report->checks) {
		strings_add(arena, &labels, check->label);
		vec_push(arena, &entry.checks,
			 { check->command->name, check->component->name, check->verdict,
			   check->cached ? 0 : check->ms, check->cached });
		if (!entry.rule && check->verdict == report->verdict && check->verdict != APPROVE &&
		    !check_is_advisory(check)) {
			entry.rule = check->command->name;
			entry.source = str_format(arena, "%s:%d", config->file, check->command->line);
		}
	}
	if (!entry.rule && report->gaps.len)
		entry.rule = report->gaps.items[0].rule;
	entry.subject = str_format(arena, "%s stage: %s", stage_names[report->stage],
				   labels.len ? strings_join(arena, &labels, ", ") : "no checks");
	entry.checks_ms = report->ms;
	entry.message = report_text(arena, report, REPORT_BRIEF);
	return entry;
}
