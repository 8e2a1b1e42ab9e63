/* The agents' entrance: one event in, one reply out. See docs/agents.md. */
#ifndef REIN_HOOK_HOOK_H
#define REIN_HOOK_HOOK_H

#include "agents/agent.h"

struct hook_answer {
	const char *out; /* for standard output; "" is silence */
	const char *complaint; /* for standard error, or NULL */
	int exit_status;
};

/* Reads the event from `fd`. `cwd` is our own folder, for an event that names none. */
struct hook_answer hook_answer(struct arena *arena, const struct agent *agent, int fd, const char *cwd);

#endif
