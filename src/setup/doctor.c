#include "setup/doctor.h"

#include "agents/wiring.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "setup/install.h"
#include "setup/merge.h"
#include "setup/migrate.h"
#include "setup/workflow.h"

#define MOST_NAMED 6

void doctor_report(struct doctor *doctor, const char *rule, const char *file, const char *fix,
		   const char *format, ...)
{
	va_list args;
	va_start(args, format);
	const char *message = str_vformat(doctor->arena, format, args);
	va_end(args);
	vec_push(doctor->arena, &doctor->findings, { rule, file, 0, message, fix });
}

static struct str content_of(const struct doctor *doctor, const char *file)
{
	return plan_peek(doctor->arena, doctor->repo, file);
}

bool doctor_finds_hook(const struct doctor *doctor, const struct agent *agent)
{
	return str_contains(content_of(doctor, wiring_of(agent)->file), "rein hook");
}

/* Those that exist, by their real names: git refuses to look beyond a symlink. */
static struct strings harness_files(const struct doctor *doctor)
{
	struct arena *arena = doctor->arena;
	struct strings names = strings_of(arena, WORDS(doctor->repo->config_file, MANIFEST_FILE)),
		       files = { 0 };
	vec_each(record, &doctor->manifest.records)
		strings_add(arena, &names, record->path);
	for (size_t i = 0; i < AGENT_COUNT; i++)
		if (doctor_finds_hook(doctor, &agents[i]))
			strings_add(arena, &names, wiring_of(&agents[i])->file);
	vec_each(name, &names) {
		const char *real = path_resolve(arena, repo_path(arena, doctor->repo, *name));
		if (file_is_regular(real) && path_inside(doctor->repo->root, real))
			strings_add_new(arena, &files, path_inside(doctor->repo->root, real));
	}
	return files;
}

static void find_ignored(struct doctor *doctor, const struct strings *files)
{
	struct arena *arena = doctor->arena;
	struct buf input = { .arena = arena };
	vec_each(file, files) {
		buf_puts(&input, *file);
		buf_putc(&input, '\0');
	}
	struct proc_spec spec = git_spec(arena, doctor->repo->root, WORDS("check-ignore", "--stdin", "-z"));
	spec.input = buf_str(&input);
	struct proc_result result = proc_run(arena, &spec);
	struct error err;
	bool none = result.end == PROC_EXITED && result.status == 1;
	if (!none && !git_succeeded(arena, &result, &err))
		doctor_report(doctor, "ignored", NULL, "Mend what git names.",
			      "cannot tell which files git ignores: %s", err.message);
	for (struct str name; str_next(&result.out, '\0', &name);)
		doctor_report(
			doctor, "ignored", str_dup(arena, name),
			"Add it with 'git add --force', or drop the rule that 'git check-ignore -v' names for it.",
			"git ignores it, so other clones, worktrees and CI go without it");
}

static void find_conflict(struct doctor *doctor, const char *file)
{
	int line = merge_marker_line(content_of(doctor, file));
	if (line)
		vec_push(doctor->arena, &doctor->findings,
			 { "conflict", file, line, "a merge left its conflict markers here",
			   "Choose between the marked lines, and delete the markers." });
	const char *aside = str_format(doctor->arena, "%s" MERGE_ASIDE, file);
	if (file_exists(repo_path(doctor->arena, doctor->repo, aside)))
		doctor_report(doctor, "conflict", aside,
			      str_format(doctor->arena,
					 "Resolve it and move it to %s, or delete it to keep yours.", file),
			      "an update left this merge for you to finish");
}

/* That has findings of its own. */
static bool is_wiring(const char *path)
{
	for (size_t i = 0; i < AGENT_COUNT; i++)
		if (same(wiring_of(&agents[i])->file, path))
			return true;
	return false;
}

static void find_outdated(struct doctor *doctor)
{
	struct arena *arena = doctor->arena;
	if (config_is_later_version(doctor->manifest.rein)) {
		doctor_report(doctor, "outdated", MANIFEST_FILE, "Upgrade rein.",
			      "rein %s set this project up, and this is " REIN_VERSION,
			      doctor->manifest.rein);
		return;
	}
	struct strings outdated = update_find_outdated(arena, doctor->repo, doctor->config), paths = { 0 };
	vec_each(path, &outdated)
		if (!is_wiring(*path))
			strings_add(arena, &paths, *path);
	if (paths.len)
		doctor_report(doctor, "outdated", paths.items[0], "Run 'rein update'.",
			      "this rein would install it differently%s",
			      paths.len > 1 ? str_format(arena, ", and %s",
							 text_count(arena, paths.len - 1, "other file"))
					    : "");
}

static void note_missing_keys(struct doctor *doctor)
{
	const char *file = doctor->repo->config_file;
	size_t count = migrate_config(doctor->arena, file, content_of(doctor, file)).added.len;
	if (count)
		strings_add(doctor->arena, &doctor->notes,
			    str_format(doctor->arena,
				       "%s leaves %s to the defaults; 'rein migrate' writes them out.", file,
				       text_count(doctor->arena, count, "key")));
}

