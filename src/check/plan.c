#include "check/plan.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "check/placeholder.h"
#include "check/review.h"
#include "check/select.h"
#include "check/sensing.h"
#include "core/git.h"

#define MAX_NAMED 5

struct planner {
	struct arena *arena;
	const struct repo *repo;
	const struct config *config;
	const struct check_request *request;
	struct strings files; /* what may fill a placeholder */
	struct strings idle; /* the commands for which there was none */
	struct check_report *report;
};

static bool is_wanted(const struct check_request *request, const struct command *command)
{
	return request->names.len ? strings_have(&request->names, command->name)
				  : command->stages & STAGE_BIT(request->stage);
}

/* CI and scheduled runs judge the whole tree, not what happens to be uncommitted. */
static bool covers_whole_tree(const struct check_request *request)
{
	return request->stage == STAGE_CI || request->stage == STAGE_SCHEDULED;
}

bool plan_needs_changes(const struct config *config, const struct check_request *request)
{
	if (request->files.len || covers_whole_tree(request))
		return false;
	if (request->stage == STAGE_EDIT)
		return true;
	vec_each(component, &config->components)
		vec_each(command, &component->commands)
			if (is_wanted(request, command) && command_takes_files(command))
				return true;
	return false;
}

static void await(struct arena *arena, struct builds *awaited, const struct builds *builds)
{
	for (size_t i = 0; builds && i < builds->len; i++)
		vec_push(arena, awaited, builds->items[i]);
}

struct builds *plan_awaited_builds(struct arena *arena, struct check_report *report)
{
	struct table by_component = { 0 };
	vec_each(check, &report->checks) {
		if (!same(check->command->name, "build"))
			continue;
		void **builds = table_put(arena, &by_component, str_of(check->component->name));
		if (!*builds)
			*builds = arena_new(arena, struct builds);
		vec_push(arena, (struct builds *)*builds, check);
	}
	struct builds *awaited = arena_alloc(arena, report->checks.len, sizeof *awaited);
	for (size_t i = 0; by_component.len && i < report->checks.len; i++) {
		const struct check *check = &report->checks.items[i];
		const char *own = check->component->name;
		vec_each(need, &check->component->needs)
			if (!same(*need, own))
				await(arena, &awaited[i], table_get(&by_component, str_of(*need)));
		if (command_is_test(check->command))
			await(arena, &awaited[i], table_get(&by_component, str_of(own)));
	}
	return awaited;
}

static const char *rerun_line(const struct planner *planner, const struct check *check)
{
	struct arena *arena = planner->arena;
	struct buf line = { .arena = arena };
	const struct command *build = component_command(check->component, "build");
	bool after_build = build && command_is_test(check->command) && is_wanted(planner->request, build);
	buf_printf(&line, "rein check %s%s", after_build ? "build " : "",
		   text_shell_quote(arena, check->command->name));
	if (planner->config->components.len > 1)
		buf_printf(&line, " --component %s", text_shell_quote(arena, check->component->name));
	if (check->files.len > MAX_NAMED && covers_whole_tree(planner->request))
		buf_puts(&line, " --stage ci");
	for (size_t i = 0; i < check->files.len && check->files.len <= MAX_NAMED; i++)
		buf_printf(&line, " --file %s", text_shell_quote(arena, check->files.items[i]));
	return buf_cstr(&line);
}

static const char *label_of(const struct planner *planner, const struct component *component,
			    const struct command *command)
{
	return planner->config->components.len > 1
		       ? str_format(planner->arena, "%s/%s", component->name, command->name)
		       : command->name;
}

static void add_check(struct planner *planner, const struct component *component,
		      const struct command *command, struct strings files)
{
	struct arena *arena = planner->arena;
	struct check check = { .component = component, .command = command, .files = files };
	struct buf label = { .arena = arena };
	buf_puts(&label, label_of(planner, component, command));
	if (files.len == 1)
		buf_printf(&label, " %s", files.items[0]);
	check.label = text_line(arena, buf_str(&label), 200);
	check.rerun = rerun_line(planner, &check);

	struct error err;
	check.shell_line = placeholder_fill(arena, component, command, &files, &err);
	if (!check.shell_line) {
		check.shell_line = command->run;
		check.reason = text_line(arena, str_of(err.message), 400);
		check.fix = "Write {file} outside the quotes; rein quotes it.";
	} else if (!file_is_dir(repo_path(arena, planner->repo, component->path))) {
		check.reason = str_format(arena, "the folder %s does not exist", component->path);
		check.fix =
			str_format(arena, "Correct 'path' at %s:%d.", planner->config->file, component->line);
	}
	if (check.reason) {
		check.outcome = CHECK_CANNOT_RUN;
		check.verdict = ABSTAIN;
	}
	vec_push(arena, &planner->report->checks, check);
}

