#include "insight/delivery.h"

#include <stdlib.h>

#include "base/date.h"
#include "base/regex.h"
#include "base/text.h"

#define QUICK_FIX_MS (48 * HOUR_MS)
#define MIN_PACE_RELEASES 10

/* As in 1.2, v1.2.3+5, v12, web@1.2.3, release/2026-01-31 or deploy-17; but not 1.2.0-rc1 or v2-staging. */
#define RELEASE_TAG \
	"(?i)^(?!.*(?<![a-z])(?:alpha|beta|rc|pre|preview|dev|nightly|canary|snapshot|staging|test)(?![a-z]))" \
	"(?:(?:.*[-_/@])?[a-z]*\\d+(?:\\.\\d+)+(?:[+-].*)?|v\\d+|(?:release|deploy|prod|hotfix)\\D*\\d.*)$"

struct spans {
	int64_t *items;
	size_t len, cap;
};

struct tracer {
	struct arena *arena;
	const struct history *history;
	struct release **shipped_in; /* for each commit, the first release that had it */
	struct regex *fix, *feature;
	struct spans lead_times;
	bool is_continuous; /* most releases follow another that quickly, so a quick fix shows no failure */
};

/* What the new commits of one release say. */
struct contents {
	struct release *previous; /* the latest that it builds on */
	struct release *reverted; /* the latest of which it reverts a commit */
	bool has_hotfix, has_fix, has_feature;
};