static void examine_map(struct doctor *doctor, const struct map *map, struct strings *stale)
{
	struct str wanted = str_trim(str_of(map->body));
	struct block block;
	struct error err;
	if (!block_find(doctor->arena, content_of(doctor, map->file), BLOCK_MARKDOWN, &block, &err))
		doctor_report(doctor, "map-damaged", map->file, "Mend that, then run 'rein init'.", "%s",
			      err.message);
	else if (!block.found)
		doctor_report(doctor, "map-missing", map->file, "Run 'rein init'.",
			      "it does not hold rein's map");
	else if (!str_equal(block.body, wanted) &&
		 !manifest_is_unedited(doctor->arena, manifest_find(&doctor->manifest, map->file), wanted))
		strings_add(doctor->arena, stale, map->file);
	if (block.found && same(path_parent(doctor->arena, map->file), ".")) {
		doctor->map_bytes = block.end - block.start;
		doctor->map_end = block.end;
	}
}

static const char *label_of(const struct doctor *doctor, const struct component *component,
			    const struct command *command)
{
	if (doctor->config->components.len == 1)
		return command->name;
	return str_format(doctor->arena, "%s/%s", component->name, command->name);
}

static void note_list(struct doctor *doctor, const char *what, const struct strings *labels,
		      const char *advice)
{
	if (labels->len)
		strings_add(doctor->arena, &doctor->notes,
			    str_format(doctor->arena, "%s: %s. %s", what,
				       text_some(doctor->arena, labels, MOST_NAMED), advice));
}

static void find_stageless(struct doctor *doctor)
{
	struct strings labels = { 0 };
	vec_each(component, &doctor->config->components)
		vec_each(command, &component->commands)
			if (!command->stages &&
			    !words_have(WORDS("setup", "format-fix", "test-changed", "test-file", "test-one"),
					command->name))
				strings_add(doctor->arena, &labels, label_of(doctor, component, command));
	note_list(doctor, "In no stage, so run only by name", &labels,
		  "To make one a check, give it 'stages'.");
}

void doctor_examine_files(struct doctor *doctor)
{
	struct error err;
	if (!manifest_load(doctor->arena, doctor->repo, &doctor->manifest, &err))
		doctor_report(doctor, "manifest", NULL, "Until then, init and uninstall refuse to run.", "%s",
			      err.message);
	struct strings files = harness_files(doctor);
	find_ignored(doctor, &files);
	vec_each(file, &files)
		find_conflict(doctor, *file);
	find_outdated(doctor);
	if (doctor->manifest.workflow)
		note_missing_keys(doctor);
	struct maps maps = workflow_maps(doctor->arena, doctor->repo, doctor->config, &doctor->manifest);
	struct strings stale = { 0 };
	vec_each(map, &maps)
		examine_map(doctor, map, &stale);
	note_list(doctor, "Maps behind the project", &stale, "'rein update' renews them.");
	find_stageless(doctor);
}

static void note_not_run(struct doctor *doctor)
{
	struct strings labels = { 0 };
	vec_each(component, &doctor->config->components)
		vec_each(command, &component->commands)
			if (command->stages && !(command->stages & STAGE_BIT(STAGE_STOP)))
				strings_add(doctor->arena, &labels, label_of(doctor, component, command));
	note_list(doctor, "In other stages, and not run", &labels, "'rein check NAME' runs one.");
}

static bool share_cause(const struct check *a, const struct check *b)
{
	return a == b || (a->outcome == b->outcome && !check_is_advisory(b) && same(a->reason, b->reason) &&
			  (a->outcome == CHECK_CANNOT_RUN || same(a->command->name, b->command->name)));
}

/* A missing tool is one problem, and so is a command that ends alike in many components. */
static void report_check(struct doctor *doctor, const struct check_report *report, const struct check *check)
{
	struct arena *arena = doctor->arena;
	struct strings labels = { 0 };
	vec_each(other, &report->checks) {
		if (!share_cause(check, other))
			continue;
		if (other < check)
			return;
		strings_add(arena, &labels, other->label);
	}
	vec_push(arena, &doctor->findings,
		 { "check", doctor->config->file, check->command->line,
		   str_format(arena, "%s %s not pass: %s", text_some(arena, &labels, MOST_NAMED),
			      labels.len > 1 ? "do" : "does", check->reason),
		   check->fix ? check->fix : str_format(arena, "See why with: %s", check->rerun) });
}

void doctor_examine_checks(struct doctor *doctor, const struct check_report *report)
{
	struct arena *arena = doctor->arena;
	struct strings mended = { 0 }, excused = { 0 }, skipped = { 0 };
	vec_each(check, &report->checks) {
		if (check_is_advisory(check))
			strings_add(arena, check->verdict == APPROVE ? &mended : &excused, check->label);
		else if (check->outcome == CHECK_SKIPPED)
			strings_add(arena, &skipped, check->label);
		else if (check->verdict != APPROVE)
			report_check(doctor, report, check);
	}
	vec_each(gap, &report->gaps)
		vec_push(arena, &doctor->findings, *gap);
	note_list(doctor, "Not run, for want of a build", &skipped, "Mend that first.");
	note_list(doctor, "Advisory and failing", &excused, "They hold no agent.");
	note_list(doctor, "Advisory but passing", &mended, "Remove 'advisory' to keep them so.");
	note_not_run(doctor);
}
