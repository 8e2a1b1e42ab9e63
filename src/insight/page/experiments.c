/* What `eval`, `prune` and `improve` found, with the evidence for each edit. */
#include "base/date.h"
#include "base/text.h"
#include "insight/page/sections.h"

#define MAX_EXPERIMENTS 10
#define MAX_TASKS 20
#define MAX_EDITS 20
#define MAX_LINES 12

static const char *tone_of(const char *verdict)
{
	return same(verdict, verdict_name(APPROVE)) || same(verdict, verdict_name(ABSTAIN)) ? "" : "bad";
}

static const char *or_dash(const char *text)
{
	return text ? text : "–";
}

static void add_arms(struct buf *out, const struct experiment *experiment)
{
	struct html_table table =
		html_table_open(out, "Hidden tests",
				WORDS("Harness", ">Passed", ">95% interval, on such tasks", ">No score"));
	vec_each(arm, &experiment->arms) {
		html_cell(&table, "%s",
			  same(arm->name, "control") ? "control: as many plain retries" : arm->name);
		html_cell(&table, "%zu of %zu", (size_t)arm->passed, (size_t)arm->runs);
		html_cell(&table, "%s",
			  arm->high > 0
				  ? str_format(out->arena, "%.0f to %.0f%%", 100 * arm->low, 100 * arm->high)
				  : "–");
		html_cell(&table, "%zu", (size_t)arm->unscored);
	}
	html_table_close(&table);
}

static void add_tasks(struct buf *out, const struct experiment *experiment)
{
	struct html_table table = html_table_open(
		out, "Tasks", WORDS("Task", ">Runs", "Base", "Improved", "Control", "Selected"));
	for (size_t i = 0; i < experiment->tasks.len && i < MAX_TASKS; i++) {
		const struct experiment_task *task = &experiment->tasks.items[i];
		html_cell(&table, "%s", task->name);
		html_cell(&table, "%zu", (size_t)task->runs);
		html_cell(&table, "%s", or_dash(task->base));
		html_cell(&table, "%s", or_dash(task->improved));
		html_cell(&table, "%s", or_dash(task->control));
		html_cell(&table, "%s%s: %s", task->selected, task->verified ? "" : ", unverified",
			  task->reason);
	}
	html_table_close(&table);
	html_more(out, MAX_TASKS, experiment->tasks.len, "The command's `--json` has them all.");
}

static void add_edit(struct buf *out, const struct experiment_edit *edit)
{
	struct arena *arena = out->arena;
	html_add(
		out,
		"<div class='example'><p><code>%s</code> %s %s <span class='tag %s'>%s</span> <span class='note'>%s</span></p>",
		edit->id, edit->scope, edit->component, tone_of(edit->verdict),
		edit->level ? str_format(arena, "kept, %s", edit->level)
			    : str_format(arena, "%s at %s", or_dash(edit->verdict), or_dash(edit->rule)),
		edit->task);
	html_add(out, "<p class='note'>It adds %s, and claims <code>%s</code>. Motive: %s</p>",
		 strings_prose(arena, &edit->files, "and"), edit->claim, or_dash(edit->motive));
	struct buf gates = { .arena = arena }, runs = { .arena = arena };
	vec_each(gate, &edit->gates)
		buf_printf(&gates, "%s %s: %s\n", or_dash(gate->gate), or_dash(gate->verdict),
			   or_dash(gate->detail));
	for (size_t i = 0; i < edit->evidence.len && i < MAX_LINES; i++)
		buf_printf(&runs, "%s\n", edit->evidence.items[i]);
	if (gates.len)
		html_block(out, buf_cstr(&gates));
	if (runs.len)
		html_block(out, buf_cstr(&runs));
	html_more(out, MAX_LINES, edit->evidence.len, "The command's `--json` has every run.");
	buf_puts(out, "</div>\n");
}

static void add_experiment(struct buf *out, const struct experiment *experiment, bool is_open)
{
	struct arena *arena = out->arena;
	buf_puts(out, is_open ? "<details open>" : "<details>");
	html_add(out, "<summary><span class='title'>%s <code>%s</code> <span class='tag %s'>%s</span>",
		 experiment->kind, experiment->subject, tone_of(experiment->verdict),
		 experiment->outcome ? experiment->outcome : experiment->verdict);
	if (!experiment->isolated)
		buf_puts(out, " <span class='tag bad'>not isolated</span>");
	html_add(out, "</span> <span class='note'>%s · %s</span></summary><p>%s</p>", experiment->agent,
		 date_minute(arena, experiment->time), experiment->summary);
	html_add(out, "<p class='note'>%s; its last call paid for %s%s.</p>",
		 html_count(arena, experiment->task_count, "task"),
		 html_count(arena, experiment->runs, "run"),
		 experiment->tokens > 0
			 ? str_format(arena, " and %s", html_count(arena, experiment->tokens, "token"))
			 : "");
	for (size_t i = 0; i < experiment->caveats.len && i < MAX_LINES; i++)
		html_add(out, "<p class='note'>%s</p>", experiment->caveats.items[i]);
	buf_puts(out, "<div>");
	if (experiment->arms.len)
		add_arms(out, experiment);
	if (experiment->tasks.len)
		add_tasks(out, experiment);
	for (size_t i = 0; i < experiment->edits.len && i < MAX_EDITS; i++)
		add_edit(out, &experiment->edits.items[i]);
	html_more(out, MAX_EDITS, experiment->edits.len, "The command's `--json` has every edit.");
	buf_puts(out, "</div></details>\n");
}

void section_experiments(struct buf *out, const struct page *page)
{
	const struct experiments *list = &page->experiments;
	if (!list->len) {
		html_empty(out, "The harness has not been put to a test.",
			   "`rein eval` scores it, and `rein improve --demo` shows how it can improve.");
	} else {
		buf_puts(out, "<div class='list'>\n");
		for (size_t i = 0; i < list->len && i < MAX_EXPERIMENTS; i++)
			add_experiment(out, &list->items[i], i == 0);
		buf_puts(out, "</div>\n");
		html_more(out, MAX_EXPERIMENTS, list->len, "`rein log` has their verdicts.");
	}
	if (page->unread_experiments)
		html_add(out, "<p class='note'>%s could not be read.</p>\n",
			 html_count(out->arena, (int64_t)page->unread_experiments, "record"));
}
