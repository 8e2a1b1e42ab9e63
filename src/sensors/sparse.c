#include "sensors/sparse.h"

#include "base/file.h"
#include "base/path.h"
#include "core/git.h"

struct strings sparse_absent(struct arena *arena, const struct repo *repo)
{
	struct strings entries = { 0 }, absent = { 0 };
	if (file_exists(path_join(arena, repo->git_dir, "info/sparse-checkout")))
		git_names(arena, repo->root, WORDS("ls-files", "-z", "-t"), &entries, NULL);
	vec_each(entry, &entries) {
		struct str path = str_of(*entry);
		if (str_skip(&path, "S ") && !file_exists(repo_path(arena, repo, path.ptr)))
			strings_add(arena, &absent, path.ptr);
	}
	return absent;
}
