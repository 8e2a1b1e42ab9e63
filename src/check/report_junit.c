/* JUnit XML, with one test case for each check. No verdict is an error there, never a pass or a skip. */
#include "base/file.h"
#include "base/text.h"
#include "check/report.h"

struct tally {
	size_t tests, failures, errors, skipped;
};

static const char *escape(struct arena *arena, struct str text)
{
	struct buf out = { .arena = arena };
	for (const char *c = text_plain(arena, text).ptr; *c; c++) {
		const char *entity = *c == '&'	 ? "&amp;"
				     : *c == '<' ? "&lt;"
				     : *c == '>' ? "&gt;"
				     : *c == '"' ? "&quot;"
						 : NULL;
		buf_add(&out, entity ? str_of(entity) : (struct str){ c, 1 });
	}
	return buf_cstr(&out);
}

static void add_case(struct buf *out, const char *group, const char *name, int64_t ms, const char *element,
		     const char *message, struct str detail)
{
	struct arena *arena = out->arena;
	buf_printf(out, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\"",
		   escape(arena, str_of(group)), escape(arena, str_of(name)), (double)ms / 1000);
	if (element)
		buf_printf(out, ">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", element,
			   escape(arena, str_of(message)), escape(arena, detail), element);
	else
		buf_puts(out, "/>\n");
}

static const char *element_for(const struct check *check)
{
	if (check->verdict == APPROVE)
		return NULL;
	if (check_is_advisory(check) || check->outcome == CHECK_SKIPPED)
		return "skipped";
	return check->verdict == REVISE ? "failure" : "error";
}

const char *report_junit(struct arena *arena, const struct check_report *report)
{
	struct buf cases = { .arena = arena };
	struct tally tally = { .tests = report->checks.len + report->gaps.len, .errors = report->gaps.len };
	vec_each(gap, &report->gaps)
		add_case(&cases, "rein", gap->rule, 0, "error", gap->message, str_of(gap->fix));
	vec_each(check, &report->checks) {
		const char *element = element_for(check);
		tally.failures += same(element, "failure");
		tally.errors += same(element, "error");
		tally.skipped += same(element, "skipped");
		struct buf detail = { .arena = arena };
		findings_format(&detail, &check->findings, 20);
		if (!check->built_in)
			buf_add(&detail, text_tail(check->output, 40, 4 * KB));
		add_case(&cases, check->built_in ? "rein" : check->component->name, check->label, check->ms,
			 element, report_check_line(arena, check), buf_str(&detail));
	}
	vec_each(finding, &report->annotations) {
		struct buf detail = { .arena = arena };
		finding_format(&detail, finding);
		add_case(&cases, finding->rule, str_format(arena, "%s: %s", finding->file, finding->message),
			 0, "skipped", finding->message, buf_str(&detail));
	}
	tally.tests += report->annotations.len;
	tally.skipped += report->annotations.len;
	const char *totals = str_format(
		arena, "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\"",
		tally.tests, tally.failures, tally.errors, tally.skipped, (double)report->ms / 1000);
	return str_format(arena,
			  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rein\" %s>\n"
			  "  <testsuite name=\"%s\" %s>\n%s  </testsuite>\n</testsuites>\n",
			  totals, stage_names[report->stage], totals, buf_cstr(&cases));
}
