#include "flow/desk.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "core/git.h"

#define CHECKOUT_TIMEOUT_MS 1800000

static void remove_desk(struct arena *arena, const char *home, const char *dir)
{
	dir_remove(dir);
	git_line(arena, home, WORDS("worktree", "remove", "--force", "--force", "--", dir));
}

/* Nobody holds the lock of one that was abandoned. */
static void remove_abandoned(struct arena *arena, const char *home, const char *name)
{
	struct str list = str_of(git_line(arena, home, WORDS("worktree", "list", "--porcelain")));
	for (struct str line; str_next_line(&list, &line);) {
		const char *dir = str_skip(&line, "worktree ") ? str_dup(arena, line) : "";
		struct str rest = str_of(path_name(dir));
		if (!str_skip(&rest, name) || !str_skip(&rest, "-") || rest.len != strlen("XXXXXX"))
			continue;
		int lock = open(dir, O_RDONLY | O_CLOEXEC);
		if (lock < 0 ? errno == ENOENT : flock(lock, LOCK_EX | LOCK_NB) == 0)
			remove_desk(arena, home, dir);
		if (lock >= 0)
			close(lock);
	}
}

bool desk_open(struct arena *arena, const char *home, const char *name, const char *commit, struct desk *desk,
	       struct error *err)
{
	remove_abandoned(arena, home, name);
	*desk = (struct desk){ home, dir_make_temporary(arena, name, err), .lock = -1 };
	if (!desk->dir || (desk->lock = file_lock(desk->dir, err)) < 0)
		return false;
	struct proc_spec spec = git_spec(arena, home,
					 WORDS("-c", "core.hooksPath=/dev/null", "worktree", "add", "--quiet",
					       "--detach", desk->dir, commit));
	spec.timeout_ms = CHECKOUT_TIMEOUT_MS;
	struct proc_result result = proc_run(arena, &spec);
	if (!git_succeeded(arena, &result, err))
		return false;
	desk->repo = repo_find(arena, desk->dir);
	return desk->repo || error_fail(err, "git made no worktree");
}

void desk_close(struct arena *arena, const struct desk *desk)
{
	if (desk->dir)
		remove_desk(arena, desk->home, desk->dir);
	if (desk->lock >= 0)
		close(desk->lock);
}
