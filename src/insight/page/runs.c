/* Delivery, and the changes that are under way or done. */
#include "base/date.h"
#include "insight/page/sections.h"
#include "spec/metadata.h"

#define MAX_ROWS 12

static void add_measure(struct buf *out, const struct measure *measure)
{
	section_tile(out, measure->title, measure->measured ? measure_text(out->arena, measure) : NULL,
		     measure->basis, false);
}

static void add_repairs(struct buf *out, const struct delivery *delivery)
{
	VEC(const struct release *) failed = { 0 };
	for (size_t i = delivery->releases.len; i-- > 0;)
		if (delivery->releases.items[i]->mended_by)
			vec_push(out->arena, &failed, delivery->releases.items[i]);
	if (!failed.len)
		return;
	buf_puts(out, "<details><summary>The releases taken for failures</summary>");
	struct html_table table =
		html_table_open(out, "Newest first", WORDS("Release", "Repair", ">After", "Because"));
	for (size_t i = 0; i < failed.len && i < MAX_ROWS; i++) {
		const struct release *release = failed.items[i], *repair = release->mended_by;
		html_cell(&table, "<code>%s</code>", release->tag.name);
		html_cell(&table, "<code>%s</code>", repair->tag.name);
		html_cell(&table, "%s", date_span(out->arena, repair->tag.time - release->tag.time));
		html_cell(&table, "%s", repair->repairs);
	}
	html_table_close(&table);
	html_more(out, MAX_ROWS, failed.len, "`rein stats --json` has them all.");
	buf_puts(out, "</details>\n");
}

void section_delivery(struct buf *out, const struct page *page)
{
	const struct delivery *delivery = &page->stats.delivery;
	if (delivery->releases.len)
		buf_puts(
			out,
			"<p class='note'>Estimates from git: each version tag is taken for a deployment, and commit "
			"trailers say who wrote what.</p>\n");
	else
		html_empty(out, "The DORA measures are not measured.",
			   str_format(out->arena, "They are estimated from git, but %s.",
				      delivery->measures[0].basis));
	if (!delivery->releases.len && !page->stats.retouch.share.measured)
		return;
	buf_puts(out, "<dl class='tiles'>\n");
	for (size_t i = 0; delivery->releases.len && i < DELIVERY_MEASURES; i++)
		add_measure(out, &delivery->measures[i]);
	add_measure(out, &page->stats.retouch.share);
	buf_puts(out, "</dl>\n");
	add_repairs(out, delivery);
}

static void add_open_runs(struct buf *out, const struct page_request *request)
{
	struct html_table table =
		html_table_open(out, "Under way", WORDS("Change", "State", ">Tasks done", ">Tokens", "Next"));
	for (size_t i = 0; i < request->runs.len && i < MAX_ROWS; i++) {
		const struct page_run *run = &request->runs.items[i];
		html_cell(&table, run->track ? "%s <span class='tag'>%s</span>" : "%s%s", run->change,
			  run->track);
		html_cell(&table, "<span class='%s'>%s</span>", run->stalled ? "bad" : "", run->state);
		html_cell(&table, "%zu of %zu", run->done, run->tasks);
		html_cell(&table, "%s", run->tokens ? html_number(out->arena, run->tokens) : "–");
		html_cell(&table, run->action ? "<code>%s</code>" : "–%s", run->action);
	}
	html_table_close(&table);
	html_more(out, MAX_ROWS, request->runs.len, "`rein status` lists them all.");
}

static void add_archive(struct buf *out, const struct archive_sums *archive)
{
	struct html_table table =
		html_table_open(out, "Archived, newest first; a dash is not measured",
				WORDS("Change", ">Corrections at the gate", ">Review rounds",
				      ">Findings that held", ">Assumptions"));
	for (size_t i = 0; i < archive->changes.len && i < MAX_ROWS; i++) {
		const struct archived_change *change = &archive->changes.items[archive->changes.len - 1 - i];
		const char *track = node_text(node_get(change->keys, SPEC_TRACK_KEY));
		html_cell(&table, track ? "%s <span class='tag'>%s</span>" : "%s%s", change->folder, track);
		for (const char *const *key = WORDS("x-gate-corrections", "x-review-rounds",
						    "x-review-confirmed", "x-run-assumptions");
		     *key; key++) {
			long value;
			bool is_count = node_long(node_get(change->keys, *key), &value) && value >= 0;
			html_cell(&table, "%s", is_count ? html_number(out->arena, value) : "–");
		}
	}
	html_table_close(&table);
	html_more(out, MAX_ROWS, archive->changes.len, "They are in the sums.");
	html_add(out, "<details><summary>Sums over %s</summary><dl class='tiles'>\n",
		 html_count(out->arena, (int64_t)archive->changes.len, "archived change"));
	vec_each(counter, &archive->counters)
		add_measure(out, counter);
	buf_puts(out, "</dl></details>\n");
}

void section_runs(struct buf *out, const struct page *page)
{
	const struct activity *activity = &page->stats.activity;
	if (page->request->runs.len)
		add_open_runs(out, page->request);
	if (page->stats.archive.changes.len)
		add_archive(out, &page->stats.archive);
	else if (!page->request->runs.len)
		html_empty(out, "No change is under way or archived.",
			   "`rein triage \"what you want\"` opens one.");
	if (!activity->counts.stalls)
		return;
	html_add(out, "<details><summary>%s, where a person had to take over</summary>\n",
		 html_count(out->arena, activity->counts.stalls, "stall"));
	for (size_t i = 0; activity_example(&activity->stalls, i); i++)
		section_example(out, activity_example(&activity->stalls, i));
	html_more(out, ACTIVITY_EXAMPLES, activity->stalls.seen, "`rein log` has them all.");
	buf_puts(out, "</details>\n");
}
