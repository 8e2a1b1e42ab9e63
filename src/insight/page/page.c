#include "base/clock.h"
#include "base/date.h"
#include "base/kit.h"
#include "check/results.h"
#include "core/git.h"
#include "insight/page/sections.h"

#define PREAMBLE "<!doctype html>\n<!-- rein report -->\n"

static const struct section {
	const char *id, *label, *title;
	void (*add)(struct buf *out, const struct page *page);
} sections[] = {
	{ "next", "To fix", "What to fix next", section_next },
	{ "trends", "Trends", "Trends", section_trends },
	{ "delivery", "Delivery", "Delivery", section_delivery },
	{ "runs", "Runs", "Runs", section_runs },
	{ "sessions", "Sessions", "Sessions", section_sessions },
	{ "refusals", "Refusals", "Why each refusal happened", section_refusals },
	{ "checks", "Checks", "What the checks caught and cost", section_checks },
	{ "architecture", "Architecture", "Architecture", section_architecture },
	{ "scenarios", "Scenarios", "Scenario coverage", section_scenarios },
	{ "experiments", "Experiments", "Experiments on the harness", section_experiments },
};

static struct trace trace_of(struct arena *arena, const struct repo *repo, const struct config *config)
{
	struct strings files = { 0 };
	struct error err;
	if (!git_files(arena, repo->root, &files, &err))
		return (struct trace){ .result.gap = str_dup(arena, str_of(err.message)) };
	struct strings test_files = trace_test_files(arena, config, &files);
	struct test_results tests = results_recorded(arena, repo, config, &test_files);
	return trace_run(arena, &(struct sensor_input){ repo, config, &files,
							.tests = tests.commands.len ? &tests : NULL });
}

struct page page_gather(struct arena *arena, const struct page_request *request)
{
	const struct repo *repo = request->repo;
	struct page page = { request, clock_wall_ms() };
	page.survey = survey_run(arena, &(struct survey_request){ repo->root, .since = request->since,
								  .progress = request->progress });
	progress_doing(&request->progress, "reading the journal and the history");
	struct str journal = str_of("");
	struct error err;
	if (journal_open(arena, repo, &journal, &err))
		page.audit = journal_verify(arena, repo, journal);
	else
		page.journal_gap = str_dup(arena, str_of(err.message));
	page.stats = stats_measure(arena, &(struct stats_request){ repo, request->config, request->since,
								   request->since ? NULL : &page.survey,
								   request->progress, &journal });
	progress_doing(&request->progress, "reading the code");
	page.architecture = architecture_of(arena, repo, request->config);
	page.trace = trace_of(arena, repo, request->config);
	page.experiments = experiments_list(arena, repo, &page.unread_experiments);
	while (page.experiments.len && page.experiments.items[page.experiments.len - 1].time < request->since)
		page.experiments.len--;
	section_advise(arena, &page);
	return page;
}

void section_tile(struct buf *out, const char *title, const char *value, const char *note, bool is_bad)
{
	html_add(
		out,
		"<div><dt>%s</dt><dd><span class='value %s'>%s</span> <span class='note'>%s</span></dd></div>\n",
		title,
		!value	 ? "none"
		: is_bad ? "bad"
			 : "",
		value ? value : "Not measured", note);
}

const char *section_place(struct arena *arena, const char *file, int line)
{
	return !file ? "" : line > 0 ? str_format(arena, "%s:%d", file, line) : file;
}

static void add_share(struct buf *out, const char *title, int64_t part, int64_t whole, const char *noun,
		      const char *gap)
{
	struct arena *arena = out->arena;
	section_tile(out, title, whole ? html_number(arena, part) : NULL,
		     whole ? str_format(arena, "of %s", html_count(arena, whole, noun)) : gap, false);
}

