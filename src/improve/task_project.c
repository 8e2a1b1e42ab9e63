#include "improve/task_project.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "core/git.h"
#include "improve/sandbox.h"

/* Ignored, but a trial has no network from which to install them. */
static const char dependencies[] = "node_modules vendor .venv venv";

const char *task_test_line(struct arena *arena, const struct component *component)
{
	const struct command *test = component_command(component, "test");
	if (!test || same(component->path, "."))
		return test ? str_format(arena, "sh -ec %s", text_shell_quote(arena, test->run)) : NULL;
	return str_format(arena, "(cd %s && sh -ec %s)",
			  text_shell_quote(arena, str_format(arena, "./%s", component->path)),
			  text_shell_quote(arena, test->run));
}

static const char *all_tests(struct arena *arena, const struct config *config)
{
	struct strings lines = { 0 };
	vec_each(component, &config->components)
		if (task_test_line(arena, component))
			strings_add(arena, &lines, task_test_line(arena, component));
	return lines.len ? strings_join(arena, &lines, " && ") : NULL;
}

/* Below a symlink that was copied, a file would be written wherever that leads. */
static bool is_behind_link(struct arena *arena, const char *path)
{
	const char *parent = path_parent(arena, path);
	return !same(path_resolve(arena, parent), parent);
}

static bool copy(struct arena *arena, const char *from, const char *to, struct error *err)
{
	return dir_make(path_parent(arena, to), err) && tree_copy(from, to, NULL, err);
}

bool task_copy_extra(struct arena *arena, const struct repo *repo, const char *path, const char *workspace,
		     struct error *err)
{
	const char *to = path_join(arena, workspace, path);
	if (is_behind_link(arena, to))
		return error_fail(err, "%s lies behind a symlink, so it cannot be copied in", path);
	return copy(arena, path_resolve(arena, repo_path(arena, repo, path)), to, err);
}

static bool list_paths(struct arena *arena, const char *root, struct strings *paths, struct error *err)
{
	struct strings ignored = { 0 };
	if (!git_files(arena, root, paths, err) ||
	    !git_names(arena, root,
		       WORDS("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"),
		       &ignored, err))
		return false;
	vec_each(entry, &ignored) {
		const char *path = path_normalize(arena, *entry);
		if (str_among(str_of(path_name(path)), dependencies))
			strings_add(arena, paths, path);
	}
	return true;
}

static bool copy_work_tree(struct arena *arena, const char *root, const char *workspace, struct error *err)
{
	struct strings paths = { 0 };
	bool ok = dir_make(workspace, err) && list_paths(arena, root, &paths, err);
	for (size_t i = 0; ok && i < paths.len; i++) {
		struct arena scratch = { 0 };
		const char *path = path_normalize(&scratch, paths.items[i]),
			   *from = path_join(&scratch, root, path),
			   *to = path_join(&scratch, workspace, path);
		/* git names a repository within this one as a whole, and what that ignores is as private. */
		bool is_repo = file_is_real_dir(from) && file_exists(path_join(&scratch, from, ".git"));
		if (file_exists(from) && !is_behind_link(&scratch, to))
			ok = (is_repo ? copy_work_tree : copy)(&scratch, from, to, err);
		arena_free(&scratch);
	}
	return ok;
}

bool task_of_project(struct arena *arena, const struct repo *repo, const struct config *config,
		     const struct task_request *request, struct task *task, struct error *err)
{
	const char *scratch = sandbox_scratch(arena, err);
	if (!scratch)
		return false;
	*task = (struct task){
		.name = text_line(arena, str_trim(str_of(request->prompt)), 40),
		.domain = TASK_DEFAULT_DOMAIN,
		.instruction = request->prompt,
		.workspace = path_join(arena, scratch, "environment"),
		.check = request->check ? request->check : all_tests(arena, config),
	};
	if (!copy_work_tree(arena, repo->root, task->workspace, err))
		return false;
	vec_each(extra, &request->extras)
		if (!task_copy_extra(arena, repo, *extra, task->workspace, err))
			return false;
	return task_identify(arena, task, err);
}
