#include "insight/stats.h"

#include "base/clock.h"
#include "base/date.h"
#include "base/path.h"
#include "base/text.h"
#include "records/counters.h"
#include "spec/metadata.h"

#define MAX_COUNTER 1000000

static void count_track(struct arena *arena, struct archive_sums *sums, const char *name)
{
	vec_each(track, &sums->tracks) {
		if (same(track->key, name)) {
			track->value++;
			return;
		}
	}
	vec_push(arena, &sums->tracks, { name, name, .measured = true, .value = 1 });
}

static void add_change(struct arena *arena, struct stats *stats, const struct spec_metadata *metadata,
		       size_t *measured)
{
	struct archive_sums *sums = &stats->archive;
	const char *track = node_text(node_get(metadata->keys, SPEC_TRACK_KEY));
	if (track)
		count_track(arena, sums, track);
	if (!metadata->keys && metadata->problem)
		vec_push(arena, &stats->findings,
			 { "counter", metadata->path, metadata->problem_line,
			   "the file cannot be read, so its counters are left out", "Make it valid YAML." });
	for (size_t i = 0; i < sums->counters.len; i++) {
		struct measure *counter = &sums->counters.items[i];
		const struct node *node = node_get(metadata->keys, counter->key);
		long value;
		if (!node || node->kind == NODE_NULL)
			continue;
		if (node_long(node, &value) && value >= 0 && value <= MAX_COUNTER) {
			counter->value += (double)value;
			measured[i]++;
		} else {
			vec_push(arena, &stats->findings,
				 { "counter", metadata->path, node->line,
				   str_format(arena, "%s is not a count, so it is left out", counter->key),
				   "Write a whole number, or remove the line." });
		}
	}
}

static void sum_archive(struct arena *arena, const struct repo *repo, struct stats *stats)
{
	struct archive_sums *sums = &stats->archive;
	for (size_t i = 0; counter_keys[i]; i++)
		vec_push(arena, &sums->counters, { counter_keys[i], counter_titles[i] });
	size_t *measured = arena_alloc(arena, sums->counters.len, sizeof *measured);
	const struct spec_project *project = spec_open(arena, repo->root);
	struct strings folders =
		project ? spec_list_folders(arena, project, SPEC_ARCHIVE_DIR) : (struct strings){ 0 };
	vec_each(folder, &folders) {
		int64_t archived = 0;
		date_parse(str_take(str_of(path_name(*folder)), 10), &archived);
		if (archived < stats->since)
			continue;
		const struct spec_metadata *metadata = spec_metadata_read(arena, project, *folder);
		vec_push(arena, &sums->changes, { path_name(*folder), metadata->keys });
		add_change(arena, stats, metadata, measured);
	}
	for (size_t i = 0; i < sums->counters.len; i++) {
		struct measure *counter = &sums->counters.items[i];
		counter->measured = measured[i] > 0;
		counter->basis = measured[i]	     ? str_format(arena, "in %zu of %s", measured[i],
								  text_count(arena, sums->changes.len, "change"))
				 : sums->changes.len ? "no archived change has it"
						     : "no change is archived";
	}
}

static bool comes_from_pattern(const struct lesson *lesson)
{
	return !same(lesson->origin, "request") && !str_starts(str_of(lesson->origin), "journal:");
}

/* In a clone whose journal lacks the moment, the lesson's own day counts as before it. 0 if it has no day. */
static int64_t start_of(struct arena *arena, const struct activity *activity, const struct lesson *lesson)
{
	int64_t day, start = 0;
	if (!date_parse(str_of(lesson->since), &day))
		return 0;
	/* `since` may be a local day, and the journal's times are in UTC. */
	vec_each(record, &activity->lessons)
		if (record->time > day - DAY_MS && record->time < day + 2 * DAY_MS &&
		    same(journal_text(arena, record->rule), lesson->id))
			start = record->time;
	return start ? start : day + DAY_MS;
}

static void count_returns(struct arena *arena, const struct survey *survey, int64_t start, int64_t since,
			  struct lesson_outcome *outcome)
{
	const struct pattern *pattern = NULL;
	vec_each(candidate, &survey->patterns)
		if (same(candidate->id, outcome->lesson.origin))
			pattern = candidate;
	if (!pattern || !pattern->times.len) {
		outcome->came_back.basis = "the transcripts here do not show its pattern, before or after";
		return;
	}
	int64_t from = start > since ? start : since, returns = 0;
	size_t sessions = 0;
	vec_each(session, &survey->sessions)
		sessions += session->head.ended >= from;
	vec_each(time, &pattern->times) {
		outcome->before += *time < start;
		returns += *time >= from;
	}
	outcome->came_back.basis = "there has been no session since";
	if (sessions || returns)
		measure_set(&outcome->came_back, (double)returns,
			    str_format(arena, "in %s since; %s before",
				       text_count(arena, sessions, "session"),
				       text_count(arena, (size_t)outcome->before, "time")));
}

