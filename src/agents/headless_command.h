/* The command of a headless run. Nothing here starts a process or writes a file. */
#ifndef REIN_AGENTS_HEADLESS_COMMAND_H
#define REIN_AGENTS_HEADLESS_COMMAND_H

#include "agents/agent.h"
#include "agents/headless.h"

/* As in `struct proc_spec`. It runs in the work tree's root, with the prompt on standard input. */
struct headless_command {
	const char *const *argv;
	const char *const *env;
};

/* NULL for a command under `agents:`. */
const struct agent *headless_agent(const struct headless_request *request);

/* `call` is as in `struct unattended`, and `prompt_file` holds the prompt. */
struct headless_command headless_command(struct arena *arena, const struct headless_request *request,
					 const char *call, const char *prompt_file);

/* Its two halves: how one of the four is started, and a line under `agents:` with its placeholders filled. */
struct strings headless_argv(struct arena *arena, const struct agent *agent, bool read_only);
const char *headless_fill_line(struct arena *arena, const char *line, const char *prompt_file,
			       const char *model);

#endif
