#include "sensors/tamper_tasks.h"

#include "base/glob.h"
#include "base/path.h"

#define MAX_REACHED 300
#define WORD "[\\w./][\\w./:*-]*+"
/* A call that goes on into other folders. */
#define DESCENDS \
	"\\s(?:-r|-C|-w|--recursive|--workspaces?|--filter|--prefix|--dir|--cwd)\\b|\\b(?:turbo|nx|lerna|workspaces?|cd)\\s"

static void read_scripts(struct scan *scan, const struct source *source, struct tasks *tasks)
{
	json_object *scripts = json_get(json_parse(scan->arena, source->text, NULL), "scripts");
	struct strings names = json_keys(scan->arena, scripts);
	const char *section = strstr(source->text.ptr, "\"scripts\"");
	vec_each(name, &names) {
		struct strings steps = json_get_strings(scan->arena, scripts, *name);
		const char *body = json_get_string(scripts, *name);
		const char *place =
			section ? strstr(section, str_format(scan->arena, "\"%s\":", *name)) : NULL;
		vec_push(scan->arena, tasks,
			 { source->path, *name, place ? source_line(source, (struct str){ place }) : 0,
			   .body = str_of(body ? body : strings_join(scan->arena, &steps, "\n")) });
	}
}

/* Targets, recipes and variables, of make and of just. */
static void read_targets(struct scan *scan, const struct source *source, struct tasks *tasks)
{
	struct regex *definition = patterns_get(
		&scan->patterns,
		"^(?:export +)?@?([\\w.][\\w./-]*+)(?:[ \\t]*+[:?+]*=((?:\\\\\\n|.)*+)"
		"|[^:\\n]*+::?((?:\\\\\\n|[^;\\n])*+);?(.*+(?:\\n(?:[ \\t].*+|if.*+|else.*+|endif|$))*+))");
	for (struct regex_match match = { 0 }; regex_next(definition, source->bare, &match);)
		vec_push(scan->arena, tasks,
			 { source->path, str_dup(scan->arena, match.groups[1]),
			   source_line(source, match.groups[0]), match.groups[3],
			   match.groups[match.groups[2].ptr ? 2 : 4] });
}

static const struct runner {
	const char *files; /* separated by spaces */
	const char *called_by;
	void (*read)(struct scan *scan, const struct source *source, struct tasks *tasks);
	bool has_default; /* called with no name, it runs its first task */
} runners[] = {
	{ "package.json", "\\b(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all|turbo|nx|lerna|nub|node --run)\\b",
	  read_scripts },
	{ "composer.json", "\\bcomposer\\b|^@", read_scripts },
	{ "GNUmakefile makefile Makefile", "\\b(?:g?make|MAKE)\\b", read_targets, true },
	{ "justfile Justfile .justfile", "\\bjust\\b", read_targets, true },
};

static const struct runner *runner_of(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(runners); i++) {
		struct str names = str_of(runners[i].files);
		for (struct str name; str_next(&names, ' ', &name);)
			if (str_is(name, path_name(path)))
				return &runners[i];
	}
	return NULL;
}

static bool is_shell_file(const char *path)
{
	return dialect_of(path) == dialect_of("any.sh");
}

bool tasks_may_define(const char *path)
{
	return runner_of(path) || is_shell_file(path);
}

static struct tasks tasks_in(struct task_reader *reader, const char *path)
{
	struct scan *scan = reader->scan;
	vec_each(file, &reader->files)
		if (same(file->path, path))
			return file->tasks;
	const struct scan_file *changed = scan_find(scan, path);
	struct str bytes = { 0 };
	if (!changed)
		file_read(scan->arena, repo_path(scan->arena, scan->repo, path), DIFF_MAX_FILE, &bytes, NULL);
	struct source source =
		changed ? changed->sources[reader->side] : source_read(&scan->patterns, path, bytes);
	struct tasks tasks = { 0 };
	const struct runner *runner = runner_of(path);
	if (runner)
		runner->read(scan, &source, &tasks);
	else if (source.text.len)
		vec_push(scan->arena, &tasks, { path, .body = source.bare });
	vec_push(scan->arena, &reader->files, { path, tasks });
	return tasks;
}

