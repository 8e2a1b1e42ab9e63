/* Bar charts over the days or weeks up to the last record. */
#include "base/date.h"
#include "insight/page/sections.h"

#define MIN_BARS 14
#define MAX_BARS 52

enum series {
	CALLS,
	REFUSED,
	CHECK_RUNS,
	RED_RUNS,
	CHECK_MS,
	SESSION_CALLS,
	FAILED_CALLS,
	TOKENS,
	SERIES,
	NO_PART = SERIES,
};

static const char *const series_names[SERIES] = { ">Judged calls", ">Refused",	  ">Check runs",
						  ">Red",	   ">Check time", ">Calls in sessions",
						  ">Failed",	   ">Tokens" };

static const struct chart {
	const char *title;
	enum series whole, part;
	const char *part_name;
} charts[] = {
	{ "Tool calls through the gate", CALLS, NO_PART },
	{ "Calls refused", REFUSED, NO_PART },
	{ "Runs of the checks", CHECK_RUNS, RED_RUNS, "red" },
	{ "Time in checks", CHECK_MS, NO_PART },
	{ "Tool calls in sessions", SESSION_CALLS, FAILED_CALLS, "failed" },
	{ "Tokens, less cached ones", TOKENS, NO_PART },
};

struct trends {
	int64_t start, step; /* of the first bar, and of each */
	size_t bars;
	int64_t values[MAX_BARS + 1][SERIES + 1]; /* the last row takes what falls outside */
};

static int64_t *bar_at(struct trends *trends, int64_t time)
{
	int64_t bar = time < trends->start ? MAX_BARS : (time - trends->start) / trends->step;
	return trends->values[bar < (int64_t)trends->bars ? bar : MAX_BARS];
}

static void widen(int64_t time, int64_t *first, int64_t *last)
{
	if (time > 0 && (!*first || time < *first))
		*first = time;
	if (time > *last)
		*last = time;
}

static bool lay_out(const struct page *page, struct trends *trends)
{
	int64_t first = 0, last = 0, since = page->request->since;
	widen(page->stats.activity.first, &first, &last);
	widen(page->stats.activity.last, &first, &last);
	vec_each(session, &page->survey.sessions)
		widen(session->head.ended, &first, &last);
	if (!first)
		return false;
	int64_t end = ((last < page->now ? last : page->now) / DAY_MS + 1) * DAY_MS;
	int64_t days = (end - first + DAY_MS - 1) / DAY_MS, step = days > MAX_BARS ? 7 : 1;
	int64_t bars = (days + step - 1) / step;
	/* A day before --since was not looked at, so it must not be drawn as an empty one. */
	while (bars < 1 || (bars < MIN_BARS && end - (bars + 1) * step * DAY_MS >= since))
		bars++;
	trends->bars = (size_t)(bars < MAX_BARS ? bars : MAX_BARS);
	trends->step = step * DAY_MS;
	trends->start = end - (int64_t)trends->bars * trends->step;
	return true;
}

static void fill(const struct page *page, struct trends *trends)
{
	vec_each(day, &page->stats.activity.days) {
		const struct activity_counts *counts = &(*day)->counts;
		int64_t *bar = bar_at(trends, (*day)->time);
		bar[CALLS] += counts->calls;
		bar[REFUSED] += counts->refused;
		bar[CHECK_RUNS] += counts->check_runs;
		bar[RED_RUNS] += counts->red_runs;
		bar[CHECK_MS] += counts->check_ms;
	}
	vec_each(session, &page->survey.sessions) {
		int64_t *bar = bar_at(trends, session->head.ended);
		bar[SESSION_CALLS] += session->head.tool_calls;
		bar[FAILED_CALLS] += session->failed_calls;
		bar[TOKENS] += session->head.usage.input + session->head.usage.output;
	}
}

static const char *value_text(struct arena *arena, enum series series, int64_t value)
{
	return series == CHECK_MS ? date_span(arena, value) : html_number(arena, value);
}

static const char *day_of(struct arena *arena, const struct trends *trends, size_t bar)
{
	return date_day(arena, trends->start + (int64_t)bar * trends->step);
}