static void add_summary(struct buf *out, const struct page *page)
{
	struct arena *arena = out->arena;
	const struct activity_counts *counts = &page->stats.activity.counts;
	const struct architecture *architecture = page->architecture;
	const struct retouch *retouch = &page->stats.retouch;
	buf_puts(out, "<dl class='tiles summary'>\n");
	add_share(out, "Tool calls refused", counts->refused, counts->calls, "call", "no hook has fired");
	add_share(out, "Stops refused as red", counts->refused_stops, counts->stops, "stop",
		  "no stop was checked");
	add_share(out, "Merged untouched", retouch->untouched, retouch->untouched + retouch->retouched,
		  "agent change", "no merged agent change");
	bool is_judged = architecture->rules && (architecture->fresh || !architecture->gaps.len);
	section_tile(out, "New violations",
		     is_judged ? html_number(arena, (int64_t)architecture->fresh) : NULL,
		     is_judged		   ? str_format(arena, "and %s in the baseline",
							html_number(arena, (int64_t)(architecture->violations.len -
									     architecture->fresh)))
		     : architecture->rules ? "some files were not judged"
					   : "no rule about the code",
		     architecture->fresh);
	add_share(out, "Scenarios covered", (int64_t)page->trace.covered, (int64_t)page->trace.total,
		  "scenario", "no scenario in a spec");
	buf_puts(out, "</dl>\n");
}

static void add_header(struct buf *out, const struct page *page, const char *project)
{
	struct arena *arena = out->arena;
	const struct page_request *request = page->request;
	const char *commit = git_line(arena, request->repo->root, WORDS("rev-parse", "--short", "HEAD"));
	html_add(out,
		 "<header><p class='kicker'>rein report</p><h1>%s</h1>\n<p class='note'>%s %s · made %s UTC",
		 project, request->since ? "Since" : "All",
		 request->since ? date_day(arena, request->since) : "time", date_minute(arena, page->now));
	if (commit)
		html_add(out, " · at <code>%s</code>", commit);
	buf_puts(out, "</p></header>\n<nav aria-label='Sections'><ul>");
	for (size_t i = 0; i < COUNT_OF(sections); i++)
		html_add(out, "<li><a href='#%s'>%s</a></li>", sections[i].id, sections[i].label);
	buf_puts(out, "</ul></nav>\n");
}

static void add_footer(struct buf *out, const struct page *page)
{
	const struct journal_audit *audit = &page->audit;
	buf_puts(out, "<footer class='note'><p>");
	if (audit->findings.len)
		buf_puts(out, "The journal was altered, so what this page takes from it cannot be trusted. ");
	else if (audit->records)
		html_add(out, "The journal's chain of %s is whole. ",
			 html_count(out->arena, audit->records, "record"));
	buf_puts(
		out,
		"The journal and the transcripts are those of one machine. Secrets of a known shape are masked, but "
		"the page quotes prompts and commands: read it before you share it. Times are in UTC. "
		"Made by rein " REIN_VERSION ".</p></footer>\n");
}

struct str page_render(struct arena *arena, const struct page *page)
{
	const char *project = repo_name(arena, page->request->repo);
	struct buf out = { .arena = arena };
	html_add(&out,
		 PREAMBLE "<html lang='en'><head><meta charset='utf-8'>\n"
			  "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
			  "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'\">\n"
			  "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
			  "<meta name='color-scheme' content='light dark'>\n"
			  "<link rel='icon' href='data:,'><title>%s · rein report</title>\n<style>\n",
		 project);
	buf_add(&out, kit_file("page/style.css"));
	buf_puts(&out, "</style></head><body>\n");
	add_header(&out, page, project);
	buf_puts(&out, "<main>\n");
	add_summary(&out, page);
	for (const struct section *section = sections; section < sections + COUNT_OF(sections); section++) {
		html_add(&out, "<section id='%s' aria-labelledby='%s-title'><h2 id='%s-title'>%s</h2>\n",
			 section->id, section->id, section->id, section->title);
		section->add(&out, page);
		buf_puts(&out, "</section>\n");
	}
	buf_puts(&out, "</main>\n");
	add_footer(&out, page);
	buf_puts(&out, "</body></html>\n");
	return buf_str(&out);
}

bool page_is_ours(struct str content)
{
	struct str rest = str_without_bom(content), ours = str_of(PREAMBLE);
	for (struct str line, wanted; str_next_line(&ours, &wanted);)
		if (!str_next_line(&rest, &line) || !str_equal(line, wanted))
			return false;
	return true;
}
