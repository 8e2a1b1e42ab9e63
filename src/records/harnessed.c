#include "records/harnessed.h"

#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

/* Not in the common folder: each work tree has a harness of its own, and its mark goes when it does. */
static const char *mark_of(struct arena *arena, const struct repo *repo)
{
	return path_join(arena, repo->git_dir, "rein/harnessed");
}

void harnessed_mark(struct arena *arena, const struct repo *repo)
{
	if (!file_exists(mark_of(arena, repo)))
		file_store(mark_of(arena, repo), str_of(""), NULL);
}

void harnessed_unmark(struct arena *arena, const struct repo *repo)
{
	unlink(mark_of(arena, repo));
}

const struct repo *harnessed_find(struct arena *arena, const char *dir)
{
	const struct repo *repo = repo_find_installed(arena, dir);
	if (repo)
		return repo;
	for (repo = repo_find(arena, dir); repo && !file_exists(mark_of(arena, repo));)
		repo = same(repo->root, "/") ? NULL : repo_find(arena, path_parent(arena, repo->root));
	if (!repo)
		return NULL;
	struct repo *marked = arena_new(arena, struct repo);
	*marked = *repo;
	marked->config_file = ".harness/config.yaml";
	return marked;
}
