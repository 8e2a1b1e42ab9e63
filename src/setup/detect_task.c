#include "setup/detect_task.h"

#include <ctype.h>

#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "setup/detect_hazard.h"

#define MAX_DEPTH 24
#define MAX_BODY_SIZE 32768
#define MAX_STEPS 5000
#define MAX_STEP_SHOWN 60

/* In order of preference. In a task's name, `-` and `_` count as `:`. */
static const struct role {
	const char *command;
	const char *const *tasks;
} roles[] = {
	{ "format", WORDS("format:check", "check:format", "fmt:check", "check:fmt", "fmtcheck",
			  "prettier:check", "check:prettier", "lint:format", "lint:prettier", "test:format",
			  "cs:check", "format", "fmt", "prettier") },
	{ "lint", WORDS("lint:check", "check:lint", "lint", "lint:ci", "test:lint", "eslint", "lint:eslint",
			"lint:js", "clippy", "vet", "phpcs", "cs") },
	{ "typecheck",
	  WORDS("typecheck", "type:check", "check:types", "types:check", "test:types", "lint:types",
		"check:type", "tsc", "mypy", "phpstan", "analyse", "analyze", "psalm") },
	{ "arch", WORDS("arch", "lint:arch", "check:arch", "depcruise", "deptrac") },
	{ "build", WORDS("build") },
	{ "test",
	  WORDS("test", "tests", "test:run", "test:unit", "unit", "unit:test", "test:ci", "phpunit") },
	{ "e2e", WORDS("test:e2e", "e2e", "e2e:test", "test:browser") },
	{ "test-integration", WORDS("test:integration", "integration:test") },
	{ "mutation", WORDS("test:mutation", "mutation", "stryker", "infection") },
	{ "audit", WORDS("audit", "vulncheck") },
	{ "dead-code", WORDS("knip", "deadcode", "dead:code") },
};

static const char *const fixing_tasks[] = {
	"format:fix",	"fix:format",	  "format:write", "fmt:fix", "fix:fmt", "fmt:write", "prettier:fix",
	"fix:prettier", "prettier:write", "cs:fix",	  "format",  "fmt",	"prettier",  NULL,
};

/* What to put for a formatter's checking option, so that it writes. */
static const struct fixing_form {
	const char *tool, *option, *instead;
} fixing_forms[] = {
	{ "\\bprettier ", " (?:--check|-c|--list-different|-l)(?= |$)", " --write" },
	{ "\\bbiome format\\b", "(?<=biome format)", " --write" },
	{ "\\b(?:black|isort|ruff format|oxfmt|cargo fmt|deno fmt|dotnet format|pint|php-cs-fixer fix) ",
	  " (?:(?:-- )?--check(?:-only)?|--diff|--dry-run|--test|--verify-no-changes)(?= |$)", "" },
};

/* A task with all that it calls. */
struct walk {
	struct arena *arena;
	VEC(const struct task *) tasks;
	struct strings files;
	struct buf script; /* every line that runs */
	struct strings steps; /* without those that only call another task in the same folder */
	const char *hazard, *culprit;
	bool may_change, changes; /* files */
	size_t count;
	int depth, away; /* `away` counts the calls into other folders that are under way */
};

struct task *task_find(const struct part *part, const char *name)
{
	vec_each(task, &part->tasks)
		if (same(task->name, name))
			return task;
	return NULL;
}

struct task *task_define(struct part *part, const char *name)
{
	struct task *task = task_find(part, name);
	if (task)
		return task;
	vec_push(part->arena, &part->tasks, { name, "", .lines = { .arena = part->arena } });
	return &part->tasks.items[part->tasks.len - 1];
}

void task_add_line(struct part *part, const char *name, struct str line)
{
	bool ignores_failure = false;
	for (line = str_trim(line); line.len && strchr("@+-", line.ptr[0]); line = str_drop(line, 1))
		ignores_failure |= line.ptr[0] == '-';
	struct task *task = task_define(part, name);
	if (task->lines.len > MAX_BODY_SIZE)
		return;
	buf_printf(&task->lines, "%.*s%s\n", STR_ARG(line), ignores_failure ? " || true" : "");
	task->body = buf_cstr(&task->lines);
}

bool task_runner_has_neighbour(const struct part *runner)
{
	vec_each(other, &runner->survey->parts)
		if (same((*other)->path, runner->path) && !(*other)->stack->only_runs_tasks)
			return true;
	return false;
}

bool task_runner_belongs(const struct part *runner)
{
	vec_each(other, &runner->survey->parts)
		if (part_holds(*other, runner))
			return task_runner_has_neighbour(runner);
	return true;
}

