#include "check/check.h"

#include "base/clock.h"
#include "base/text.h"
#include "check/cache.h"
#include "check/plan.h"
#include "check/review.h"
#include "check/schedule.h"
#include "check/sensing.h"

/* Checks read the work tree, and nothing is ever stashed, so a commit may differ from what was checked. */
static void note_partly_staged(struct arena *arena, const struct snapshot *snapshot,
			       struct check_report *report)
{
	struct strings names = { 0 };
	vec_each(file, &snapshot->dirty)
		if (file->partly_staged)
			strings_add(arena, &names, file->path);
	if (names.len)
		strings_add(arena, &report->notes,
			    str_format(arena, "partly staged, and checked as on disk: %s",
				       text_some(arena, &names, 3)));
}

/* Changed files that no test relates to are no proof of anything, so the whole suite runs after all. */
static bool stand_in_ran_nothing(const struct check_report *report)
{
	vec_each(check, &report->checks)
		if (check->stands_in_for && check->outcome == CHECK_NO_TESTS)
			return true;
	return false;
}

static struct check_report *run(struct arena *arena, const struct repo *repo, const struct config *config,
				const struct check_request *request, int64_t deadline)
{
	struct check_report *report = arena_new(arena, struct check_report);
	report->stage = request->stage;
	bool needs_changes = plan_needs_changes(config, request);
	struct snapshot *snapshot = request->snapshot;
	struct error err;
	if (!snapshot && (needs_changes || cache_applies(request)))
		snapshot = snapshot_take(arena, repo->root, &err);
	if (!snapshot && needs_changes)
		vec_push(arena, &report->gaps, { "git", .message = str_dup(arena, str_of(err.message)) });

	struct strings changed = snapshot ? snapshot_paths(arena, &snapshot->dirty) : (struct strings){ 0 };
	plan_checks(arena, repo, config, request, &changed, report);
	review_run(arena, repo, config, request, report);
	if (snapshot && request->stage == STAGE_COMMIT)
		note_partly_staged(arena, snapshot, report);

	bool uses_cache = snapshot && report->checks.len && cache_applies(request);
	const struct builds *awaited = plan_awaited_builds(arena, report);
	struct cache *cache =
		uses_cache ? cache_recall(arena, repo, config, snapshot, awaited, report) : NULL;
	schedule_run(arena, repo, request, deadline, awaited, report);
	if (cache)
		cache_remember(cache);
	vec_each(check, &report->checks)
		if (check->note)
			strings_add(arena, &report->notes, check->note);

	size_t commands = report->checks.len;
	report->snapshot = snapshot;
	if (!request->commands_only)
		sensing_run(arena, repo, config, request, &changed, report);
	for (size_t i = commands; i < report->checks.len; i++)
		report->untouched &= report->checks.items[i].verdict == APPROVE;
	plan_explain_empty(arena, config, request, report);
	return report;
}

struct check_report *check_run(struct arena *arena, const struct repo *repo, const struct config *config,
			       const struct check_request *request)
{
	int64_t started = clock_ms(), deadline = request->budget_ms ? started + request->budget_ms : 0;
	struct check_report *report = run(arena, repo, config, request, deadline);
	if (stand_in_ran_nothing(report)) {
		struct check_request in_full = *request;
		in_full.stand_ins = false;
		report = run(arena, repo, config, &in_full, deadline);
	}

	report->verdict = report->gaps.len ? ABSTAIN : APPROVE;
	vec_each(check, &report->checks)
		if (!check_is_advisory(check))
			report->verdict = verdict_strictest(report->verdict, check->verdict);
	report->ms = clock_ms() - started;
	return report;
}

bool check_is_advisory(const struct check *check)
{
	return check->command->advisory || (check->stands_in_for && check->stands_in_for->advisory);
}
