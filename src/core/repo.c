#include "core/repo.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

/* Follows a file of git's that holds one path, relative to `base`. */
static const char *read_pointer(struct arena *arena, const char *file, const char *prefix, const char *base)
{
	struct str text;
	if (!file_read(arena, file, 8 * KB, &text, NULL) || !str_skip(&text, prefix))
		return NULL;
	return path_resolve(arena, path_join(arena, base, str_dup(arena, str_trim(text))));
}

static const char config_names[][24] = { ".harness/config.yaml", ".harness/config.yml",
					 ".harness/config.json" };

static const char *find_config(struct arena *arena, const char *root)
{
	for (size_t i = 0; i < COUNT_OF(config_names); i++)
		if (file_exists(path_join(arena, root, config_names[i])))
			return config_names[i];
	return NULL;
}

static struct repo *open_at(struct arena *arena, const char *root)
{
	const char *dot_git = path_join(arena, root, ".git");
	struct stat info;
	if (lstat(dot_git, &info) != 0)
		return NULL;
	if (S_ISLNK(info.st_mode) && stat(dot_git = path_resolve(arena, dot_git), &info) != 0)
		return NULL;
	bool is_pointer = !S_ISDIR(info.st_mode);
	const char *git_dir = is_pointer ? read_pointer(arena, dot_git, "gitdir:", root) : dot_git;
	if (!git_dir || !file_exists(path_join(arena, git_dir, "HEAD")))
		return NULL;
	const char *common =
		is_pointer ? read_pointer(arena, path_join(arena, git_dir, "commondir"), "", git_dir) : NULL;

	struct repo *repo = arena_new(arena, struct repo);
	repo->root = root;
	repo->git_dir = git_dir;
	repo->common_dir = common ? common : git_dir;
	repo->state_dir = path_join(arena, repo->common_dir, "rein");
	repo->config_file = find_config(arena, root);
	repo->is_foreign = info.st_uid != geteuid();
	return repo;
}

static struct repo *search(struct arena *arena, const char *dir, bool must_be_harnessed)
{
	for (dir = path_resolve(arena, dir);; dir = path_parent(arena, dir)) {
		struct repo *repo = open_at(arena, dir);
		if (repo && (repo->config_file || !must_be_harnessed))
			return repo;
		if (same(dir, "/"))
			return NULL;
	}
}

const struct repo *repo_find(struct arena *arena, const char *dir)
{
	return search(arena, dir, false);
}

const struct repo *repo_find_harnessed(struct arena *arena, const char *dir)
{
	return search(arena, dir, true);
}

const struct repo *repo_find_installed(struct arena *arena, const char *dir)
{
	struct repo *repo = search(arena, dir, true);
	if (repo)
		return repo;
	repo = search(arena, dir, false);
	if (!repo || !file_exists(repo_path(arena, repo, MANIFEST_FILE)))
		return NULL;
	repo->config_file = config_names[0];
	return repo;
}

const char *repo_name(struct arena *arena, const struct repo *repo)
{
	bool has_main_tree = same(path_name(repo->common_dir), ".git");
	return path_name(has_main_tree ? path_parent(arena, repo->common_dir) : repo->root);
}

const char *repo_path(struct arena *arena, const struct repo *repo, const char *path)
{
	return path_join(arena, repo->root, path);
}

const char *repo_state_path(struct arena *arena, const struct repo *repo, const char *path)
{
	return path_join(arena, repo->state_dir, path);
}

struct strings repo_worktrees(struct arena *arena, const struct repo *repo)
{
	const char *records = path_join(arena, repo->common_dir, "worktrees");
	struct strings names = dir_list(arena, records), roots = { 0 };
	vec_each(name, &names) {
		const char *record = path_join(arena, records, *name);
		struct str text, link;
		if (file_read(arena, path_join(arena, record, "gitdir"), 8 * KB, &text, NULL) &&
		    str_next_line(&text, &link))
			strings_add(arena, &roots,
				    path_parent(arena, path_resolve(arena, path_join(arena, record,
										     str_dup(arena, link)))));
	}
	return roots;
}