bool step_names_folder(const char *step, const char *folder)
{
	for (const char *at = step; (at = strstr(at, folder)); at++) {
		const char *start = at - step >= 2 && str_starts(str_of(at - 2), "./") ? at - 2 : at;
		if ((start == step || strchr(" \t\"'=(", start[-1])) &&
		    strchr(" \t\"'/);", at[strlen(folder)]))
			return true;
	}
	return false;
}

bool step_enters(const struct part *part, const char *step, const struct part *inner)
{
	if (!part_holds(part, inner))
		return false;
	if (inner->workspace && same(inner->workspace->path, part->path) &&
	    part_matches(part, inner->stack->fans_out, step))
		return true;
	return step_names_folder(step, path_inside(part->path, inner->path)) &&
	       part_matches(part, "\\bcd\\s|\\s(?:-C|--prefix|--cwd|--dir|--directory|--manifest-path)\\b",
			    step);
}

static void walk_script(struct walk *walk, const struct part *part, struct str script);

static void walk_task(struct walk *walk, const struct part *part, const struct task *task)
{
	if (!task || walk->hazard)
		return;
	vec_each(seen, &walk->tasks)
		if (*seen == task)
			return;
	vec_push(walk->arena, &walk->tasks, task);
	if (++walk->depth > MAX_DEPTH)
		walk->hazard = "is nested too deeply to follow";
	else if (task->name && str_of(task->body).len > MAX_BODY_SIZE)
		walk->hazard = "is too long to follow";
	if (walk->hazard)
		walk->culprit = task->name;
	for (size_t i = 0; i < task->also.len && !walk->hazard; i++)
		walk_task(walk, part, task_find(part, task->also.items[i]));
	walk_script(walk, part, str_of(task->body));
	walk->depth--;
}

/* Follows each word of `text` that names tasks of `part`, as `lint` and `npm:lint:*` do. */
static bool walk_named_tasks(struct walk *walk, const struct part *part, const char *text)
{
	bool found = false;
	struct strings words =
		part_captures(part, "(?:^|[\\s\"'=])(?:(?:npm|pnpm|yarn|bun):)?([\\w:.*/-]+)", str_of(text));
	vec_each(word, &words) {
		vec_each(task, &part->tasks) {
			if (strchr(*word, '*') ? !glob_match(*word, task->name) : !same(*word, task->name))
				continue;
			walk_task(walk, part, task);
			found = true;
		}
	}
	return found;
}

/* True if the step calls a task in its own folder. */
static bool walk_calls(struct walk *walk, const struct part *part, const char *step)
{
	bool leaves = false, calls = false;
	walk->away++;
	vec_each(other, &part->survey->parts) {
		if (!step_enters(part, step, *other))
			continue;
		leaves = true;
		if (part_matches(part, (*other)->stack->calls, step))
			walk_named_tasks(walk, *other, step);
	}
	walk->away--;
	vec_each(other, &part->survey->parts) {
		if (leaves || !same((*other)->path, part->path) || !(*other)->stack->calls)
			continue;
		struct strings names = part_captures(part, (*other)->stack->calls, str_of(step));
		vec_each(text, &names)
			calls |= walk_named_tasks(walk, *other, *text);
	}
	return calls;
}

static void walk_shell_file(struct walk *walk, const struct part *part, const char *step)
{
	struct strings names = part_captures(
		part, "^(?:\\w+=\\S*\\s+)*(?:(?:ba)?sh\\s+(?:-\\w+\\s+)*)?([\\w./-]+)", str_of(step));
	if (!names.len || strings_have(&walk->files, part_file(part, names.items[0])))
		return;
	struct str text = part_read(part, names.items[0]);
	if (!same(path_extension(names.items[0]), ".sh") &&
	    !regex_test(part_regex(part, "\\A#!.*sh\\b"), text))
		return;
	strings_add(walk->arena, &walk->files, part_file(part, names.items[0]));
	struct task *task = arena_new(walk->arena, struct task);
	task->body = text.ptr;
	walk_task(walk, part, task);
}

static void walk_step(struct walk *walk, const struct part *part, const char *step)
{
	walk->culprit = step;
	walk->hazard = ++walk->count > MAX_STEPS ? "is too long to follow" : hazard_of_step(part, step);
	if (walk->hazard && walk->may_change && walk->count <= MAX_STEPS) {
		walk->hazard = hazard_of_fixing_step(part, step);
		walk->changes = true;
	}
	if (walk->hazard)
		return;
	size_t before = walk->count;
	/* A call that leads nowhere new, such as `bun test` in the script `test`, is a step of its own. */
	if ((!walk_calls(walk, part, step) || walk->count == before) && !walk->away)
		strings_add(walk->arena, &walk->steps, step);
	walk_shell_file(walk, part, step);
}

