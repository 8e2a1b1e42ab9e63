#include "base/lifeline.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/offspring.h"

#define MAX_GROUPS 1024
#define INHERITED_DESCRIPTORS 64

static int line = -1;

static bool signal_all(const pid_t *groups, size_t count, int number)
{
	bool any = false;
	for (size_t i = 0; i < count; i++)
		any |= kill(-groups[i], number) == 0;
	return any;
}

/* A message is a group to tie, or its negation to untie it. */
static _Noreturn void watch(int fd)
{
	setsid();
	/* Whoever reads our output, or waits for a lock of ours, must not wait for the watcher. */
	for (int other = 0; other < INHERITED_DESCRIPTORS; other++)
		if (other != fd)
			close(other);

	pid_t groups[MAX_GROUPS], message;
	size_t count = 0;
	for (ssize_t got; (got = read(fd, &message, sizeof message)) != 0;) {
		if (got < 0 && errno == EINTR)
			continue;
		if (got != sizeof message)
			break;
		if (message > 0 && count < MAX_GROUPS)
			groups[count++] = message;
		for (size_t i = 0; i < count; i++)
			if (groups[i] == -message)
				groups[i] = groups[--count];
	}
	for (size_t i = 0, tied = count; i < tied; i++)
		count += offspring_groups(groups[i], groups + count, MAX_GROUPS - count);
	if (signal_all(groups, count, SIGTERM)) {
		nanosleep(&(struct timespec){ .tv_nsec = 300000000 }, NULL);
		signal_all(groups, count, SIGKILL);
	}
	_exit(0);
}

void lifeline_prepare(void)
{
	int ends[2];
	if (line >= 0 || pipe(ends) != 0)
		return;
	if (fork() == 0) {
		close(ends[1]);
		watch(ends[0]);
	}
	close(ends[0]);
	line = ends[1];
	fcntl(line, F_SETFD, FD_CLOEXEC);
}

static void send_message(pid_t message)
{
	file_write_fd(line, (struct str){ (const char *)&message, sizeof message });
}

void lifeline_tie(pid_t group)
{
	send_message(group);
}

void lifeline_untie(pid_t group)
{
	send_message(-group);
}
