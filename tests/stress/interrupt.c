/*
 * usage: interrupt LOG N ACTION PROGRAM [ARGUMENT...]
 *
 * Runs PROGRAM, and holds it still at its Nth point while the shell runs ACTION. A point is a system call
 * that is about to change a file, or the start or the end of another program. Each is a line of LOG. Threads
 * and further processes of PROGRAM count too; $VICTIMS names the first process and the one at the point.
 * With N below 0, it only lists the points.
 * Exits as PROGRAM did, once all that it left running has ended. For Linux 5.3 and later.
 */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_BROKEN 125
#define CALL(name) SYS_##name, #name

enum subject {
	NOTHING,
	PATH,
	PATH_TO_CREATE, /* the flags follow it */
	DESCRIPTOR,
};

static const struct call {
	unsigned long number;
	const char *name;
	enum subject subject;
	int argument;
} calls[] = {
	{ CALL(openat), PATH_TO_CREATE, 1 },
	{ CALL(mkdirat), PATH, 1 },
	{ CALL(unlinkat), PATH, 1 },
	{ CALL(renameat2), PATH, 3 },
	{ CALL(linkat), PATH, 3 },
	{ CALL(symlinkat), PATH, 2 },
	{ CALL(write), DESCRIPTOR, 0 },
	{ CALL(writev), DESCRIPTOR, 0 },
	{ CALL(pwrite64), DESCRIPTOR, 0 },
	{ CALL(ftruncate), DESCRIPTOR, 0 },
	{ CALL(fchmod), DESCRIPTOR, 0 },
	{ CALL(wait4), NOTHING, 0 },
#ifdef SYS_renameat
	{ CALL(renameat), PATH, 3 },
#endif
#ifdef SYS_open
	{ CALL(open), PATH_TO_CREATE, 0 },
	{ CALL(mkdir), PATH, 0 },
	{ CALL(rmdir), PATH, 0 },
	{ CALL(unlink), PATH, 0 },
	{ CALL(rename), PATH, 1 },
	{ CALL(link), PATH, 1 },
	{ CALL(symlink), PATH, 1 },
#endif
};

struct plan {
	FILE *log;
	long points_left; /* negative if there is no point to wait for */
	const char *action;
	pid_t first;
	struct stat program;
};

static _Noreturn void die(const char *what)
{
	perror(what);
	exit(EXIT_BROKEN);
}

static void reach_point(struct plan *plan, pid_t pid, const char *name, const char *subject)
{
	if (!plan->points_left)
		return;
	fprintf(plan->log, "%s %s\n", name, subject);
	if (--plan->points_left != 0)
		return;
	char victims[32];
	snprintf(victims, sizeof victims, "%d %d", plan->first, pid);
	setenv("VICTIMS", victims, 1);
	if (system(plan->action) != 0) /* NOLINT(cert-env33-c): the action is a line of shell */
		die(plan->action);
}

/* Where /proc/PID/ENTRY leads, and what is there. */
static bool follow(pid_t pid, const char *entry, char target[PATH_MAX], struct stat *info)
{
	char link[64];
	snprintf(link, sizeof link, "/proc/%d/%s", pid, entry);
	return readlink(link, target, PATH_MAX - 1) > 0 && stat(link, info) == 0;
}

static bool read_string(pid_t pid, off_t address, char text[PATH_MAX])
{
	char memory[64];
	snprintf(memory, sizeof memory, "/proc/%d/mem", pid);
	int fd = open(memory, O_RDONLY);
	if (fd < 0)
		return false;
	bool was_read = pread(fd, text, PATH_MAX - 1, address) > 0;
	close(fd);
	return was_read;
}

static bool is_point(pid_t pid, const struct call *call, const uint64_t *arguments, char subject[PATH_MAX])
{
	char entry[32];
	struct stat info;
	switch (call->subject) {
	case NOTHING:
		return true;
	case PATH:
		return read_string(pid, (off_t)arguments[0], subject);
	case PATH_TO_CREATE:
		return (arguments[1] & (O_CREAT | O_TRUNC)) && read_string(pid, (off_t)arguments[0], subject);
	case DESCRIPTOR:
		snprintf(entry, sizeof entry, "fd/%d", (int)arguments[0]);
		return follow(pid, entry, subject, &info) && S_ISREG(info.st_mode);
	}
	return false;
}

static void on_call(struct plan *plan, pid_t pid)
{
	struct __ptrace_syscall_info info;
	if (ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof info, &info) <= 0 ||
	    info.op != PTRACE_SYSCALL_INFO_ENTRY)
		return;
	for (const struct call *call = calls; call < calls + sizeof calls / sizeof *calls; call++) {
		if (call->number != info.entry.nr)
			continue;
		char subject[PATH_MAX] = "";
		if (is_point(pid, call, info.entry.args + call->argument, subject))
			reach_point(plan, pid, call->name, subject);
	}
}

/* Whether the process is still one to trace. Another program is left to run on, as after a real kill. */
static bool on_exec(struct plan *plan, pid_t pid)
{
	char path[PATH_MAX] = "";
	struct stat info;
	if (!follow(pid, "exe", path, &info) ||
	    (info.st_dev == plan->program.st_dev && info.st_ino == plan->program.st_ino))
		return true;
	reach_point(plan, plan->first, "start", path);
	return false;
}

static void resume(struct plan *plan, pid_t pid, int status)
{
	long number = WSTOPSIG(status);
	bool keeps_tracing = status >> 16 != PTRACE_EVENT_EXEC || on_exec(plan, pid);
	if (number == (SIGTRAP | 0x80))
		on_call(plan, pid);
	keeps_tracing &= plan->points_left != 0;
	bool is_ours = (number & 0x7f) == SIGTRAP || number == SIGSTOP;
	ptrace(keeps_tracing ? PTRACE_SYSCALL : PTRACE_DETACH, pid, NULL, is_ours ? 0L : number);
}

static pid_t start(char **argv)
{
	pid_t pid = fork();
	if (pid == 0) {
		if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0)
			execv(argv[0], argv);
		die(argv[0]);
	}
	long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEVFORK |
		       PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
	if (pid < 0 || waitpid(pid, NULL, 0) < 0 || ptrace(PTRACE_SETOPTIONS, pid, NULL, options) != 0 ||
	    ptrace(PTRACE_SYSCALL, pid, NULL, NULL) != 0)
		die("ptrace");
	return pid;
}

int main(int argc, char **argv)
{
	if (argc < 5) {
		fputs("usage: interrupt LOG N ACTION PROGRAM [ARGUMENT...]\n", stderr);
		return EXIT_BROKEN;
	}
	struct plan plan = { fopen(argv[1], "we"), strtol(argv[2], NULL, 10), argv[3] };
	if (!plan.log || stat(argv[4], &plan.program) != 0 || prctl(PR_SET_CHILD_SUBREAPER, 1L) != 0)
		die("interrupt");
	signal(SIGXFSZ, SIG_IGN); /* so that a limit on the size of files makes a write fail */
	plan.first = start(argv + 4);

	int result = EXIT_BROKEN, status;
	for (pid_t pid; (pid = waitpid(-1, &status, __WALL)) > 0;) {
		if (WIFSTOPPED(status))
			resume(&plan, pid, status);
		else if (pid == plan.first)
			result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	}
	return fclose(plan.log) == 0 ? result : EXIT_BROKEN;
}
