#include "improve/workspace.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "agents/seclusion.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/tree.h"
#include "core/git.h"

#define GIT_MS (30 * 60 * 1000)

struct sorting {
	struct arena *arena;
	const char *tests, *store; /* from the workspace, if they lie in it */
	struct strings guides;
};

static const char *tests_inside(struct arena *arena, const struct task *task)
{
	return task->tests
		       ? path_inside(path_resolve(arena, task->workspace), path_resolve(arena, task->tests))
		       : NULL;
}

const char *workspace_name(struct arena *arena, const struct task *task)
{
	return hash_words(arena, WORDS(task->hash, tests_inside(arena, task)));
}

const char *workspace_dir(struct arena *arena, const char *store, const char *name)
{
	return str_format(arena, "%s/workspaces/%s", store, name);
}

static bool leaves_out(const char *path, void *context)
{
	struct sorting *sorting = context;
	if (str_among(str_of(path_name(path)), ".git .hg .svn .jj") || same(path, sorting->tests) ||
	    same(path, sorting->store))
		return true;
	if (!seclusion_is_guide(path))
		return false;
	strings_add(sorting->arena, &sorting->guides, str_dup(sorting->arena, str_of(path)));
	return true;
}

static bool git(struct arena *arena, const char *dir, const char *const *args, struct error *err)
{
	struct proc_spec spec = git_spec(arena, dir, args);
	spec.env = WORDS(str_format(arena, "PATH=%s", str_of(getenv("PATH")).ptr), "GIT_CONFIG_NOSYSTEM=1",
			 "GIT_AUTHOR_DATE=@946684800 +0000", "GIT_COMMITTER_DATE=@946684800 +0000");
	spec.bare_env = spec.dies_with_us = true;
	spec.timeout_ms = GIT_MS;
	struct proc_result result = proc_run(arena, &spec);
	return git_succeeded(arena, &result, err);
}

/* Agents lean on `git diff` and `git status`, and so do checks. */
static bool start_history(struct arena *arena, const char *tree, struct error *err)
{
	/* Without `checkStat`, every file of a copy would look touched. */
	static const char config[] = "[core]\n\trepositoryformatversion = 0\n\tcheckStat = minimal\n"
				     "\ttrustctime = false\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n"
				     "[user]\n\tname = trial\n\temail = trial@localhost\n";
	/* With this threshold all the files go into one pack. */
	return git(arena, tree, WORDS("init", "--quiet", "--template=", "--initial-branch=main"), err) &&
	       file_store(path_join(arena, tree, ".git/config"), str_of(config), err) &&
	       file_store(path_join(arena, tree, ".git/info/exclude"),
			  str_of(seclusion_guide_patterns(arena)), err) &&
	       git(arena, tree,
		   WORDS("-c", "core.bigFileThreshold=0", "-c", "core.compression=1", "-c", "core.fsync=none",
			 "add", "--all"),
		   err) &&
	       git(arena, tree, WORDS("commit", "--quiet", "--allow-empty", "--message=Start"), err);
}

static bool copy(struct arena *arena, const char *store, const char *dir, const struct task *task,
		 struct error *err)
{
	const char *from = path_resolve(arena, task->workspace);
	const char *tree = path_join(arena, dir, WORKSPACE_TREE),
		   *guides = path_join(arena, dir, WORKSPACE_GUIDES);
	struct sorting sorting = { arena, tests_inside(arena, task), path_inside(from, store) };
	if (same(sorting.tests, "."))
		return error_fail(err, "the hidden tests of %s are its workspace", task->name);
	if (!dir_make(guides, err) || !dir_make(tree, err) ||
	    (file_exists(from) && !tree_copy(from, tree, &(struct tree_filter){ leaves_out, &sorting }, err)))
		return false;
	vec_each(guide, &sorting.guides) {
		const char *to = path_join(arena, guides, *guide);
		if (!dir_make(path_parent(arena, to), err) ||
		    !tree_copy(path_join(arena, from, *guide), to, NULL, err))
			return false;
	}
	return start_history(arena, tree, err);
}

bool workspace_keep(const char *store, const char *staging, const struct task *task, struct error *err)
{
	struct arena arena = { 0 };
	const char *name = workspace_name(&arena, task), *dir = workspace_dir(&arena, store, name);
	const char *draft = path_join(&arena, staging, name);
	/* Its time tells when it was last used. Another command may finish the same copy first. */
	bool ok = utimensat(AT_FDCWD, dir, NULL, 0) == 0 ||
		  (copy(&arena, store, draft, task, err) && dir_make(path_parent(&arena, dir), err) &&
		   (rename(draft, dir) == 0 || file_is_dir(dir) || error_errno(err, "cannot write %s", dir)));
	arena_free(&arena);
	return ok;
}