static int by_size(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static double median_hours(struct spans *spans)
{
	qsort(spans->items, spans->len, sizeof *spans->items, by_size);
	int64_t lower = spans->items[(spans->len - 1) / 2], upper = spans->items[spans->len / 2];
	return (double)(lower + upper) / 2 / HOUR_MS;
}

/* git lists a commit after its children, so within one second the higher number is the older. */
static int by_time(const void *left, const void *right)
{
	const struct tag *a = &((const struct release *)left)->tag,
			 *b = &((const struct release *)right)->tag;
	if (a->time != b->time)
		return a->time > b->time ? 1 : -1;
	if (a->commit != b->commit)
		return a->commit->number < b->commit->number ? 1 : -1;
	return strcmp(a->name, b->name);
}

static void note_later(struct release **latest, struct release *other, const struct release *current)
{
	if (other && other != current && (!*latest || other > *latest))
		*latest = other;
}

static void read_commit(struct tracer *tracer, const struct commit *commit, const struct release *release,
			struct contents *contents)
{
	contents->has_hotfix |= history_mentions(commit->subject, "hotfix");
	contents->has_fix = contents->has_fix || regex_test(tracer->fix, commit->subject);
	contents->has_feature = contents->has_feature || regex_test(tracer->feature, commit->subject);
	for (struct str rest = commit->body; str_cut(rest, "This reverts commit ", NULL, &rest);) {
		struct str hash = str_take(rest, strspn(rest.ptr, "0123456789abcdef"));
		const struct commit *target = table_get(&tracer->history->by_hash, hash);
		if (target)
			note_later(&contents->reverted, tracer->shipped_in[target->number], release);
	}
}

static struct contents ship_commits(struct tracer *tracer, struct release *release, bool is_counted)
{
	struct contents contents = { .has_hotfix = history_mentions(str_of(release->tag.name), "hotfix") };
	VEC(const struct commit *) fresh = { 0 };
	vec_push(tracer->arena, &fresh, release->tag.commit);
	tracer->shipped_in[release->tag.commit->number] = release;
	for (size_t at = 0; at < fresh.len; at++) {
		const struct commit *commit = fresh.items[at];
		for (size_t i = 0; i < commit->parent_count; i++) {
			struct release **shipped = &tracer->shipped_in[commit->parents[i]->number];
			note_later(&contents.previous, *shipped, release);
			if (*shipped)
				continue;
			*shipped = release;
			vec_push(tracer->arena, &fresh, commit->parents[i]);
		}
		int64_t waited = release->tag.time - commit->authored;
		if (is_counted && commit->parent_count < 2)
			vec_push(tracer->arena, &tracer->lead_times, waited > 0 ? waited : 0);
		read_commit(tracer, commit, release, &contents);
	}
	return contents;
}

static const char *repair_reason(const struct tracer *tracer, const struct release *release,
				 const struct contents *contents)
{
	if (contents->reverted == contents->previous)
		return "it reverts a commit of the release before";
	if (contents->has_hotfix)
		return "it is called a hotfix";
	if (!tracer->is_continuous && contents->has_fix && !contents->has_feature &&
	    release->tag.time - contents->previous->tag.time <= QUICK_FIX_MS)
		return "it has a fix and no feature, within 48 hours of the release before";
	return NULL;
}

static bool is_continuous(const struct release *releases, size_t count)
{
	size_t gaps = 0, quick = 0;
	for (size_t i = 1; i < count; i++) {
		bool is_next = releases[i].tag.commit != releases[i - 1].tag.commit;
		gaps += is_next;
		quick += is_next && releases[i].tag.time - releases[i - 1].tag.time <= QUICK_FIX_MS;
	}
	return gaps + 1 >= MIN_PACE_RELEASES && 2 * quick > gaps;
}

static void trace_releases(struct tracer *tracer, int64_t since, struct delivery *delivery)
{
	struct arena *arena = tracer->arena;
	struct regex *pattern = regex_builtin(arena, RELEASE_TAG);
	VEC(struct release) all = { 0 };
	vec_each(tag, &tracer->history->tags)
		if (regex_test(pattern, str_of(tag->name)))
			vec_push(arena, &all, { *tag });
	if (all.len)
		qsort(all.items, all.len, sizeof *all.items, by_time);
	tracer->is_continuous = is_continuous(all.items, all.len);
	vec_each(release, &all) {
		/* A second name for what was already out deploys nothing. */
		if (tracer->shipped_in[release->tag.commit->number])
			continue;
		struct contents contents = ship_commits(tracer, release, release->tag.time >= since);
		release->repairs = contents.previous ? repair_reason(tracer, release, &contents) : NULL;
		if (release->repairs && !contents.previous->mended_by)
			contents.previous->mended_by = release;
		if (release->tag.time >= since)
			vec_push(arena, &delivery->releases, release);
	}
}

static void measure_stability(const struct tracer *tracer, struct delivery *delivery)
{
	struct arena *arena = tracer->arena;
	const char *caveat =
		tracer->is_continuous ? "; they are so frequent that a quick fix does not count" : "";
	struct measure *measures = delivery->measures;
	struct spans recoveries = { 0 };
	size_t repairs = 0, count = delivery->releases.len;
	vec_each(entry, &delivery->releases) {
		const struct release *release = *entry;
		repairs += release->repairs != NULL;
		if (release->mended_by)
			vec_push(arena, &recoveries, release->mended_by->tag.time - release->tag.time);
	}
	measure_set(
		&measures[DELIVERY_FAIL_RATE], 100.0 * (double)recoveries.len / (double)count,
		str_format(arena, "%zu of %zu releases needed a repair%s", recoveries.len, count, caveat));
	measure_set(&measures[DELIVERY_REWORK_RATE], 100.0 * (double)repairs / (double)count,
		    str_format(arena, "%s in %zu of %zu releases",
			       tracer->is_continuous ? "a revert or hotfix" : "a revert, hotfix or quick fix",
			       repairs, count));
	measures[DELIVERY_RECOVERY_TIME].basis = "no release was seen to fail";
	if (recoveries.len)
		measure_set(&measures[DELIVERY_RECOVERY_TIME], median_hours(&recoveries),
			    str_format(arena, "median of %s, from tag to repair",
				       text_count(arena, recoveries.len, "failed release")));
}

struct delivery delivery_of(struct arena *arena, const struct history *history, int64_t since, int64_t now)
{
	struct delivery delivery = { {
		[DELIVERY_LEAD_TIME] = { "change_lead_time", "Change lead time", UNIT_HOURS },
		[DELIVERY_FREQUENCY] = { "deployment_frequency", "Deployment frequency", UNIT_PER_WEEK },
		[DELIVERY_RECOVERY_TIME] = { "recovery_time", "Failed deployment recovery", UNIT_HOURS },
		[DELIVERY_FAIL_RATE] = { "change_fail_rate", "Change fail rate", UNIT_PERCENT },
		[DELIVERY_REWORK_RATE] = { "rework_rate", "Deployment rework rate", UNIT_PERCENT },
	} };
	struct tracer tracer = {
		arena, history, arena_alloc(arena, history->commits + 1, sizeof(struct release *)),
		regex_builtin(arena, "(?i)^(?:\\[[^]]*\\] *|[\\w/-]+: )?(?:bug)?fix(?:e[sd])?\\b"),
		regex_builtin(arena, "(?i)^(?:\\[[^]]*\\] *|[\\w/-]+: )?(?:feat|feature|add(?:s|ed)?)\\b")
	};
	if (!history->gap)
		trace_releases(&tracer, since, &delivery);

	size_t count = delivery.releases.len;
	const char *gap = history->gap ? history->gap
			  : count      ? "there is only one release"
			  : since      ? "no version tag, such as v1.2.0, is that recent"
				       : "there is no version tag, such as v1.2.0";
	for (size_t i = 0; i < DELIVERY_MEASURES; i++) {
		delivery.measures[i].is_estimate = true;
		delivery.measures[i].basis = gap;
	}
	if (tracer.lead_times.len)
		measure_set(&delivery.measures[DELIVERY_LEAD_TIME], median_hours(&tracer.lead_times),
			    str_format(arena, "median of %s, from commit to tag",
				       text_count(arena, tracer.lead_times.len, "commit")));
	if (count < 2)
		return delivery;
	int64_t start = since ? since : delivery.releases.items[0]->tag.time;
	double days = now - start > DAY_MS ? (double)(now - start) / DAY_MS : 1;
	measure_set(&delivery.measures[DELIVERY_FREQUENCY], 7 * (double)count / days,
		    str_format(arena, "%zu releases since %s", count, date_day(arena, start)));
	measure_stability(&tracer, &delivery);
	return delivery;
}
