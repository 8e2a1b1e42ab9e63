/* The state of the work tree: its architecture, and the tests of its scenarios. */
#include "base/path.h"
#include "insight/page/diagram.h"
#include "insight/page/sections.h"

#define WIDE_COLUMNS 6
#define NARROW_COLUMNS 2
#define MAX_ROWS 25

static void add_parts(struct buf *out, const struct architecture *architecture)
{
	struct arena *arena = out->arena;
	buf_puts(out, "<details><summary>The folders and their imports</summary>");
	struct html_table table = html_table_open(out, "The picture as a table",
						  WORDS("Folder", ">Files", ">Violations", "Imports"));
	for (size_t from = 0; from < architecture->parts.len; from++) {
		const struct part *part = &architecture->parts.items[from];
		struct strings targets = { 0 };
		for (size_t to = 0; to < architecture->parts.len; to++)
			if (architecture->links[from][to].imports)
				strings_add(arena, &targets,
					    str_format(arena, "%s (%zu)",
						       architecture->parts.items[to].folder,
						       architecture->links[from][to].imports));
		html_cell(&table, "<code>%s%s</code>", part->folder, part->is_loose ? "/*" : "");
		html_cell(&table, "%zu", part->files);
		html_cell(&table, "%s",
			  architecture->rules ? html_number(arena, (int64_t)part->violations) : "–");
		html_cell(&table, "%s", targets.len ? strings_join(arena, &targets, ", ") : "none");
	}
	html_table_close(&table);
	buf_puts(out, "</details>\n");
}

static void add_picture(struct buf *out, const struct architecture *architecture)
{
	buf_puts(out, "<figure class='picture'>\n");
	diagram_add(out, architecture, WIDE_COLUMNS, "wide");
	diagram_add(out, architecture, NARROW_COLUMNS, "narrow");
	html_add(
		out,
		"<figcaption class='note'><span class='legend down'>imports</span> <span class='legend up'>closes a cycle</span> "
		"<span class='legend violating'>breaks a rule</span><br>%s. An import that a longer way implies is not drawn.",
		html_count(out->arena, (int64_t)architecture->files, "source file"));
	if (architecture->left_out)
		html_add(out, " There is no room for %s.",
			 html_count(out->arena, (int64_t)architecture->left_out, "smaller folder"));
	buf_puts(out, "</figcaption></figure>\n");
	add_parts(out, architecture);
}

static void add_violations(struct buf *out, const struct architecture *architecture)
{
	struct html_table table = html_table_open(out, "Violations", WORDS("Place", "Rule", "What"));
	for (size_t i = 0; i < architecture->violations.len && i < MAX_ROWS; i++) {
		const struct violation *violation = &architecture->violations.items[i];
		const struct finding *finding = &violation->finding;
		html_cell(&table, "<code>%s</code>", section_place(out->arena, finding->file, finding->line));
		html_cell(&table,
			  violation->is_known ? "%s <span class='tag'>baseline</span>"
					      : "%s <span class='tag bad'>new</span>",
			  finding->rule);
		html_cell(&table, "%s", finding->message);
	}
	html_table_close(&table);
	html_more(out, MAX_ROWS, architecture->violations.len,
		  "`rein check` and `.harness/baseline` have them all.");
}

void section_architecture(struct buf *out, const struct page *page)
{
	const struct architecture *architecture = page->architecture;
	if (architecture->parts.len)
		add_picture(out, architecture);
	else
		html_empty(out, "There is no source file whose imports rein can read.", NULL);
	if (architecture->violations.len)
		add_violations(out, architecture);
	else if (!architecture->rules)
		buf_puts(
			out,
			"<p class='note'>The config has no rule about the code, so nothing was judged.</p>\n");
	else if (!architecture->gaps.len)
		html_add(out, "<p class='good'>No violation of %s.</p>\n",
			 html_count(out->arena, (int64_t)architecture->rules, "rule"));
	for (size_t i = 0; i < architecture->gaps.len && i < MAX_ROWS; i++)
		html_add(out, "<p class='note'>%s.</p>\n", architecture->gaps.items[i]);
	if (architecture->unread)
		html_add(
			out,
			"<p class='note'>The imports of %s could not be read; <code>rein graph</code> says why.</p>\n",
			html_count(out->arena, (int64_t)architecture->unread, "source file"));
}

