/* The measures, as text and as JSON. */
#include "base/date.h"
#include "base/text.h"
#include "insight/quote.h"
#include "insight/stats.h"

#define MAX_ROWS 25
#define MAX_TEXT 300
#define TITLE_WIDTH 34

static const char *shown(struct arena *arena, const char *text)
{
	return quote_line(arena, text, MAX_TEXT);
}

static void add_row(struct buf *out, const char *title, const char *value, const char *note)
{
	title = shown(out->arena, title);
	if (strlen(title) > TITLE_WIDTH) {
		buf_printf(out, "  %s\n", title);
		title = "";
	}
	buf_printf(out, "  %-*s %13s%s%s\n", TITLE_WIDTH, title, value, *note ? "  " : "",
		   shown(out->arena, note));
}

static void add_measure(struct buf *out, const struct measure *measure)
{
	add_row(out, measure->title, measure_text(out->arena, measure), measure->basis);
}

static const char *number(struct arena *arena, int64_t value)
{
	return str_format(arena, "%lld", (long long)value);
}

static void add_archive(struct buf *out, const struct archive_sums *sums)
{
	if (!sums->changes.len) {
		buf_puts(out, "\nArchived changes\n");
		add_row(out, "Counters", "not measured", "no change is archived");
		return;
	}
	buf_printf(out, "\nArchived changes: %zu", sums->changes.len);
	vec_each(track, &sums->tracks)
		buf_printf(out, ", %.0f on track %s", track->value, shown(out->arena, track->title));
	buf_putc(out, '\n');
	vec_each(counter, &sums->counters)
		add_measure(out, counter);
}

static void add_lessons(struct buf *out, const struct stats *stats)
{
	struct arena *arena = out->arena;
	buf_puts(out, "\nMistakes that came back after their lesson\n");
	if (!stats->lessons.len)
		add_row(out, "Lessons", "not measured", "'rein learn' has recorded none");
	vec_each(outcome, &stats->lessons) {
		const struct lesson *lesson = &outcome->lesson;
		const char *stopped =
			lesson->kind == LESSON_MAP
				? "a line in the map"
				: str_format(arena, "the %s stopped it %s", lesson_kind_names[lesson->kind],
					     text_count(arena, (size_t)outcome->stopped, "time"));
		add_row(out, lesson->id, measure_text(arena, &outcome->came_back),
			str_format(arena, "%s; %s", outcome->came_back.basis, stopped));
	}
}

static void add_rules(struct buf *out, const struct activity *activity, bool checks, const char *title)
{
	size_t count = 0;
	vec_each(rule, &activity->rules) {
		if ((*rule)->is_check != checks || count++ >= MAX_ROWS)
			continue;
		if (count == 1)
			buf_printf(out, "\n%-*s %13s  cost\n", TITLE_WIDTH + 2, title, "caught");
		add_row(out, activity_label(out->arena, *rule), number(out->arena, (*rule)->caught),
			stats_cost(out->arena, *rule));
	}
	if (count > MAX_ROWS)
		buf_printf(out, "  and %zu more, which --json lists\n", count - MAX_ROWS);
}

static void add_activity(struct buf *out, const struct stats *stats)
{
	struct arena *arena = out->arena;
	const struct activity *activity = &stats->activity;
	const struct activity_counts *counts = &activity->counts;
	if (!activity->records) {
		buf_puts(out, "\nJournal\n");
		add_row(out, "Rules and checks", "not measured", "the journal has no record");
		return;
	}
	buf_printf(out, "\nJournal: %s, from %s to %s\n",
		   text_count(arena, (size_t)activity->records, "record"), date_day(arena, activity->first),
		   date_day(arena, activity->last));
	add_row(out, "Tool calls", number(arena, counts->calls),
		str_format(arena, "%lld refused", (long long)counts->refused));
	add_row(out, "Stops", number(arena, counts->stops),
		str_format(arena, "%lld refused", (long long)counts->refused_stops));
	add_row(out, "Runs of the checks", number(arena, counts->check_runs),
		str_format(arena, "%lld red, %s in all", (long long)counts->red_runs,
			   date_span(arena, counts->check_ms)));
	if (activity->untimed)
		add_row(out, "Runs that name no times", number(arena, activity->untimed),
			"only their first failure is counted");
	add_row(out, "Stalls", number(arena, counts->stalls), "");
	if (counts->model_calls)
		add_row(out, "rein's calls of a model", number(arena, counts->model_calls),
			str_format(arena, "%s, %s tokens from the %lld that reported them",
				   date_span(arena, counts->model_ms), text_rounded(arena, counts->tokens),
				   (long long)(counts->model_calls - counts->uncounted_calls)));
	add_rules(out, activity, false, "Rules of the gate and the hooks");
	add_rules(out, activity, true, "Checks");
	if (stats->silent.len)
		buf_printf(out, "\nRules of the config that caught nothing: %s\n",
			   shown(arena, strings_join(arena, &stats->silent, ", ")));
}