static int64_t sum_of(const struct trends *trends, enum series series)
{
	int64_t sum = 0;
	for (size_t bar = 0; bar < trends->bars; bar++)
		sum += trends->values[bar][series];
	return sum;
}

static void add_rect(struct buf *out, const char *tone, size_t bar, int64_t value, int64_t peak)
{
	double height = 100.0 * (double)value / (double)peak;
	height = height < 2 ? 2 : height;
	if (value > 0)
		html_add(out, "<rect class='%s' x='%zu' y='%.1f' width='8' height='%.1f'/>", tone,
			 bar * 10 + 1, 100 - height, height);
}

static void add_chart(struct buf *out, const struct trends *trends, const struct chart *chart)
{
	struct arena *arena = out->arena;
	int64_t peak = 1;
	for (size_t bar = 0; bar < trends->bars; bar++)
		peak = trends->values[bar][chart->whole] > peak ? trends->values[bar][chart->whole] : peak;
	html_add(out, "<figure><figcaption>%s <span class='value'>%s", chart->title,
		 value_text(arena, chart->whole, sum_of(trends, chart->whole)));
	if (chart->part_name)
		html_add(out, " <span class='key'>%s %s</span>",
			 html_number(arena, sum_of(trends, chart->part)), chart->part_name);
	html_add(out, "</span></figcaption><p class='axis peak'>%s</p>",
		 value_text(arena, chart->whole, peak));
	html_add(
		out,
		"<svg role='img' aria-label='%s, as in the table below' viewBox='0 0 %zu 100' preserveAspectRatio='none'>",
		chart->title, trends->bars * 10);
	for (size_t bar = 0; bar < trends->bars; bar++) {
		const int64_t *values = trends->values[bar];
		if (values[chart->whole] <= 0)
			continue;
		html_add(out, "<g><title>%s · %s</title>", day_of(arena, trends, bar),
			 value_text(arena, chart->whole, values[chart->whole]));
		add_rect(out, chart->whole == REFUSED ? "part" : "whole", bar, values[chart->whole], peak);
		add_rect(out, "part", bar, values[chart->part], peak);
		buf_puts(out, "</g>");
	}
	html_add(out, "</svg><p class='axis'><span>%s</span> <span>%s</span></p></figure>\n",
		 day_of(arena, trends, 0), day_of(arena, trends, trends->bars - 1));
}

static void add_numbers(struct buf *out, const struct trends *trends)
{
	struct arena *arena = out->arena;
	const char *heads[SERIES + 2] = { trends->step == DAY_MS ? "Day" : "Week from" };
	size_t count = 1;
	bool shown[SERIES];
	for (enum series series = 0; series < SERIES; series++)
		if ((shown[series] = sum_of(trends, series) > 0))
			heads[count++] = series_names[series];
	buf_puts(out, "<details><summary>The numbers</summary>");
	struct html_table table = html_table_open(out, "The charts as a table", heads);
	for (size_t bar = trends->bars; bar-- > 0;) {
		html_cell(&table, "%s", day_of(arena, trends, bar));
		for (enum series series = 0; series < SERIES; series++)
			if (shown[series])
				html_cell(&table, "%s",
					  value_text(arena, series, trends->values[bar][series]));
	}
	html_table_close(&table);
	buf_puts(out, "</details>\n");
}

void section_trends(struct buf *out, const struct page *page)
{
	struct trends trends = { 0 };
	struct buf figures = { .arena = out->arena };
	if (lay_out(page, &trends))
		fill(page, &trends);
	for (size_t i = 0; i < COUNT_OF(charts); i++)
		if (sum_of(&trends, charts[i].whole) > 0)
			add_chart(&figures, &trends, &charts[i]);
	if (!figures.len) {
		html_empty(out, "No activity yet.",
			   "Charts appear once an agent has worked here, or `rein check` has run.");
		return;
	}
	html_add(
		out,
		"<p class='note'>One bar a %s. A session counts on the day on which it ended.</p>\n<div class='charts'>\n",
		trends.step == DAY_MS ? "day" : "week");
	buf_add(out, buf_str(&figures));
	buf_puts(out, "</div>\n");
	add_numbers(out, &trends);
}