const char *stats_lesson_advice(const struct lesson *lesson)
{
	return lesson->kind == LESSON_MAP
		       ? "A line in the map only advises. Make it a rule or a check with `rein learn`."
		       : "See in `rein sessions` how it got past, and widen the rule or check.";
}

static void follow_lessons(struct arena *arena, const struct stats_request *request, struct stats *stats)
{
	struct lessons lessons = lessons_list(arena, request->repo, request->config);
	const struct survey *survey = request->survey;
	struct survey own;
	vec_each(lesson, &lessons) {
		struct lesson_outcome outcome = { *lesson, { "came_back", "Came back" } };
		if (lesson->kind != LESSON_MAP)
			outcome.stopped = activity_find(&stats->activity, lesson->id).caught;
		int64_t start = start_of(arena, &stats->activity, lesson);
		if (!comes_from_pattern(lesson)) {
			outcome.came_back.basis = "it was not learned from a pattern";
		} else if (!start) {
			outcome.came_back.basis = "its 'since' is not a day, such as 2026-01-31";
		} else {
			if (!survey) {
				own = survey_run(arena,
						 &(struct survey_request){ request->repo->root,
									   .progress = request->progress });
				survey = &own;
			}
			count_returns(arena, survey, start, stats->since, &outcome);
		}
		if (outcome.came_back.value > 0)
			vec_push(arena, &stats->findings,
				 { "came-back", lesson->file, lesson->line,
				   str_format(arena, "the mistake behind '%s' came back %s", lesson->id,
					      text_count(arena, (size_t)outcome.came_back.value, "time")),
				   stats_lesson_advice(lesson) });
		vec_push(arena, &stats->lessons, outcome);
	}
}

static bool can_refuse(const struct rule *rule)
{
	return rule->kind != RULE_UNPROTECT && rule->kind != RULE_REVIEW &&
	       (rule->kind != RULE_COMMAND || rule->tier >= WRITE_DANGEROUS);
}

struct stats stats_measure(struct arena *arena, const struct stats_request *request)
{
	struct stats stats = { request->since };
	struct str journal = request->journal ? *request->journal : str_of("");
	struct error err;
	if (!request->journal && !journal_open(arena, request->repo, &journal, &err))
		vec_push(arena, &stats.findings,
			 { "journal", .message = str_dup(arena, str_of(err.message)) });
	stats.activity = activity_of(arena, journal, request->since);
	if (stats.activity.damaged)
		vec_push(arena, &stats.findings,
			 { "journal",
			   .message = str_format(arena, "%s of the journal could not be read",
						 text_count(arena, (size_t)stats.activity.damaged, "line")),
			   .fix = "'rein log verify' says whether it was altered." });
	vec_each(rule, &request->config->rules)
		if (stats.activity.records && can_refuse(rule) && !rule->origin &&
		    !activity_find(&stats.activity, rule->id).caught)
			strings_add(arena, &stats.silent, rule->id);

	struct history history = history_load(arena, request->repo);
	stats.delivery = delivery_of(arena, &history, request->since, clock_wall_ms());
	stats.retouch = retouch_of(arena, &history, request->since);
	follow_lessons(arena, request, &stats);
	sum_archive(arena, request->repo, &stats);
	return stats;
}

const char *stats_cost(struct arena *arena, const struct activity_rule *rule)
{
	struct strings parts = { 0 };
	if (rule->runs > rule->unjudged || rule->ms)
		strings_add(arena, &parts,
			    str_format(arena, "%s in %s", date_span(arena, rule->ms),
				       text_count(arena, (size_t)rule->runs, "run")));
	if (rule->cached)
		strings_add(arena, &parts, str_format(arena, "%lld cached", (long long)rule->cached));
	if (rule->unjudged)
		strings_add(arena, &parts,
			    str_format(arena, "%lld with no verdict", (long long)rule->unjudged));
	if (rule->overruled)
		strings_add(arena, &parts,
			    str_format(arena, "%lld let through by a person", (long long)rule->overruled));
	return strings_join(arena, &parts, ", ");
}
