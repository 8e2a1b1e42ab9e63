/* The hooks of a harness, hooks/NAME.json, and running them. See docs/reference/trials.md. */
#ifndef REIN_IMPROVE_HARNESS_HOOK_H
#define REIN_IMPROVE_HARNESS_HOOK_H

#include "agents/event.h"

/* Variables in a trial: its workspace, its harness, the file of the hooks that have fired, and rein. */
#define HARNESS_WORKSPACE "REIN_WORKSPACE"
#define HARNESS_FOLDER "REIN_HARNESS"
#define HARNESS_HOOK_LOG "REIN_HOOK_LOG"
#define HARNESS_HOOK_RUNNER "REIN_PROGRAM"

/* A file such as {"event": "stop", "command": "scripts/verify"}, which may add "tool" and "timeout". */
struct harness_hook {
	enum event_kind event; /* session-start, prompt, before-tool, after-tool or stop */
	const char *command; /* a shell line */
	enum tool_kind tool; /* shell, edit or read; TOOL_OTHER for any */
	long seconds;
};

/* The error says what is wrong, without the file's name. */
bool harness_hook_read(struct arena *arena, struct str text, struct harness_hook *hook, struct error *err);

struct hooks_run {
	struct strings fired; /* the names of their files */
	struct reply reply;
};

/* Runs, in `root`, those hooks of the harness in the folder `harness` that the event calls for. */
struct hooks_run harness_hooks_run(struct arena *arena, const char *harness, const char *root,
				   const struct event *event);

/* Inside a trial: does that for an agent's event, and gives the reply to print. */
bool harness_hook_answer(struct arena *arena, const struct agent *agent, struct str input, const char **reply,
			 struct error *err);

/* The sorted names in a log of fired hooks, as far as the harness in `folder` has them. */
struct strings harness_hooks_fired(struct arena *arena, struct str log, const char *folder);

#endif
