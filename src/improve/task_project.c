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

static bool list_paths(struct arena *arena, const struct repo *repo, const struct strings *extras,
		       struct strings *paths, struct error *err)
{
	struct strings ignored = { 0 };
	if (!git_files(arena, repo->root, paths, err) ||
	    !git_names(arena, repo->root,
		       WORDS("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"),
		       &ignored, err))
		return false;
	vec_each(entry, &ignored) {
		const char *path = path_normalize(arena, *entry);
		if (str_among(str_of(path_name(path)), dependencies))
			strings_add(arena, paths, path);
	}
	strings_add_all(arena, paths, extras);
	return true;
}

static bool copy_paths(const struct repo *repo, const struct strings *paths, const char *workspace,
		       struct error *err)
{
	bool ok = dir_make(workspace, err);
	for (size_t i = 0; ok && i < paths->len; i++) {
		struct arena scratch = { 0 };
		const char *from = repo_path(&scratch, repo, paths->items[i]);
		const char *to = path_join(&scratch, workspace, paths->items[i]),
			   *parent = path_parent(&scratch, to);
		/* Below a symlink that was copied, a file would be written wherever that leads. */
		if (file_exists(from) && same(path_resolve(&scratch, parent), parent))
			ok = dir_make(parent, err) && tree_copy(from, to, NULL, err);
		arena_free(&scratch);
	}
	return ok;
}

bool task_of_project(struct arena *arena, const struct repo *repo, const struct config *config,
		     const struct task_request *request, struct task *task, struct error *err)
{
	const char *scratch = sandbox_scratch(arena, err);
	struct strings paths = { 0 };
	if (!scratch)
		return false;
	*task = (struct task){
		.name = text_line(arena, str_trim(str_of(request->prompt)), 40),
		.domain = TASK_DEFAULT_DOMAIN,
		.instruction = request->prompt,
		.workspace = path_join(arena, scratch, "environment"),
		.check = request->check ? request->check : all_tests(arena, config),
	};
	return list_paths(arena, repo, &request->extras, &paths, err) &&
	       copy_paths(repo, &paths, task->workspace, err) && task_identify(arena, task, err);
}