void stats_format(struct buf *out, const struct stats *stats)
{
	if (stats->since)
		buf_printf(out, "Since %s\n\n", date_day(out->arena, stats->since));
	buf_puts(out, "Delivery (DORA): estimates, with each version tag taken for a deployment\n");
	for (size_t i = 0; i < DELIVERY_MEASURES; i++)
		add_measure(out, &stats->delivery.measures[i]);
	buf_puts(out, "\nAgents' changes: an estimate, from the trailers of commits\n");
	add_measure(out, &stats->retouch.share);
	add_lessons(out, stats);
	add_archive(out, &stats->archive);
	add_activity(out, stats);
	if (stats->findings.len)
		buf_putc(out, '\n');
	findings_format(out, &stats->findings, MAX_ROWS);
}

static void put_measured(json_object *parent, const char *key, bool measured, int64_t value)
{
	if (measured)
		json_put_int(parent, key, value);
	else
		json_put_string(parent, key, NULL);
}

static void put_delivery(struct arena *arena, json_object *report, const struct stats *stats)
{
	json_object *dora = json_put_object(report, "dora"), *releases = json_put_array(report, "releases"),
		    *changes = json_put_object(report, "agent_changes");
	for (size_t i = 0; i < DELIVERY_MEASURES; i++)
		measure_to_json(arena, dora, &stats->delivery.measures[i]);
	vec_each(entry, &stats->delivery.releases) {
		const struct release *release = *entry;
		json_object *item = json_put_object(releases, NULL);
		json_put_string(item, "tag", release->tag.name);
		json_put_string(item, "day", date_day(arena, release->tag.time));
		json_put_string(item, "mended_by", release->mended_by ? release->mended_by->tag.name : NULL);
		json_put_string(item, "repair", release->repairs);
	}
	measure_to_json(arena, changes, &stats->retouch.share);
	json_put_int(changes, "untouched", stats->retouch.untouched);
	json_put_int(changes, "retouched", stats->retouch.retouched);
	json_put_int(changes, "unclear", stats->retouch.unclear);
	json_put_int(changes, "direct", stats->retouch.direct);
}

static void put_lessons(struct arena *arena, json_object *list, const struct stats *stats)
{
	vec_each(outcome, &stats->lessons) {
		json_object *item = json_put_object(list, NULL);
		json_put_string(item, "id", outcome->lesson.id);
		json_put_string(item, "kind", lesson_kind_names[outcome->lesson.kind]);
		json_put_string(item, "origin", outcome->lesson.origin);
		json_put_string(item, "since", outcome->lesson.since);
		put_measured(item, "before", outcome->came_back.measured || outcome->before, outcome->before);
		measure_to_json(arena, item, &outcome->came_back);
		put_measured(item, "stopped", outcome->lesson.kind != LESSON_MAP, outcome->stopped);
	}
}

static void put_rules(struct arena *arena, json_object *report, const struct activity *activity)
{
	json_object *rules = json_put_array(report, "rules"), *checks = json_put_array(report, "checks");
	vec_each(entry, &activity->rules) {
		const struct activity_rule *rule = *entry;
		json_object *item = json_put_object(rule->is_check ? checks : rules, NULL);
		json_put_string(item, "name", rule->name);
		json_put_int(item, "caught", rule->caught);
		json_put_string(item, "last_caught",
				rule->caught ? date_day(arena, rule->last_caught) : NULL);
		if (!rule->is_check) {
			json_put_int(item, "overruled", rule->overruled);
			continue;
		}
		json_put_string(item, "component", rule->component);
		put_measured(item, "runs", rule->runs, rule->runs);
		put_measured(item, "cached", rule->runs, rule->cached);
		put_measured(item, "unjudged", rule->runs, rule->unjudged);
		put_measured(item, "ms", rule->runs, rule->ms);
	}
}

static void put_journal(json_object *journal, const struct activity *activity)
{
	const struct activity_counts *counts = &activity->counts;
	json_put_int(journal, "records", activity->records);
	json_put_int(journal, "sessions", counts->sessions);
	json_put_int(journal, "tool_calls", counts->calls);
	json_put_int(journal, "refused_calls", counts->refused);
	json_put_int(journal, "stops", counts->stops);
	json_put_int(journal, "refused_stops", counts->refused_stops);
	json_put_int(journal, "check_runs", counts->check_runs);
	json_put_int(journal, "red_runs", counts->red_runs);
	json_put_int(journal, "untimed_runs", activity->untimed);
	json_put_int(journal, "check_ms", counts->check_ms);
	json_put_int(journal, "stalls", counts->stalls);
	json_put_int(journal, "model_calls", counts->model_calls);
	put_measured(journal, "model_tokens", counts->model_calls > counts->uncounted_calls, counts->tokens);
}

void stats_to_json(struct arena *arena, json_object *report, const struct stats *stats)
{
	json_put_string(report, "since", stats->since ? date_day(arena, stats->since) : NULL);
	put_delivery(arena, report, stats);
	put_lessons(arena, json_put_array(report, "lessons"), stats);
	json_put_int(report, "changes", (int64_t)stats->archive.changes.len);
	json_object *tracks = json_put_object(report, "tracks"),
		    *counters = json_put_object(report, "counters");
	vec_each(track, &stats->archive.tracks)
		json_put_int(tracks, shown(arena, track->key), (int64_t)track->value);
	vec_each(counter, &stats->archive.counters)
		measure_to_json(arena, counters, counter);
	put_journal(json_put_object(report, "journal"), &stats->activity);
	put_rules(arena, report, &stats->activity);
	json_put_strings(report, "silent_rules", &stats->silent);
}
