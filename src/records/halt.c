#include "records/halt.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define FILE_NAME "halted"

bool halt_is_on(struct arena *arena, const struct repo *repo)
{
	return file_exists(repo_state_path(arena, repo, FILE_NAME));
}

bool halt_set(struct arena *arena, const struct repo *repo, bool on, struct error *err)
{
	const char *path = repo_state_path(arena, repo, FILE_NAME);
	if (on)
		return file_store(path, str_of(clock_timestamp(arena)), err);
	return unlink(path) == 0 || errno == ENOENT || error_errno(err, "cannot remove %s", path);
}
