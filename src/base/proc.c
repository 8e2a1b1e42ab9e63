#include "base/proc.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/lifeline.h"
#include "base/list.h"
#include "base/offspring.h"

#define GRACE_MS 500 /* between SIGTERM and SIGKILL */
#define MAX_OFFSPRING 64
#define READ_SIZE ((size_t)16 << 10)

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

/* On the heap, where a flood can grow in place. */
struct capture {
	int fd;
	char *bytes;
	size_t len, cap;
};

struct proc {
	struct proc_spec spec;
	pid_t pid;
	int input_fd;
	struct capture out, err;
	int64_t started, deadline;
	bool stopping, done;
	pid_t offspring[MAX_OFFSPRING]; /* the groups below it when it was told to stop */
	size_t offspring_count;
	struct proc_result result;
};

/* SIGCHLD writes here, so that one poll waits for output and for exits. */
static int wakeup[2] = { -1, -1 };

static void on_child_exit(int number)
{
	int saved = errno;
	ssize_t ignored = write(wakeup[1], &number, 1);
	(void)ignored;
	errno = saved;
}

static void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static bool open_pipe(int ends[2], int our_end)
{
	if (pipe(ends) != 0)
		return false;
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	fcntl(ends[our_end], F_SETFL, O_NONBLOCK);
	return true;
}

static bool watch_children(void)
{
	if (wakeup[0] >= 0)
		return true;
	if (!open_pipe(wakeup, 0))
		return false;
	fcntl(wakeup[1], F_SETFL, O_NONBLOCK);
	signal(SIGPIPE, SIG_IGN);
	/* Our parent may have left it blocked. */
	sigset_t exits;
	sigemptyset(&exits);
	sigaddset(&exits, SIGCHLD);
	sigprocmask(SIG_UNBLOCK, &exits, NULL);
	struct sigaction action = { .sa_handler = on_child_exit, .sa_flags = SA_RESTART | SA_NOCLDSTOP };
	return sigaction(SIGCHLD, &action, NULL) == 0;
}

static bool is_changed(const char *variable, const char *const *changes)
{
	size_t len = strcspn(variable, "=");
	for (; *changes; changes++)
		if (strcspn(*changes, "=") == len && memcmp(*changes, variable, len) == 0)
			return true;
	return false;
}

static char *const *environment(struct arena *arena, const char *const *changes)
{
	if (!changes)
		return environ;
	struct strings all = { 0 };
	for (char **variable = environ; *variable; variable++)
		if (!is_changed(*variable, changes))
			strings_add(arena, &all, *variable);
	for (; *changes; changes++)
		if (strchr(*changes, '='))
			strings_add(arena, &all, *changes);
	strings_add(arena, &all, NULL);
	return (char *const *)all.items;
}

/* `streams` become the child's three; without them it shares ours, and our session. Returns errno. */
static int spawn(struct arena *arena, const struct proc_spec *spec, const int *streams, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	for (int fd = 0; streams && fd < 3; fd++)
		posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
	if (spec->dir)
		posix_spawn_file_actions_addchdir_np(&actions, spec->dir);

	posix_spawnattr_t attributes;
	sigset_t defaults;
	sigemptyset(&defaults);
	sigaddset(&defaults, SIGPIPE);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &defaults);
	posix_spawnattr_setflags(&attributes,
				 (short)(POSIX_SPAWN_SETSIGDEF | (streams ? POSIX_SPAWN_SETSID : 0)));

	int problem = posix_spawnp(pid, spec->argv[0], &actions, &attributes, (char *const *)spec->argv,
				   spec->bare_env ? (char *const *)spec->env : environment(arena, spec->env));
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return problem;
}

static void release(void *object)
{
	struct proc *proc = object;
	free(proc->out.bytes);
	free(proc->err.bytes);
}

static struct str captured(struct capture *capture)
{
	if (!capture->bytes)
		return str_of("");
	capture->bytes[capture->len] = '\0';
	return (struct str){ capture->bytes, capture->len };
}

static void finish(struct proc *proc)
{
	close_fd(&proc->input_fd);
	close_fd(&proc->out.fd);
	close_fd(&proc->err.fd);
	proc->result.out = captured(&proc->out);
	proc->result.err = captured(&proc->err);
	proc->result.ms = clock_ms() - proc->started;
	proc->done = true;
}

static void feed(struct proc *proc)
{
	if (proc->input_fd < 0)
		return;
	ssize_t written = write(proc->input_fd, proc->spec.input.ptr, proc->spec.input.len);
	if (written > 0)
		proc->spec.input = str_drop(proc->spec.input, (size_t)written);
	if (!proc->spec.input.len || (written < 0 && errno != EAGAIN && errno != EINTR))
		close_fd(&proc->input_fd);
}

struct proc *proc_start(struct arena *arena, const struct proc_spec *spec)
{
	assert(spec->timeout_ms > 0 && spec->max_output > 0);
	if (spec->dies_with_us)
		lifeline_prepare();
	struct proc *proc = arena_new(arena, struct proc);
	*proc = (struct proc){ .spec = *spec, .started = clock_ms() };
	proc->deadline = proc->started + spec->timeout_ms;
	arena_defer(arena, release, proc);

	int in[2] = { -1, -1 }, out[2] = { -1, -1 }, err[2] = { -1, -1 };
	bool ready = watch_children() && open_pipe(in, 1) && open_pipe(out, 0) &&
		     (spec->merge_output || open_pipe(err, 0));
	int streams[] = { in[0], out[1], spec->merge_output ? out[1] : err[1] };
	/* What fits goes in first, or a kill just after the start would leave the child an empty input. */
	proc->input_fd = in[1];
	if (ready)
		feed(proc);
	int problem = ready ? spawn(arena, spec, streams, &proc->pid) : errno;
	close_fd(&in[0]);
	close_fd(&out[1]);
	close_fd(&err[1]);
	proc->out.fd = out[0];
	proc->err.fd = err[0];