static struct strings files_for(const struct planner *planner, const struct component *component,
				const struct command *command)
{
	struct strings files = { 0 };
	vec_each(file, &planner->files)
		if (config_owns(planner->config, component, *file) &&
		    (!command->files.len ||
		     glob_list_covers(&command->files, path_inside(component->path, *file))) &&
		    file_is_regular(repo_path(planner->arena, planner->repo, *file)))
			strings_add(planner->arena, &files, *file);
	return files;
}

static void add_gap(struct planner *planner, const char *rule, const char *message, const char *fix)
{
	vec_push(planner->arena, &planner->report->gaps, { rule, planner->config->file, 0, message, fix });
}

/* A linter may well have no changed file to read. A test that never ran, or an empty scan, proves nothing. */
static void explain_lack_of_files(struct planner *planner, const struct component *component,
				  const struct command *command)
{
	const struct check_request *request = planner->request;
	if (request->names.len || request->stage == STAGE_EDIT)
		return;
	const char *label = label_of(planner, component, command);
	if (covers_whole_tree(request) && !request->files.len)
		add_gap(planner, "nothing-to-check",
			str_format(planner->arena, "'%s' matches no file of the project", label),
			"Correct its 'files', or remove it.");
	else if (same(command->name, "test"))
		add_gap(planner, "no-tests",
			str_format(planner->arena, "'%s' did not run: no changed file fills its placeholder",
				   label),
			"Name it 'test-changed', and let 'test' run the whole suite.");
	else
		strings_add(planner->arena, &planner->idle, label);
}

static void add_command(struct planner *planner, const struct component *component,
			const struct command *command)
{
	if (!command_takes_files(command)) {
		add_check(planner, component, command, (struct strings){ 0 });
		return;
	}
	struct strings files = files_for(planner, component, command);
	if (!files.len)
		explain_lack_of_files(planner, component, command);
	for (size_t from = 0, count; from < files.len; from += count) {
		count = placeholder_batch(command, &files, from);
		add_check(planner, component, command, (struct strings){ files.items + from, count, count });
	}
}

/* `test-changed` will do only if it can be told of every change that selected the component. */
static bool add_stand_in(struct planner *planner, const struct component *component)
{
	const struct command *stand_in = component_command(component, "test-changed");
	if (!stand_in || !planner->request->stand_ins)
		return false;
	struct strings files = files_for(planner, component, stand_in), given = { 0 };
	vec_each(file, &planner->files) {
		bool matters = config_owns(planner->config, component, *file) || component->needs.len ||
			       select_is_unowned_source(planner->config, *file);
		if (matters && !select_is_prose(*file) && !strings_have_sorted(&files, *file))
			return false;
	}
	if (command_takes_files(stand_in))
		given = files;
	if (!files.len || placeholder_batch(stand_in, &given, 0) < given.len)
		return false;
	add_check(planner, component, stand_in, given);
	planner->report->checks.items[planner->report->checks.len - 1].stands_in_for =
		component_command(component, "test");
	return true;
}

static bool has_test(const struct component *component, unsigned stages)
{
	vec_each(command, &component->commands)
		if (command_is_test(command) && command->stages & stages)
			return true;
	return false;
}

