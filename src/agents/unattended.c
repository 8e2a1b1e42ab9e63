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

/* On GitHub Actions, Gemini CLI hands its hooks and commands only the variables whose names begin so. */
#define PASSED_ON "GEMINI_CLI_"

/* A NULL `value` unsets it. */
static void set(struct arena *arena, struct strings *env, const char *name, const char *value)
{
	const char *change = value ? str_format(arena, "%s=%s", name, value) : name;
	strings_add(arena, env, change);
	strings_add(arena, env, str_format(arena, PASSED_ON "%s", change));
}

#define GET(name) str_of(getenv(getenv(name) ? (name) : PASSED_ON name))

void unattended_add_env(struct arena *arena, struct strings *env, const struct unattended *run)
{
	set(arena, env, ROLE, run->role);
	set(arena, env, CALL, run->call);
	set(arena, env, READ_ONLY, run->read_only ? "1" : NULL);
	set(arena, env, REMIND_AT, str_format(arena, "%" PRId64, clock_wall_ms() + run->timeout_ms / 5 * 4));
}

bool unattended_has_receipt(struct arena *arena, const char *call)
{
	return file_exists(str_format(arena, "%s.receipt", call));
}

bool unattended_is_on(void)
{
	return GET(CALL).len > 0;
}

bool unattended_is_read_only(void)
{
	return unattended_is_on() && str_is(GET(READ_ONLY), "1");
}

/* True for the one hook, of all that may run at once, that made the file. */
static bool leave_mark(struct arena *arena, const char *kind)
{
	const char *path = str_format(arena, "%s.%s", GET(CALL).ptr, kind);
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
	return unattended_is_on() && str_to_long(GET(REMIND_AT), &at) && clock_wall_ms() >= at &&
	       leave_mark(arena, "reminded");
}