	if (problem) {
		proc->result = (struct proc_result){ .end = PROC_NOT_STARTED, .status = problem };
		finish(proc);
	} else if (spec->dies_with_us) {
		lifeline_tie(proc->pid);
	}
	return proc;
}

static void signal_groups(const struct proc *proc, int number)
{
	kill(-proc->pid, number);
	for (size_t i = 0; i < proc->offspring_count; i++)
		kill(-proc->offspring[i], number);
}

static void stop(struct proc *proc, enum proc_end why)
{
	if (!proc->stopping) {
		proc->result.end = why;
		proc->offspring_count = offspring_groups(proc->pid, proc->offspring, MAX_OFFSPRING);
	}
	signal_groups(proc, proc->stopping ? SIGKILL : SIGTERM);
	proc->stopping = true;
	proc->deadline = clock_ms() + GRACE_MS;
}

/* Reads what is there without waiting. */
static void drain(struct proc *proc, struct capture *capture)
{
	while (capture->fd >= 0) {
		if (capture->cap - capture->len <= READ_SIZE) {
			capture->cap = capture->cap * 2 + READ_SIZE + 1;
			capture->bytes = arena_require(realloc(capture->bytes, capture->cap));
		}
		ssize_t got = read(capture->fd, capture->bytes + capture->len, READ_SIZE);
		if (got < 0 && (errno == EAGAIN || errno == EINTR))
			return;
		if (got <= 0) {
			close_fd(&capture->fd);
			return;
		}
		capture->len += (size_t)got;
		if (capture->len > proc->spec.max_output) {
			capture->len = proc->spec.max_output;
			close_fd(&capture->fd);
			stop(proc, PROC_FLOODED);
		}
	}
}

static void advance(struct proc *proc)
{
	/* The leader stays a zombie until its group is killed, so the group's number cannot be reused. */
	siginfo_t info = { 0 };
	waitid(P_PID, (id_t)proc->pid, &info, WEXITED | WNOHANG | WNOWAIT);
	if (info.si_pid)
		signal_groups(proc, SIGKILL);
	feed(proc);
	drain(proc, &proc->out);
	drain(proc, &proc->err);
	if (!info.si_pid) {
		if (clock_ms() >= proc->deadline)
			stop(proc, PROC_TIMED_OUT);
		return;
	}
	if (proc->spec.dies_with_us)
		lifeline_untie(proc->pid);
	waitpid(proc->pid, NULL, 0);
	if (!proc->stopping)
		proc->result.end = info.si_code == CLD_EXITED ? PROC_EXITED : PROC_SIGNALLED;
	proc->result.status = info.si_status;
	finish(proc);
}

/* Sleeps until something may have happened to one of `procs`, or until `wake_at`. */
static void await_activity(struct proc *const *procs, size_t count, struct pollfd *fds, int64_t wake_at)
{
	nfds_t watched = 0;
	fds[watched++] = (struct pollfd){ .fd = wakeup[0], .events = POLLIN };
	for (size_t i = 0; i < count; i++) {
		if (!procs[i])
			continue;
		fds[watched++] = (struct pollfd){ .fd = procs[i]->input_fd, .events = POLLOUT };
		fds[watched++] = (struct pollfd){ .fd = procs[i]->out.fd, .events = POLLIN };
		fds[watched++] = (struct pollfd){ .fd = procs[i]->err.fd, .events = POLLIN };
		if (procs[i]->deadline < wake_at)
			wake_at = procs[i]->deadline;
	}
	int64_t wait = wake_at - clock_ms();
	poll(fds, watched, wait < 0 ? 0 : wait > 60000 ? 60000 : (int)wait);
	char signals[64];
	while (read(wakeup[0], signals, sizeof signals) == sizeof signals)
		continue;
}

void proc_poll(struct proc *const *procs, size_t count, int64_t wait_ms)
{
	struct pollfd *fds = arena_require(calloc(3 * count + 1, sizeof *fds));
	for (int64_t until = clock_ms() + wait_ms;; await_activity(procs, count, fds, until)) {
		bool any_done = false;
		for (size_t i = 0; i < count; i++) {
			if (procs[i] && !procs[i]->done)
				advance(procs[i]);
			any_done |= procs[i] && procs[i]->done;
		}
		if (any_done || clock_ms() >= until)
			break;
	}
	free(fds);
}

const struct proc_result *proc_result(const struct proc *proc)
{
	return proc->done ? &proc->result : NULL;
}

struct str proc_output(const struct proc *proc)
{
	return proc->out.bytes ? (struct str){ proc->out.bytes, proc->out.len } : str_of("");
}

void proc_stop(struct proc *proc)
{
	if (!proc->done && !proc->stopping)
		stop(proc, PROC_TIMED_OUT);
}

struct proc_result proc_run(struct arena *arena, const struct proc_spec *spec)
{
	struct proc *proc = proc_start(arena, spec);
	while (!proc->done)
		proc_poll(&proc, 1, spec->timeout_ms);
	return proc->result;
}

int proc_run_attached(struct arena *arena, const struct proc_spec *spec)
{
	pid_t pid;
	int status = 0;
	if (spawn(arena, spec, NULL, &pid) != 0)
		return 127;
	while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
