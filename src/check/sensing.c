#include "check/sensing.h"

#include "base/clock.h"
#include "base/text.h"
#include "check/outcome.h"
#include "core/git.h"
#include "core/snapshot.h"
#include "sensors/rules.h"
#include "sensors/sparse.h"

#define LOGGED_FROM 3

static const struct sensor sensors[] = {
	{ "specs", sensor_specs },
	{ "trace", sensor_trace },
	{ "guides", sensor_guides },
	{ 0 },
};

struct sensing {
	struct arena *arena;
	const struct check_request *request;
	struct check_report *report;
	struct sensor_input input;
	struct strings files, absent;
	struct test_results tests;
};

struct strings sensing_names(struct arena *arena, const struct config *config)
{
	struct strings names = { 0 };
	vec_each(rule, &config->rules)
		if (rule_is_sensor(rule))
			strings_add(arena, &names, rule->id);
	for (const struct sensor *sensor = sensors; sensor->name; sensor++)
		strings_add(arena, &names, sensor->name);
	return names;
}

static bool is_wanted(const struct check_request *request, const char *name)
{
	if (request->names.len)
		return strings_have(&request->names, name);
	return request->stage != STAGE_SCHEDULED && !request->components.len;
}

static void add_check(struct sensing *sensing, const struct command *like, const struct sensor_result *result,
		      int64_t started)
{
	static const struct component whole_project = { .path = "." };
	struct arena *arena = sensing->arena;
	struct check_report *report = sensing->report;
	bool has_namesake = false;
	vec_each(other, &report->checks)
		has_namesake |= same(other->command->name, like->name);
	if (!result->applies && sensing->request->names.len && !has_namesake)
		vec_push(arena, &report->gaps,
			 { "nothing-to-check",
			   .message = str_format(arena, "'%s' has nothing to look at here", like->name) });
	if (!result->applies)
		return;

	struct command *command = arena_new(arena, struct command);
	*command = *like;
	struct check check = { .component = &whole_project,
			       .command = command,
			       .label = text_line(arena, str_of(like->name), 200),
			       .built_in = true,
			       .partial = result->gap,
			       .findings = result->findings,
			       .ms = clock_ms() - started };
	check.rerun = check.shell_line =
		str_format(arena, "rein check %s", text_shell_quote(arena, like->name));
	if (result->findings.len)
		outcome_set(&check, CHECK_FAILED, text_count(arena, result->findings.len, "finding"), NULL);
	else
		outcome_set(&check, result->gap ? CHECK_CANNOT_RUN : CHECK_PASSED, result->gap, NULL);
	if (result->findings.len && result->gap)
		strings_add(arena, &report->notes, result->gap);
	struct buf output = { .arena = arena };
	findings_format(&output, &result->findings, SIZE_MAX);
	findings_format(&output, &result->warnings, SIZE_MAX);
	check.output = buf_str(&output);
	if (result->findings.len > LOGGED_FROM)
		outcome_keep_log(arena, sensing->input.repo, &check);
	if (result->warnings.len)
		strings_add(arena, &report->notes,
			    str_format(arena, "%s has %s (--verbose)", like->name,
				       text_count(arena, result->warnings.len, "warning")));
	vec_push(arena, &report->checks, check);
}

static void gather_tests(struct sensing *sensing)
{
	vec_each(check, &sensing->report->checks) {
		/* A part of the suite cannot show that a scenario's test did not run. */
		if (!check->results.len || check->stands_in_for)
			continue;
		vec_push(sensing->arena, &sensing->tests.commands, check->command);
		vec_each(result, &check->results)
			vec_push(sensing->arena, &sensing->tests, *result);
	}
	sensing->input.tests = sensing->tests.commands.len ? &sensing->tests : NULL;
}

static bool list_files(struct sensing *sensing, struct error *err)
{
	if (sensing->input.edited || sensing->input.files)
		return true;
	const struct snapshot *snapshot = sensing->report->snapshot;
	if (snapshot && snapshot->listed)
		sensing->files = snapshot_paths(sensing->arena, &snapshot->all);
	else if (!git_files(sensing->arena, sensing->input.repo->root, &sensing->files, err))
		return false;
	sensing->input.files = &sensing->files;
	return true;
}