struct capability {
	const char *name;
	int64_t total, covered, passed;
};

static bool is_current(const struct trace_scenario *scenario)
{
	return !scenario->change && !scenario->leaving;
}

static void add_capability(struct buf *out, const struct capability *capability)
{
	html_add(out, "<li><span class='title'>%s</span> <span class='note'>%d of %d", capability->name,
		 (int)capability->covered, (int)capability->total);
	if (capability->covered > capability->passed)
		html_add(out, ", %d by a tag alone", (int)(capability->covered - capability->passed));
	buf_puts(out, "</span>");
	html_bar(out, capability->covered, capability->total, "cool");
	buf_puts(out, "</li>\n");
}

static void add_capabilities(struct buf *out, const struct trace *trace)
{
	VEC(struct capability) all = { 0 };
	vec_each(scenario, &trace->scenarios) {
		if (!is_current(scenario))
			continue;
		const char *name = path_parent(out->arena, scenario->id);
		if (!all.len || !same(all.items[all.len - 1].name, name))
			vec_push(out->arena, &all, { name });
		struct capability *capability = &all.items[all.len - 1];
		capability->total++;
		capability->covered += scenario->best.proof >= PROOF_TAGGED;
		capability->passed += scenario->best.proof == PROOF_PASSED;
	}
	buf_puts(out, "<ul class='list'>\n");
	size_t shown = 0;
	for (int is_whole = 0; is_whole < 2; is_whole++)
		vec_each(capability, &all)
			if ((capability->covered == capability->total) == is_whole && shown++ < MAX_ROWS)
				add_capability(out, capability);
	buf_puts(out, "</ul>\n");
	html_more(out, MAX_ROWS, all.len, "Those with a gap come first.");
}

static void add_uncovered(struct buf *out, const struct trace *trace)
{
	static const char *const reasons[] = { [PROOF_NONE] = "no test has its tag",
					       [PROOF_NO_TEST] = "its tag is on no test",
					       [PROOF_NOT_RUN] = "its test did not run",
					       [PROOF_SKIPPED] = "its test was skipped",
					       [PROOF_FAILED] = "its test failed" };
	struct html_table table = html_table_open(out, "Not covered", WORDS("Scenario", "Tag", "Why"));
	size_t count = 0;
	vec_each(scenario, &trace->scenarios) {
		if (!is_current(scenario) || scenario->best.proof >= PROOF_TAGGED || count++ >= MAX_ROWS)
			continue;
		html_cell(&table, "%s", scenario->title);
		html_cell(&table, "<code>%s</code>", scenario->id);
		html_cell(&table, "%s", reasons[scenario->best.proof]);
	}
	html_table_close(&table);
	html_more(out, MAX_ROWS, count, "`rein trace` lists them all.");
}

void section_scenarios(struct buf *out, const struct page *page)
{
	const struct trace *trace = &page->trace;
	if (!trace->total) {
		html_empty(out, "No main spec has a scenario.",
			   "They come to `openspec/specs/` when a change is archived.");
		return;
	}
	html_add(
		out,
		"<p class='note'>%zu of %s covered. A tag alone shows that a test exists; only a current JUnit report "
		"shows that it passed.</p>\n",
		trace->covered, html_count(out->arena, (int64_t)trace->total, "scenario"));
	add_capabilities(out, trace);
	if (trace->covered < trace->total)
		add_uncovered(out, trace);
	if (trace->result.gap)
		html_add(out, "<p class='note'>%s.</p>\n", trace->result.gap);
}
