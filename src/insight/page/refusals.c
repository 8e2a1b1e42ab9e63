/* What the journal says of the gate, the hooks and the checks. */
#include "base/date.h"
#include "insight/page/sections.h"

#define MAX_RULES 30

void section_example(struct buf *out, const struct activity_example *example)
{
	struct arena *arena = out->arena;
	html_add(
		out,
		"<div class='example'><p class='note'><span class='tag bad'>%s</span> %s · %s · <code>rein log show %zu</code></p>",
		verdict_name(example->verdict), date_minute(arena, example->time),
		journal_text(arena, example->event), (size_t)example->id);
	if (example->subject.len)
		html_add(out, "<code class='subject'>%s</code>", journal_text(arena, example->subject));
	if (example->message.len)
		html_block(out, journal_text(arena, example->message));
	buf_puts(out, "</div>\n");
}

static void add_reason(struct buf *out, const struct config *config, const struct activity_rule *tally)
{
	vec_each(rule, &config->rules) {
		if (tally->component || !rule->why || !same(rule->id, tally->name))
			continue;
		buf_puts(out, "<p>");
		html_prose(out, rule->why);
		html_add(out, " <span class='note'><code>%s</code>%s%s</span></p>",
			 section_place(out->arena, config->file, rule->line), rule->since ? ", since " : "",
			 rule->since);
	}
}

static void add_rule(struct buf *out, const struct page *page, const struct activity_rule *rule, int64_t most)
{
	struct arena *arena = out->arena;
	html_add(out, "<details><summary><span class='title'><code>%s</code>", activity_label(arena, rule));
	html_add(out, "</span> <span class='note'>%s%s</span>",
		 html_count(arena, rule->caught, rule->is_check ? "red run" : "refusal"),
		 rule->overruled ? str_format(arena, ", %s overruled", html_number(arena, rule->overruled))
				 : "");
	html_bar(out, rule->caught, most, "warm");
	buf_puts(out, "</summary>\n");
	add_reason(out, page->request->config, rule);
	for (size_t i = 0; activity_example(&rule->catches, i); i++)
		section_example(out, activity_example(&rule->catches, i));
	html_more(out, ACTIVITY_EXAMPLES, rule->catches.seen, "`rein log` has them all.");
	buf_puts(out, "</details>\n");
}

void section_refusals(struct buf *out, const struct page *page)
{
	const struct activity *activity = &page->stats.activity;
	size_t count = 0;
	while (count < activity->rules.len && activity->rules.items[count]->caught)
		count++;
	if (!count) {
		html_empty(out, activity->records ? "Nothing was refused." : "The journal has no record.",
			   "Each refusal appears here with its rule, and with what the agent was told.");
		return;
	}
	buf_puts(
		out,
		"<p class='note'>By rule or check. Open one for its latest cases, and what the agent was told.</p>\n"
		"<div class='list'>\n");
	for (size_t i = 0; i < count && i < MAX_RULES; i++)
		add_rule(out, page, activity->rules.items[i], activity->rules.items[0]->caught);
	buf_puts(out, "</div>\n");
	html_more(out, MAX_RULES, count, "`rein stats --json` counts them all.");
}

void section_checks(struct buf *out, const struct page *page)
{
	struct arena *arena = out->arena;
	VEC(const struct activity_rule *) checks = { 0 };
	vec_each(rule, &page->stats.activity.rules)
		if ((*rule)->runs)
			vec_push(arena, &checks, *rule);
	if (!checks.len) {
		html_empty(out, "No run of a check is in the journal.",
			   "`rein check` runs them, and so does each stop of an agent.");
		return;
	}
	struct html_table table = html_table_open(
		out, "Those that caught the most come first",
		WORDS("Check", ">Runs", ">Caught", ">No verdict", ">Cached", ">Time", ">A fresh run"));
	for (size_t i = 0; i < checks.len && i < MAX_RULES; i++) {
		const struct activity_rule *check = checks.items[i];
		int64_t fresh = check->runs - check->cached;
		html_cell(&table,
			  check->is_red ? "<code>%s</code> <span class='tag bad'>last run red</span>"
					: "<code>%s</code>",
			  activity_label(arena, check));
		html_cell(&table, "%s", html_number(arena, check->runs));
		html_cell(&table, "%s", html_number(arena, check->caught));
		html_cell(&table, "%s", html_number(arena, check->unjudged));
		html_cell(&table, "%s", html_number(arena, check->cached));
		html_cell(&table, "%s", date_span(arena, check->ms));
		html_cell(&table, "%s", fresh ? date_span(arena, check->ms / fresh) : "–");
	}
	html_table_close(&table);
	html_more(out, MAX_RULES, checks.len, "`rein stats --json` has them all.");
	if (page->stats.silent.len)
		html_add(out, "<p class='note'>Rules of the config that caught nothing: %s.</p>\n",
			 strings_join(arena, &page->stats.silent, ", "));
}