static bool run_rules(struct sensing *sensing, struct baseline *baseline, struct error *err)
{
	const struct check_request *request = sensing->request;
	struct rule_context context = { sensing->arena,
					&sensing->input,
					baseline,
					request->files.len ? &request->files : NULL,
					request->stage == STAGE_CI,
					sensing->absent };
	vec_each(rule, &sensing->input.config->rules) {
		if (!rule_is_sensor(rule) || !is_wanted(request, rule->id))
			continue;
		int64_t started = clock_ms();
		if (rule->kind >= RULE_TEXT && !list_files(sensing, err))
			return false;
		struct sensor_result result = rule_judge(&context, rule);
		add_check(
			sensing,
			&(struct command){
				.name = rule->id, .run = "", .line = rule->line, .advisory = rule->advisory },
			&result, started);
	}
	return true;
}

static bool run_sensors(struct sensing *sensing, struct baseline *baseline, struct error *err)
{
	for (const struct sensor *sensor = sensors; sensor->name; sensor++) {
		if (!is_wanted(sensing->request, sensor->name))
			continue;
		int64_t started = clock_ms();
		if (!list_files(sensing, err))
			return false;
		struct sensor_result result = sensor->sense(sensing->arena, &sensing->input);
		size_t kept = 0;
		vec_each(finding, &result.findings)
			if (!baseline_claim(sensing->arena, baseline, sensor->name, finding))
				result.findings.items[kept++] = *finding;
		result.findings.len = kept;
		add_check(sensing, &(struct command){ .name = sensor->name, .run = "" }, &result, started);
	}
	return true;
}

/* A baseline that cannot be read must not stand in the way of a request that has no use for it. */
static bool run_baselined(struct sensing *sensing, struct error *err)
{
	struct arena *arena = sensing->arena;
	struct baseline *baseline = sensing->report->baseline;
	struct strings names = sensing_names(arena, sensing->input.config);
	bool any = false;
	vec_each(name, &names)
		any |= is_wanted(sensing->request, *name);
	if (!any)
		return true;
	if (!sensing->input.edited)
		sensing->absent = sparse_absent(arena, sensing->input.repo);
	sensing->report->sparse = sensing->absent.len;
	return baseline_load(arena, sensing->input.repo, baseline, err) &&
	       run_rules(sensing, baseline, err) && run_sensors(sensing, baseline, err);
}

static bool run_upkeep(struct sensing *sensing, struct error *err)
{
	const struct check_request *request = sensing->request;
	const struct sensor *sensor = request->upkeep;
	if (!sensor || request->stage == STAGE_EDIT ||
	    !(request->names.len ? strings_have(&request->names, sensor->name)
				 : request->stage == STAGE_SCHEDULED && !request->components.len))
		return true;
	int64_t started = clock_ms();
	if (!list_files(sensing, err))
		return false;
	struct sensor_result result = sensor->sense(sensing->arena, &sensing->input);
	add_check(sensing, &(struct command){ .name = sensor->name, .run = "" }, &result, started);
	return true;
}

void sensing_run(struct arena *arena, const struct repo *repo, const struct config *config,
		 const struct check_request *request, const struct strings *uncommitted,
		 struct check_report *report)
{
	struct sensing sensing = { arena, request, report, { repo, config, .base = request->base } };
	struct strings edited = { 0 };
	if (request->stage == STAGE_EDIT) {
		strings_add_all(arena, &edited, request->files.len ? &request->files : uncommitted);
		strings_sort(&edited);
		sensing.input.edited = &edited;
	}
	gather_tests(&sensing);
	struct error err;
	report->baseline = arena_new(arena, struct baseline);
	if (!run_baselined(&sensing, &err) || !run_upkeep(&sensing, &err))
		vec_push(arena, &report->gaps, { "sensors", .message = str_dup(arena, str_of(err.message)) });
}

struct strings sensing_paid_off(struct arena *arena, const struct config *config,
				const struct check_report *report)
{
	struct strings unjudged = { 0 }, paid = { 0 };
	if (report->sparse)
		return paid;
	vec_each(check, &report->checks) {
		bool is_blind = check->partial;
		/* A rule is faulted in the config if its pattern matches no file. */
		vec_each(finding, &check->findings)
			is_blind |= same(finding->file, config->file);
		if (check->built_in && is_blind)
			strings_add(arena, &unjudged, check->command->name);
	}
	vec_each(gap, &report->gaps)
		if (same(gap->rule, "sensors"))
			return paid;
	const struct baseline *baseline = report->baseline;
	for (size_t i = 0; i < baseline->lines.len; i++)
		if (!baseline->claimed[i] && !baseline_line_is_of(baseline->lines.items[i], &unjudged))
			strings_add(arena, &paid, baseline->lines.items[i]);
	return paid;
}
