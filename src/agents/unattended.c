#include "agents/unattended.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define ROLE "REIN_ROLE"
#define CALL "REIN_CALL"
#define READ_ONLY "REIN_READ_ONLY"
#define REMIND_AT "REIN_REMIND_AT"

void unattended_add_env(struct arena *arena, struct strings *env, const struct unattended *run)
{
	strings_add(arena, env, str_format(arena, ROLE "=%s", run->role));
	strings_add(arena, env, str_format(arena, CALL "=%s", run->call));
	strings_add(arena, env, run->read_only ? READ_ONLY "=1" : READ_ONLY);
	strings_add(arena, env,
		    str_format(arena, REMIND_AT "=%" PRId64, clock_wall_ms() + run->timeout_ms / 5 * 4));
}

bool unattended_has_receipt(struct arena *arena, const char *call)
{
	return file_exists(str_format(arena, "%s.receipt", call));
}

bool unattended_is_on(void)
{
	return str_of(getenv(CALL)).len > 0;
}

bool unattended_is_read_only(void)
{
	return unattended_is_on() && same(getenv(READ_ONLY), "1");
}

/* True for the one hook, of all that may run at once, that made the file. */
static bool leave_mark(struct arena *arena, const char *kind)
{
	const char *path = str_format(arena, "%s.%s", getenv(CALL), kind);
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

void unattended_leave_receipt(struct arena *arena)
{
	if (unattended_is_on())
		leave_mark(arena, "receipt");
}

bool unattended_needs_reminder(struct arena *arena)
{
	long at;
	return unattended_is_on() && str_to_long(str_of(getenv(REMIND_AT)), &at) && clock_wall_ms() >= at &&
	       leave_mark(arena, "reminded");
}
