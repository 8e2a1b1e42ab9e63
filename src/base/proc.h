/*
 * The one way to start a process. Each runs in a session of its own, and its whole process group is
 * killed when it exits, passes its deadline or floods its output. In the last two cases so are the groups
 * of its descendants. A daemon that left the group, and has no parent in it, lives on.
 */
#ifndef REIN_BASE_PROC_H
#define REIN_BASE_PROC_H

#include <stdint.h>
#include <sys/types.h>

#include "base/str.h"

struct proc_spec {
	const char *const *argv; /* argv[0] is looked up in PATH */
	const char *dir; /* NULL: ours */
	const char *const *env; /* changes to our environment: "NAME=VALUE" sets, "NAME" unsets */
	struct str input; /* standard input, which is then closed */
	int64_t timeout_ms;
	size_t max_output; /* for each of the two streams */
	bool merge_output; /* standard error goes to `out` too, in the order written */
	bool dies_with_us; /* ended even if we are killed; costs one fork for all such processes */
	bool bare_env; /* `env` is the whole of its environment */
};

enum proc_end {
	PROC_EXITED, /* `status` is the exit status */
	PROC_SIGNALLED, /* `status` is the signal */
	PROC_TIMED_OUT,
	PROC_FLOODED,
	PROC_NOT_STARTED, /* `status` is errno */
};

struct proc_result {
	enum proc_end end;
	int status;
	struct str out, err; /* live in the arena; a NUL follows each */
	int64_t ms;
};

struct proc;

struct proc_result proc_run(struct arena *arena, const struct proc_spec *spec);

static inline bool proc_ok(const struct proc_result *result)
{
	return result->end == PROC_EXITED && result->status == 0;
}

/* For several at once: start each, then call proc_poll until proc_result gives each one's result. */
struct proc *proc_start(struct arena *arena, const struct proc_spec *spec);

/* Returns when one of `procs` has ended, or after `wait_ms`. Entries may be NULL. */
void proc_poll(struct proc *const *procs, size_t count, int64_t wait_ms);

/* NULL while it runs. */
const struct proc_result *proc_result(const struct proc *proc);

/* What it has written so far. Valid until the next proc_poll. */
struct str proc_output(const struct proc *proc);

/* Brings its deadline forward to now. */
void proc_stop(struct proc *proc);

/* Runs a command on our own terminal and streams, without limits. Returns its status as a shell would. */
int proc_run_attached(struct arena *arena, const struct proc_spec *spec);

#endif
