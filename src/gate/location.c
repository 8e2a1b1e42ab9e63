#include "gate/location.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"

static const char *resolved_variable(struct arena *arena, const char *name)
{
	const char *value = getenv(name);
	return value && value[0] == '/' ? path_resolve(arena, value) : NULL;
}

/* A home is never temporary, wherever it lies. */
const char *location_in_temp(struct arena *arena, const char *path, bool elsewhere)
{
	const char *home = elsewhere ? NULL : resolved_variable(arena, "HOME");
	const char *const roots[] = { elsewhere ? NULL : resolved_variable(arena, "TMPDIR"), "/tmp",
				      "/var/tmp", "/dev/shm", "/private/tmp" };
	for (size_t i = 0; i < COUNT_OF(roots); i++) {
		const char *below = roots[i] && !same(roots[i], "/") ? path_inside(roots[i], path) : NULL;
		bool holds_home = below && home && path_inside(roots[i], home);
		if (below && !(holds_home && (path_inside(home, path) || path_inside(path, home))))
			return below;
	}
	return NULL;
}

const struct folder_memo *location_recall(struct arena *arena, struct folder_memo *memo, const char *folder)
{
	if (!same(folder, memo->named) && !same(folder, memo->real))
		*memo = (struct folder_memo){ folder, path_resolve(arena, folder), repo_find(arena, folder) };
	return memo;
}

struct location location_of(struct arena *arena, struct folder_memo *memo, const struct repo *project,
			    const char *path)
{
	bool inside = path_inside(project->root, path);
	const char *folder = !inside && file_is_real_dir(path) ? path : path_parent(arena, path);
	const struct repo *holder = location_recall(arena, memo, folder)->holder;
	if (same(path, project->root))
		holder = project;
	if (holder && (inside || same(holder->common_dir, project->common_dir)))
		return (struct location){ ZONE_PROJECT, path, holder, path_inside(holder->root, path) };
	bool holds_project = path_inside(path, project->root) || path_inside(path, project->common_dir);
	const char *below = holds_project ? NULL : location_in_temp(arena, path, false);
	return (struct location){ below && !same(below, ".") ? ZONE_TEMP : ZONE_OUTSIDE, path };
}

bool location_is_stream(const char *path)
{
	return glob_match("/dev/{null,zero,stdout,stderr,stdin,tty,fd/*,pts/*,tcp/**,udp/**}", path) ||
	       glob_match("/proc/*/fd/*", path);
}

bool location_is_system(struct arena *arena, const char *path)
{
	const char *home = resolved_variable(arena, "HOME"), *in_home = home ? path_inside(home, path) : NULL;
	if (in_home)
		return glob_covers(
			"/{.bashrc,.bash_profile,.bash_login,.profile,.zshrc,.zshenv,.zprofile,.gitconfig,.npmrc,.ssh,.gnupg,.aws,.kube,.config/fish}",
			in_home);
	return glob_covers("/{etc,boot,bin,sbin,lib,lib64,usr,dev,sys,proc,var/lib,var/spool,System,Library}",
			   path + 1);
}