static void note_missing_tests(struct planner *planner, const bool *selected)
{
	struct arena *arena = planner->arena;
	struct strings untested = { 0 }, elsewhere = { 0 };
	bool any = false;
	for (size_t i = 0; i < planner->config->components.len; i++) {
		const struct component *component = &planner->config->components.items[i];
		any |= has_test(component, ~0U);
		if (selected[i] && !has_test(component, STAGE_BIT(planner->request->stage)))
			strings_add(arena, has_test(component, ~0U) ? &elsewhere : &untested,
				    component->name);
	}
	if (!any)
		add_gap(planner, "no-tests", "the project has no test command",
			"Add 'test' to the commands of a component; 'rein detect' proposes one.");
	else if (untested.len)
		strings_add(
			arena, &planner->report->notes,
			str_format(arena, "no test command in %s", text_some(arena, &untested, MAX_NAMED)));
	if (elsewhere.len)
		strings_add(arena, &planner->report->notes,
			    str_format(arena, "the tests of %s run at another stage",
				       text_some(arena, &elsewhere, MAX_NAMED)));
}

static void explain_unplanned_name(struct planner *planner, const char *name)
{
	struct arena *arena = planner->arena;
	struct strings names = { 0 };
	vec_each(check, &planner->report->checks)
		if (same(check->command->name, name))
			return;
	vec_each(component, &planner->config->components)
		if (!planner->request->components.len ||
		    strings_have(&planner->request->components, component->name))
			vec_each(command, &component->commands)
				strings_add_new(arena, &names, command->name);
	struct strings built_in = sensing_names(arena, planner->config);
	if (planner->request->upkeep)
		strings_add(arena, &built_in, planner->request->upkeep->name);
	if (strings_have(&built_in, name) && !strings_have(&names, name) && !planner->request->commands_only)
		return;
	strings_add_all(arena, &built_in, &names);
	const char *nearest = strings_nearest(!planner->request->commands_only ? &built_in : &names, name);
	if (strings_have(&names, name))
		add_gap(planner, "nothing-to-check", str_format(arena, "'%s' has no file to check", name),
			"Name one with --file.");
	else
		add_gap(planner, "no-such-command", str_format(arena, "no command is named '%s'", name),
			nearest ? str_format(arena, "Did you mean '%s'?", nearest)
			: file_exists(repo_path(arena, planner->repo, name))
				? "To name a file, use --file."
				: "Add it to the commands of a component.");
}

static void explain_gaps(struct planner *planner, const bool *selected)
{
	const struct check_request *request = planner->request;
	struct check_report *report = planner->report;
	vec_each(name, &request->names)
		if (!review_is_named(planner->config, *name))
			explain_unplanned_name(planner, *name);
	if (!request->names.len && (request->stage == STAGE_STOP || request->stage == STAGE_CI))
		note_missing_tests(planner, selected);
	if (planner->idle.len)
		strings_add(planner->arena, &report->notes,
			    str_format(planner->arena, "no changed file for %s",
				       text_some(planner->arena, &planner->idle, MAX_NAMED)));
}

void plan_explain_empty(struct arena *arena, const struct config *config, const struct check_request *request,
			struct check_report *report)
{
	if (report->checks.len || report->gaps.len || request->names.len)
		return;
	const char *subject = request->files.len	     ? "these files"
			      : request->stage == STAGE_EDIT ? "the changed files"
							     : "this project";
	vec_push(arena, &report->gaps,
		 { "nothing-to-check", config->file, 0,
		   str_format(arena, "no check of the %s stage applies to %s", stage_names[request->stage],
			      subject) });
}

void plan_checks(struct arena *arena, const struct repo *repo, const struct config *config,
		 const struct check_request *request, const struct strings *changed,
		 struct check_report *report)
{
	struct planner planner = { arena, repo, config, request, .report = report };
	struct error err;
	strings_add_all(arena, &planner.files, request->files.len ? &request->files : changed);
	if (!request->files.len && covers_whole_tree(request) &&
	    !git_files(arena, repo->root, &planner.files, &err))
		add_gap(&planner, "git", str_dup(arena, str_of(err.message)), NULL);
	strings_sort(&planner.files);

	const bool *selected = select_components(arena, config, request, &planner.files);
	bool any_selected = false;
	for (size_t i = 0; i < config->components.len; i++) {
		const struct component *component = &config->components.items[i];
		any_selected |= selected[i];
		vec_each(command, &component->commands)
			if (selected[i] && is_wanted(request, command) &&
			    !(same(command->name, "test") && add_stand_in(&planner, component)))
				add_command(&planner, component, command);
	}
	report->untouched = request->files.len && config->components.len && !any_selected;
	explain_gaps(&planner, selected);
}
