/* What the transcripts show: recurring mistakes, what became of the lessons, and the latest sessions. */
#include "base/date.h"
#include "insight/page/sections.h"

#define MAX_PATTERNS 10
#define MAX_EVIDENCE 3
#define MAX_LESSONS 20
#define MAX_SESSIONS 10

static void add_totals(struct buf *out, const struct survey *survey)
{
	struct arena *arena = out->arena;
	struct session_summary total = survey_total(survey);
	struct usage usage = total.head.usage;
	int64_t subagents = (int64_t)survey_subagents(survey);
	struct strings names = { 0 };
	vec_each(session, &survey->sessions)
		strings_add_new(arena, &names, session->head.agent);
	buf_puts(out, "<dl class='tiles'>\n");
	section_tile(out, "Sessions", html_number(arena, (int64_t)survey->sessions.len),
		     str_format(arena, "of %s%s", strings_prose(arena, &names, "and"),
				subagents ? str_format(arena, "; %s among them",
						       html_count(arena, subagents, "subagent"))
					  : ""),
		     false);
	section_tile(out, "Tool calls", html_number(arena, total.head.tool_calls),
		     str_format(arena, "%s failed", html_number(arena, total.failed_calls)), false);
	section_tile(out, "Tokens", usage.known ? html_number(arena, usage.input + usage.output) : NULL,
		     usage.known ? str_format(arena, "and %s read from the cache",
					      html_number(arena, usage.cached))
				 : "the transcripts have no counts",
		     false);
	buf_puts(out, "</dl>\n");
}

static void add_pattern(struct buf *out, const struct pattern *pattern)
{
	struct arena *arena = out->arena;
	buf_puts(out, "<details><summary><span class='title'>");
	html_prose(out, pattern->title);
	html_add(out, "</span> <span class='note'>%s in %s</span></summary><p>",
		 html_count(arena, pattern->count, "time"), html_count(arena, pattern->sessions, "session"));
	html_prose(out, pattern->remedy);
	html_add(out, " <span class='note'>It cost an estimated %s%s.</span></p>",
		 html_count(arena, pattern->wasted_calls, "call"),
		 pattern->wasted_tokens
			 ? str_format(arena, " and %s", html_count(arena, pattern->wasted_tokens, "token"))
			 : "");
	if (pattern->command)
		html_add(out, "<code class='command'>%s</code>", pattern->command);
	for (size_t i = 0; i < pattern->evidence.len && i < MAX_EVIDENCE; i++) {
		const struct evidence *evidence = &pattern->evidence.items[i];
		html_add(out,
			 "<div class='example'><p class='note'>%s · session <code>%s</code>, step %d</p>",
			 evidence->time ? date_minute(arena, evidence->time) : "No time", evidence->session,
			 (int)evidence->step);
		html_block(out, evidence->quote);
		buf_puts(out, "</div>");
	}
	buf_puts(out, "</details>\n");
}

static void add_patterns(struct buf *out, const struct patterns *patterns)
{
	buf_puts(out, "<h3>Mistakes that recur, the costliest first</h3>\n");
	if (!patterns->len) {
		html_empty(out, "None was found in these sessions.", NULL);
		return;
	}
	buf_puts(out, "<div class='list'>\n");
	for (size_t i = 0; i < patterns->len && i < MAX_PATTERNS; i++)
		add_pattern(out, &patterns->items[i]);
	buf_puts(out, "</div>\n");
	html_more(out, MAX_PATTERNS, patterns->len, "`rein sessions --json` has them all.");
}

static void add_lessons(struct buf *out, const struct stats *stats)
{
	struct arena *arena = out->arena;
	struct html_table table = html_table_open(out, "Did the lessons hold?",
						  WORDS("Lesson", ">Stopped it", ">Came back", "Basis"));
	for (size_t i = 0; i < stats->lessons.len && i < MAX_LESSONS; i++) {
		const struct lesson_outcome *outcome = &stats->lessons.items[i];
		const struct lesson *lesson = &outcome->lesson;
		html_cell(&table, "<code>%s</code> <span class='tag'>%s</span>", lesson->id,
			  lesson_kind_names[lesson->kind]);
		html_cell(&table, "%s",
			  lesson->kind == LESSON_MAP ? "–" : html_number(arena, outcome->stopped));
		html_cell(&table, "<span class='%s'>%s</span>", outcome->came_back.value > 0 ? "bad" : "",
			  measure_text(arena, &outcome->came_back));
		html_cell(&table, "%s", outcome->came_back.basis);
	}
	html_table_close(&table);
	html_more(out, MAX_LESSONS, stats->lessons.len, "`rein stats` has them all.");
}

static void add_latest(struct buf *out, const struct survey *survey)
{
	struct arena *arena = out->arena;
	struct html_table table =
		html_table_open(out, "The latest sessions",
				WORDS("First prompt", "Agent", ">Started", ">Calls", ">Failed", ">Tokens"));
	for (size_t i = 0; i < survey->sessions.len && i < MAX_SESSIONS; i++) {
		const struct session_summary *session = &survey->sessions.items[survey->sessions.len - 1 - i];
		const struct trajectory *head = &session->head;
		if (session->role)
			html_cell(&table, "(rein's %s)", session->role);
		else
			html_cell(&table, "%s", session->title ? session->title : "(none)");
		html_cell(&table, "%s", head->agent);
		html_cell(&table, "%s", head->started ? date_minute(arena, head->started) : "–");
		html_cell(&table, "%s", html_number(arena, head->tool_calls));
		html_cell(&table, "%s", html_number(arena, session->failed_calls));
		html_cell(&table, "%s",
			  head->usage.known ? html_number(arena, head->usage.input + head->usage.output)
					    : "–");
	}
	html_table_close(&table);
	html_more(out, MAX_SESSIONS, survey->sessions.len, "`rein sessions --json` has them all.");
}

void section_sessions(struct buf *out, const struct page *page)
{
	const struct survey *survey = &page->survey;
	if (survey->sessions.len) {
		add_totals(out, survey);
		add_patterns(out, &survey->patterns);
	} else {
		html_empty(out, "No transcript of this project was found.",
			   "They are read from the agents' own folders on this machine.");
	}
	if (page->stats.lessons.len)
		add_lessons(out, &page->stats);
	if (survey->sessions.len)
		add_latest(out, survey);
	int64_t lines = survey->damage.broken_lines + survey->damage.oversized_lines;
	if (lines || survey->unread.len)
		html_add(out, "<p class='note'>%s and %s could not be read.</p>\n",
			 html_count(out->arena, lines, "line"),
			 html_count(out->arena, (int64_t)survey->unread.len, "file"));
}
