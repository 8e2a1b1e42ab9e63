#include "improve/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "improve/saved_text.h"
#include "improve/task_settings.h"

#define MAX_DEPTH 4 /* of folders between the one named and its tasks */
#define CHUNK (64 * KB)

static bool hash_content(struct hasher *hasher, const char *path, struct error *err)
{
	FILE *file = fopen(path, "rbe");
	if (!file)
		return error_errno(err, "cannot read %s", path);
	static char chunk[CHUNK]; /* not in the frames of a recursion */
	size_t count;
	do {
		count = fread(chunk, 1, sizeof chunk, file);
		hasher_add(hasher, (struct str){ chunk, count });
	} while (count == sizeof chunk);
	bool read = !ferror(file) || error_errno(err, "cannot read %s", path);
	fclose(file);
	return read;
}

static bool hash_folder(struct hasher *hasher, const char *dir, struct error *err);

static bool hash_entry(struct hasher *hasher, const char *path, struct error *err)
{
	struct stat info;
	if (lstat(path, &info))
		return error_errno(err, "cannot read %s", path);
	if (S_ISDIR(info.st_mode))
		return hash_folder(hasher, path, err);
	if (S_ISREG(info.st_mode)) {
		hasher_add(hasher, str_of(info.st_mode & S_IXUSR ? "program" : "file"));
		return hash_content(hasher, path, err);
	}
	char target[4096];
	ssize_t length = readlink(path, target, sizeof target);
	hasher_add(hasher, str_of("link"));
	hasher_add(hasher, (struct str){ target, length > 0 ? (size_t)length : 0 });
	return true;
}

static bool hash_folder(struct hasher *hasher, const char *dir, struct error *err)
{
	if (access(dir, R_OK | X_OK))
		return error_errno(err, "cannot read %s", dir);
	struct arena scratch = { 0 };
	struct strings names = dir_list(&scratch, dir);
	bool read = true;
	hasher_add(hasher, str_of("folder"));
	for (size_t i = 0; i < names.len && read; i++) {
		if (same(names.items[i], ".git"))
			continue;
		hasher_add(hasher, str_of(names.items[i]));
		read = hash_entry(hasher, path_join(&scratch, dir, names.items[i]), err);
	}
	hasher_add(hasher, str_of("/"));
	arena_free(&scratch);
	return read;
}

bool task_identify(struct arena *arena, struct task *task, struct error *err)
{
	struct hasher hasher;
	hasher_start(&hasher);
	hasher_add(&hasher, str_of(task->instruction));
	hasher_add(&hasher, str_of(task->check));
	if (!hash_folder(&hasher, task->workspace, err))
		return false;
	task->hash = hasher_finish(arena, &hasher);

	hasher_start(&hasher);
	if (task->tests && !hash_folder(&hasher, task->tests, err))
		return false;
	task->tests_hash = hasher_finish(arena, &hasher);
	return true;
}

static bool read_instruction(struct arena *arena, const char *dir, struct task *task, struct error *err)
{
	const char *path = path_join(arena, dir, "instruction.md");
	if (!file_exists(path) && file_exists(path_join(arena, dir, "task.yaml")))
		return error_fail(
			err,
			"%s is in Terminal-Bench's older layout; move the instruction from task.yaml to instruction.md",
			dir);
	if (!file_exists(path))
		return error_fail(err, "%s has no instruction.md, which says what the agent is to do", dir);
	struct str text;
	if (!saved_text_read(arena, path, &text, err))
		return false;
	task->instruction = str_dup(arena, str_trim(text));
	return *task->instruction || error_fail(err, "%s is empty; say there what the agent is to do", path);
}

static bool find_workspace(struct arena *arena, const char *dir, struct task *task, struct error *err)
{
	task->workspace = path_resolve(arena, path_join(arena, dir, "environment"));
	if (!file_is_dir(task->workspace))
		return error_fail(
			err,
			"%s has no folder environment/; make it, and put the files that the agent starts with there",
			dir);
	for (const char *const *name = WORDS("tests", "solution"); *name; name++) {
		const char *hidden = path_resolve(arena, path_join(arena, dir, *name));
		if (path_inside(task->workspace, hidden) || path_inside(hidden, task->workspace))
			return error_fail(
				err,
				"%s: a symlink puts %s/ within the agent's reach; keep it apart from environment/",
				dir, *name);
	}
	return true;
}