static void reach(struct arena *arena, struct tasks *reached, const struct task *task)
{
	vec_each(known, reached)
		if (known->body.ptr == task->body.ptr && same(known->name, task->name))
			return;
	if (reached->len < MAX_REACHED)
		vec_push(arena, reached, *task);
}

static struct strings words_in(struct scan *scan, struct str text)
{
	struct strings words = { 0 };
	struct regex *word = patterns_get(&scan->patterns, "(?<![\\w-])(?:(?:npm|pnpm|yarn):)?(" WORD ")");
	for (struct regex_match match = { 0 }; regex_next(word, text, &match);)
		strings_add(scan->arena, &words, str_dup(scan->arena, match.groups[1]));
	return words;
}

static void reach_named(struct task_reader *reader, const char *path, struct str call, struct tasks *reached)
{
	struct scan *scan = reader->scan;
	struct tasks tasks = tasks_in(reader, path);
	struct strings words = words_in(scan, call);
	vec_each(task, &tasks) {
		struct str hooked = str_of(task->name);
		if (!str_skip(&hooked, "pre"))
			str_skip(&hooked, "post");
		vec_each(word, &words)
			if (glob_match(*word, task->name) || str_is(hooked, *word))
				reach(scan->arena, reached, task);
	}
	if (!runner_of(path)->has_default || !scan_matches(scan, "\\A(?:\\s+-\\S+)*\\s*\\z", call))
		return;
	vec_each(task, &tasks)
		if (task->needs.ptr && task->name[0] != '.') {
			reach(scan->arena, reached, task);
			return;
		}
}

static void follow_runner(struct task_reader *reader, const struct runner *runner, const char *folder,
			  struct str line, struct tasks *reached)
{
	struct scan *scan = reader->scan;
	struct regex_match match = { 0 };
	if (!regex_next(patterns_get(&scan->patterns, runner->called_by), line, &match))
		return;
	struct str call = str_drop(line, match.next), names = str_of(runner->files);
	for (struct str name; str_next(&names, ' ', &name);)
		reach_named(reader, path_join(scan->arena, folder, str_dup(scan->arena, name)), call,
			    reached);
	if (scan_matches(scan, DESCENDS, line))
		vec_each(file, &scan->files)
			if (runner_of(file->path) == runner && path_inside(folder, file->path) &&
			    file->exists[BEFORE] && file->exists[AFTER])
				reach_named(reader, file->path, call, reached);
}

static void follow(struct task_reader *reader, const char *folder, struct task task, struct tasks *reached)
{
	struct scan *scan = reader->scan;
	if (runner_of(task.path))
		folder = path_parent(scan->arena, task.path);
	if (task.needs.len && str_trim(task.needs).len)
		reach_named(reader, task.path, task.needs, reached);
	struct regex *variable = patterns_get(&scan->patterns, "(?:\\$[({]|\\{\\{ *)(\\w+)");
	for (struct regex_match match = { 0 };
	     runner_of(task.path) && regex_next(variable, task.body, &match);)
		reach_named(reader, task.path, match.groups[1], reached);

	struct str lines = task.body;
	for (struct str line; str_next_line(&lines, &line);)
		for (size_t i = 0; i < COUNT_OF(runners); i++)
			follow_runner(reader, &runners[i], folder, line, reached);
	struct strings words = words_in(scan, task.body);
	vec_each(word, &words) {
		const char *path = path_normalize(scan->arena, path_join(scan->arena, folder, *word));
		if (path[0] == '/' || str_starts(str_of(path), "../") || !strpbrk(*word, "./") ||
		    !is_shell_file(path))
			continue;
		struct tasks script = tasks_in(reader, path);
		vec_each(whole, &script)
			reach(scan->arena, reached, whole);
	}
}

struct tasks tasks_reached(struct task_reader *reader, const char *folder, struct task start)
{
	struct tasks reached = { 0 };
	vec_push(reader->scan->arena, &reached, start);
	for (size_t i = 0; i < reached.len; i++)
		follow(reader, folder, reached.items[i], &reached);
	return reached;
}
