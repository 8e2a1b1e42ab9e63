#include "improve/harvest_task.h"

#include "agents/outfit.h"
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/git.h"
#include "improve/task_project.h"
#include "sensors/dialect.h"

#define GIT_MS ((int64_t)30 * 60 * 1000)

struct writer {
	struct arena *arena;
	const struct harvest *harvest;
	const struct crop *crop;
	const char *stage;
	struct error *err;
};

bool harvest_is_harness(struct arena *arena, const char *path)
{
	for (size_t i = 0; i < AGENT_COUNT; i++) {
		const struct outfit *outfit = outfit_of(&agents[i]);
		if (path_inside(path_parent(arena, outfit->skills), path) ||
		    path_inside(path_parent(arena, outfit->subagents), path))
			return true;
	}
	return words_have(agent_map_files, path) || path_inside(".harness", path);
}

bool harvest_is_test(const char *path)
{
	return dialect_names_test(dialect_of(path), path) || dialect_in_test_folder(path) ||
	       glob_covers("**/{testdata,__snapshots__}/*", path);
}

/* With an index of its own. `git archive` would leave out what is marked export-ignore, often the tests. */
static bool git_aside(const struct writer *w, const char *const *args, struct str input)
{
	struct proc_spec spec = git_spec(w->arena, w->harvest->repo->root, args);
	spec.env =
		git_clean_env_and(w->arena, WORDS(str_format(w->arena, "GIT_INDEX_FILE=%s/index", w->stage)));
	spec.input = input;
	spec.timeout_ms = GIT_MS;
	struct proc_result result = proc_run(w->arena, &spec);
	return git_succeeded(w->arena, &result, w->err);
}

static bool export(const struct writer *w, const char *revision, bool tests_only, const char *dir)
{
	struct arena *arena = w->arena;
	struct strings paths = { 0 };
	if (!git_names(arena, w->harvest->repo->root, WORDS("ls-tree", "-r", "-z", "--name-only", revision),
		       &paths, w->err))
		return false;
	struct buf wanted = { .arena = arena };
	vec_each(path, &paths)
		if (!harvest_is_harness(arena, *path) && (!tests_only || harvest_is_test(*path)))
			buf_add(&wanted, (struct str){ *path, strlen(*path) + 1 });
	const char *target = path_join(arena, w->stage, dir);
	return dir_make(target, w->err) && git_aside(w, WORDS("read-tree", revision), str_of("")) &&
	       git_aside(w,
			 WORDS("checkout-index", "-z", "--stdin", str_format(arena, "--prefix=%s/", target)),
			 buf_str(&wanted));
}

static bool copy_extras(const struct writer *w, const char *dir)
{
	struct arena *arena = w->arena;
	const char *workspace = path_join(arena, w->stage, dir);
	vec_each(extra, &w->harvest->extras) {
		if (file_exists(path_join(arena, workspace, *extra)))
			return error_fail(w->err, "%s is tracked there, so it cannot be copied in", *extra);
		if (!task_copy_extra(arena, w->harvest->repo, *extra, workspace, w->err))
			return false;
	}
	return true;
}

/* One shell line. NULL if no component that owns a changed test has a test command. */
static const char *test_line(const struct writer *w)
{
	struct arena *arena = w->arena;
	if (w->harvest->test)
		return w->harvest->test;
	struct strings lines = { 0 };
	vec_each(component, &w->harvest->config->components) {
		const char *test = task_test_line(arena, component);
		bool owns = false;
		vec_each(path, &w->crop->tests)
			owns |= config_owns(w->harvest->config, component, *path);
		if (test && owns)
			strings_add(arena, &lines, test);
	}
	return lines.len ? strings_join(arena, &lines, " && ") : NULL;
}

static bool put(const struct writer *w, const char *path, mode_t mode, struct str text)
{
	return file_replace(str_format(w->arena, "%s/task/%s", w->stage, path), text, mode, w->err);
}

static bool write_tests(const struct writer *w, const char *line)
{
	struct arena *arena = w->arena;
	struct buf script = { .arena = arena };
	buf_puts(
		&script,
		"#!/bin/sh\n# Puts the commit's tests in place of the workspace's, and runs them.\nset -e\n");
	vec_each(path, &w->crop->tests)
		if (!file_exists(str_format(arena, "%s/task/tests/files/%s", w->stage, *path)))
			buf_printf(&script, "rm -f -- %s\n", text_shell_quote(arena, *path));
	buf_printf(&script, "cp -Rf \"$(dirname \"$0\")/files/.\" .\n%s\n", line);
	return put(w, "tests/test.sh", 0777, buf_str(&script));
}

static bool write_settings(const struct writer *w, const char *line)
{
	json_object *check = json_new(w->arena);
	json_put_string(check, "line", line);
	const char *quoted =
		json_compact(w->arena, json_get(check, "line")); /* a JSON string is one in TOML too */
	return put(w, "task.toml", 0666,
		   str_of(str_format(w->arena, "[metadata]\ncommit = \"%s\"\ncheck = %s\n", w->crop->commit,
				     quoted)));
}

static bool write_instruction(const struct writer *w)
{
	struct arena *arena = w->arena;
	struct str message;
	if (!git_run(arena, w->harvest->repo->root,
		     WORDS("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%B",
			   w->crop->commit),
		     &message, w->err))
		return false;
	struct regex *trailers = regex_builtin(arena, "(?i)^([\\w-]+-by|change-id): .*\\n?");
	message = str_trim(regex_replace(arena, trailers, text_plain(arena, message), ""));
	if (!message.len)
		return error_fail(w->err, "its message is empty");
	return put(
		w, "instruction.md", 0666,
		str_of(str_format(arena, "Make this change to the project in the current folder:\n\n%.*s\n",
				  STR_ARG(message))));
}

static bool write_solution(const struct writer *w)
{
	struct arena *arena = w->arena;
	struct strings args = strings_of(arena, WORDS("--literal-pathspecs", "diff-tree", "-p", "--binary",
						      "--no-commit-id", w->crop->commit, "--"));
	strings_add_all(arena, &args, &w->crop->others);
	strings_add(arena, &args, NULL);
	struct str patch;
	return git_run(arena, w->harvest->repo->root, args.items, &patch, w->err) &&
	       put(w, "solution/change.patch", 0666, patch) &&
	       put(w, "solution/solve.sh", 0777,
		   str_of("#!/bin/sh\ngit apply \"$(dirname \"$0\")/change.patch\"\n"));
}

bool harvest_write(struct arena *arena, const struct harvest *harvest, const struct crop *crop,
		   const char *stage, struct error *err)
{
	const struct writer *w = &(struct writer){ arena, harvest, crop, stage, err };
	const char *line = test_line(w), *parent = str_format(arena, "%s^", crop->commit);
	if (!line)
		return error_fail(err, "no component with a test command owns its tests");
	return write_instruction(w) && export(w, parent, false, "task/environment") &&
	       copy_extras(w, "task/environment") && export(w, crop->commit, false, "solved") &&
	       copy_extras(w, "solved") && export(w, crop->commit, true, "task/tests/files") &&
	       write_tests(w, line) && write_settings(w, line) && write_solution(w);
}
