/* Where a repository keeps things. Found by reading the disk, without starting git. */
#ifndef REIN_CORE_REPO_H
#define REIN_CORE_REPO_H

#include "base/error.h"
#include "base/list.h"

#define MANIFEST_FILE ".harness/installed.json"

/* All paths but `config_file` are absolute and free of symlinks. */
struct repo {
	const char *root; /* of this work tree */
	const char *git_dir;
	const char *common_dir; /* shared by linked worktrees */
	const char *state_dir; /* rein's, in the common folder; it may not exist yet */
	const char *config_file; /* from the root; NULL if the repository is not harnessed */
	bool is_foreign; /* its .git belongs to another user, so git may not trust it */
};

/* The innermost work tree that holds the absolute path `dir`, which need not exist. NULL if there is none. */
const struct repo *repo_find(struct arena *arena, const char *dir);

/* The innermost harnessed one: from inside a submodule without a config, the project around it. */
const struct repo *repo_find_harnessed(struct arena *arena, const char *dir);

/* The same, but one whose config has gone since `init` counts too, with the name that the config had. */
const struct repo *repo_find_installed(struct arena *arena, const char *dir);

/* The roots of the linked work trees, as git has recorded them. */
struct strings repo_worktrees(struct arena *arena, const struct repo *repo);

/* For people: the name of the main work tree's folder. */
const char *repo_name(struct arena *arena, const struct repo *repo);

const char *repo_path(struct arena *arena, const struct repo *repo, const char *path);
const char *repo_state_path(struct arena *arena, const struct repo *repo, const char *path);

#endif