static void walk_line(struct walk *walk, const struct part *part, struct str line)
{
	const char *folder = NULL;
	struct strings steps = part_captures(part, "[\\s(]*((?:\"[^\"]*\"|'[^']*'|[<>]&|[^;&|])++)", line);
	for (size_t i = 0; i < steps.len && !walk->hazard; i++) {
		const char *step = str_dup(walk->arena, str_trim(str_of(steps.items[i])));
		if (str_starts(str_of(step), "cd "))
			folder = step;
		else if (
			!part_matches(
				part,
				"^(?:(?:echo|printf)\\b(?!.*(?:\\$\\(|`))|(?:exit|true|false|set|:)(?:\\s|$)|$)",
				step))
			walk_step(walk, part,
				  folder ? str_format(walk->arena, "%s && %s", folder, step) : step);
	}
}

static void walk_script(struct walk *walk, const struct part *part, struct str script)
{
	struct str rest = regex_replace(walk->arena, part_regex(part, "\\\\\\r?\\n"), script, " ");
	for (struct str line; !walk->hazard && str_next_line(&rest, &line);) {
		line = str_trim(line);
		if (!line.len || str_starts(line, "#"))
			continue;
		buf_add_indented(&walk->script, "", line);
		walk_line(walk, part, line);
	}
}

static bool is_named(const struct task *task, const char *usual)
{
	const char *c = task->name;
	while (*c && (strchr("-_", *c) ? ':' : tolower((unsigned char)*c)) == *usual)
		c++, usual++;
	return !*c && !*usual;
}

static const char *call_of(const struct part *part, const char *task_name)
{
	return str_format(part->arena, "%s%s", part->run_task, text_shell_quote(part->arena, task_name));
}

static bool is_fixer(const struct part *part, const struct task *task)
{
	struct walk walk = { .arena = part->arena, .script = { .arena = part->arena }, .may_change = true };
	walk_task(&walk, part, task);
	return walk.count && !walk.hazard &&
	       (walk.changes || !hazard_only_checks(part, task->name, buf_cstr(&walk.script)));
}

/* NULL unless `script` is one plain call of a known formatter. */
static const char *fixing_form_of(const struct part *part, const char *script)
{
	const char *line = str_dup(part->arena, str_trim(str_of(script)));
	for (size_t i = 0; i < COUNT_OF(fixing_forms) && !strpbrk(line, "&|;\n$`"); i++) {
		const struct fixing_form *form = &fixing_forms[i];
		if (!part_matches(part, form->tool, line) || !part_matches(part, form->option, line))
			continue;
		/* Only within a script are the project's tools in the PATH. */
		bool is_bare =
			part->exec && part_matches(part, str_format(part->arena, "^%s", form->tool), line);
		struct str fixing = regex_replace(part->arena, part_regex(part, form->option), str_of(line),
						  form->instead);
		return str_format(part->arena, "%s%s", is_bare ? part->exec : "", fixing.ptr);
	}
	return NULL;
}

static const char *fix_for(const struct part *part, const struct task *check, const char *script)
{
	for (const char *const *usual = fixing_tasks; *usual; usual++)
		vec_each(task, &part->tasks)
			if (task != check && is_named(task, *usual) && is_fixer(part, task))
				return call_of(part, task->name);
	return fixing_form_of(part, script);
}

bool task_propose(struct part *part, const char *name, const char *task_name)
{
	const struct task *task = task_find(part, task_name);
	if (!task || part->tasks.len > MAX_TASKS || part_proposal(part, name))
		return false;
	struct walk walk = { .arena = part->arena, .script = { .arena = part->arena } };
	walk_task(&walk, part, task);
	const char *script = buf_cstr(&walk.script);
	const char *run = call_of(part, task_name);
	if (same(task_name, "test") && part->run_test)
		run = part->run_test;
	const char *flaw = walk.count ? hazard_of_script(part, name, task_name, script) : "runs nothing";
	if (walk.hazard)
		part_note(part, "'%s' is no check: it %s (%s)", run, walk.hazard,
			  text_line(part->arena, str_of(walk.culprit), MAX_STEP_SHOWN));
	else if (flaw)
		part_note(part, "'%s' is no check: it %s", run, flaw);
	if (walk.hazard || flaw)
		return false;
	struct proposal *proposal =
		part_propose(part, name, str_format(part->arena, "%s%s", hazard_remedy(part, script), run));
	proposal->steps = walk.steps;
	proposal->from_task = true;
	if (same(name, "format"))
		proposal->fix = fix_for(part, task, script);
	return true;
}

void task_propose_all(struct part *part)
{
	if (part->tasks.len > MAX_TASKS)
		part_note(part, "its scripts or targets were left out: there are more than %d", MAX_TASKS);
	for (size_t i = 0; i < COUNT_OF(roles); i++)
		for (const char *const *usual = roles[i].tasks; *usual; usual++)
			vec_each(task, &part->tasks)
				if (is_named(task, *usual))
					task_propose(part, roles[i].command, task->name);
}
