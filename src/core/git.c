#include "core/git.h"

#include "base/file.h"
#include "base/text.h"

const char *const git_clean_env[] = {
	"GIT_DIR",
	"GIT_WORK_TREE",
	"GIT_INDEX_FILE",
	"GIT_COMMON_DIR",
	"GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES",
	"GIT_IMPLICIT_WORK_TREE",
	"GIT_QUARANTINE_PATH",
	"GIT_SHALLOW_FILE",
	"GIT_GRAFT_FILE",
	NULL,
};

const char *const *git_clean_env_and(struct arena *arena, const char *const *changes)
{
	struct strings env = strings_of(arena, git_clean_env);
	do
		strings_add(arena, &env, *changes);
	while (*changes++);
	return env.items;
}

struct proc_spec git_spec(struct arena *arena, const char *dir, const char *const *args)
{
	struct strings argv = strings_of(arena, WORDS("git", "--no-optional-locks"));
	do
		strings_add(arena, &argv, *args);
	while (*args++);
	return (struct proc_spec){ .argv = argv.items,
				   .dir = dir,
				   .env = git_clean_env,
				   .timeout_ms = 120000,
				   .max_output = 512 * MB };
}

bool git_succeeded(struct arena *arena, const struct proc_result *result, struct error *err)
{
	if (proc_ok(result))
		return true;
	if (result->end == PROC_NOT_STARTED)
		error_set(err, result->status, "cannot start git");
	else if (result->end == PROC_TIMED_OUT)
		error_set(err, 0, "git did not answer in time");
	else
		error_set(err, 0, "git failed: %s", text_line(arena, result->err, 400));
	return false;
}

bool git_run(struct arena *arena, const char *dir, const char *const *args, struct str *out,
	     struct error *err)
{
	struct proc_spec spec = git_spec(arena, dir, args);
	struct proc_result result = proc_run(arena, &spec);
	*out = result.out;
	return git_succeeded(arena, &result, err);
}

const char *git_line(struct arena *arena, const char *dir, const char *const *args)
{
	struct str out;
	if (!git_run(arena, dir, args, &out, NULL))
		return NULL;
	return str_dup(arena, str_take(out, out.len - str_ends(out, "\n")));
}

bool git_names(struct arena *arena, const char *dir, const char *const *args, struct strings *names,
	       struct error *err)
{
	struct str out;
	if (!git_run(arena, dir, args, &out, err))
		return false;
	for (struct str name; str_next(&out, '\0', &name);)
		strings_add(arena, names, name.ptr);
	return true;
}

bool git_files(struct arena *arena, const char *root, struct strings *names, struct error *err)
{
	if (!git_names(arena, root, WORDS("ls-files", "-z", "--cached", "--others", "--exclude-standard"),
		       names, err))
		return false;
	strings_sort(names);
	return true;
}