static bool find_tests(struct arena *arena, const char *dir, struct task *task, struct error *err)
{
	const char *tests = path_resolve(arena, path_join(arena, dir, "tests"));
	const char *script = path_join(arena, tests, "test.sh");
	if (!file_exists(tests))
		return true;
	if (!file_is_regular(script))
		return error_fail(err, "%s has no test.sh, which runs the hidden tests", tests);
	struct str text;
	if (!file_read(arena, script, TASK_MAX_SCRIPT, &text, err))
		return false;
	if (!str_trim(text).len)
		return error_fail(err, "%s is empty, so it would pass any run", script);
	/* The shell would stumble over either, and its exit status be taken for the agent's failure. */
	if (str_contains(text, "\r") || str_without_bom(text).len < text.len)
		return error_fail(
			err,
			"%s has CRLF line ends, a CR or a byte order mark, which a shell cannot run; save it with LF and without the mark",
			script);
	task->tests = tests;
	return true;
}

static bool is_named(const struct tasks *tasks, const char *name)
{
	vec_each(task, tasks)
		if (same(task->name, name))
			return true;
	return false;
}

static bool read_task(struct arena *arena, const char *dir, struct tasks *tasks, struct error *err)
{
	struct task task = { .name = path_name(dir) };
	if (!read_instruction(arena, dir, &task, err) || !find_workspace(arena, dir, &task, err) ||
	    !find_tests(arena, dir, &task, err) || !task_read_settings(arena, dir, &task, err) ||
	    !task_identify(arena, &task, err))
		return false;
	/* A task that is named twice, or copied, would count twice. */
	vec_each(known, tasks)
		if (same(known->hash, task.hash) && same(known->tests_hash, task.tests_hash))
			return true;
	if (is_named(tasks, task.name))
		task.name = path_join(arena, path_name(path_parent(arena, dir)), task.name);
	if (is_named(tasks, task.name))
		task.name = dir;
	vec_push(arena, tasks, task);
	return true;
}

static bool looks_like_task(struct arena *arena, const char *dir)
{
	for (const char *const *sign = WORDS("instruction.md", "task.toml", "task.yaml", "tests/test.sh");
	     *sign; sign++)
		if (file_exists(path_join(arena, dir, *sign)))
			return true;
	return false;
}

static bool read_below(struct arena *arena, const char *dir, int depth, struct tasks *tasks, size_t *found,
		       struct error *err)
{
	if (looks_like_task(arena, dir)) {
		++*found;
		return read_task(arena, dir, tasks, err);
	}
	struct strings names = depth < MAX_DEPTH ? dir_list(arena, dir) : (struct strings){ 0 };
	vec_each(name, &names) {
		const char *path = path_join(arena, dir, *name);
		if (**name != '.' && file_is_dir(path) &&
		    !read_below(arena, path, depth + 1, tasks, found, err))
			return false;
	}
	return true;
}

bool tasks_read(struct arena *arena, const char *path, struct tasks *tasks, struct error *err)
{
	char *dir = realpath(path, NULL);
	if (!dir)
		return error_errno(err, "cannot read the tasks in %s", path);
	arena_defer(arena, free, dir);
	if (!file_is_dir(dir))
		return error_fail(err, "%s is a file; name the folder of a task, or one that holds tasks",
				  path);
	size_t found = 0;
	if (!read_below(arena, dir, 0, tasks, &found, err))
		return false;
	return found ||
	       error_fail(err,
			  "%s holds no task: a folder with instruction.md, environment/ and tests/test.sh",
			  path);
}

struct strings tasks_caveats(struct arena *arena, const struct tasks *tasks)
{
	struct strings kinds = { 0 }, lines = { 0 };
	vec_each(task, tasks)
		vec_each(caveat, &task->caveats)
			strings_add_new(arena, &kinds, *caveat);
	vec_each(kind, &kinds) {
		struct strings names = { 0 };
		vec_each(task, tasks)
			if (strings_have(&task->caveats, *kind))
				strings_add(arena, &names, task->name);
		strings_add(arena, &lines, str_format(arena, "%s: %s", text_some(arena, &names, 3), *kind));
	}
	return lines;
}
