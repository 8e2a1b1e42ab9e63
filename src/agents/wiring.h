/* How an agent is made to call rein and to read the map. Paths are from `root`, the project's folder. */
#ifndef REIN_AGENTS_WIRING_H
#define REIN_AGENTS_WIRING_H

#include "agents/agent.h"
#include "base/json.h"

enum moment {
	MOMENT_SESSION_START,
	MOMENT_PROMPT,
	MOMENT_BEFORE_TOOL,
	MOMENT_AFTER_TOOL,
	MOMENT_TOOL_FAILED,
	MOMENT_STOP,
};

struct wired_event {
	const char *name; /* the agent's */
	enum moment moment;
};

struct wiring {
	const char *file; /* its settings, or its plugin */
	const char *plugin; /* the kit file that `file` is a copy of; NULL if `file` holds settings */
	const struct wired_event *events; /* in the order of their moments; ends with a NULL name */
	long ticks_per_second; /* the unit of its timeouts */
	long default_timeout; /* seconds */
	bool allows_comments, allows_bom;
	const char *const *signs; /* files by which a project shows that it uses the agent */
	const char *instructions; /* the file that it reads in place of AGENTS.md, or NULL */
	const char *fallback_instructions; /* the file that it reads until there is an AGENTS.md, or NULL */
	const char *first_use; /* what a person must do once before it runs hooks, or NULL */
};

const struct wiring *wiring_of(const struct agent *agent);

/* Whether the project has files of the agent's, or its program is on PATH. */
bool wiring_is_wanted(struct arena *arena, const char *root, const struct agent *agent);

/* The name of the file that must import the AGENTS.md beside it; NULL if the agent reads that one itself. */
const char *wiring_instructions(struct arena *arena, const char *root, const struct agent *agent);

/* The shell line of a hook. Where rein is not installed it succeeds, and says so at session start only. */
const char *wiring_line(struct arena *arena, const struct agent *agent, enum moment moment);

/* Seconds. A stop gets more than `stop_budget`, since an agent takes a hook that timed out for a pass. */
long wiring_timeout(enum moment moment, long stop_budget);

/* A settings file as the agent would read it, or NULL. */
json_object *wiring_read(struct arena *arena, const struct agent *agent, const char *path, struct error *err);

/* A hook that calls rein, whether `init` or a person wrote it. */
struct wired_hook {
	json_object *handler;
	const char *line;
	const char *matcher; /* NULL if it has none */
	long timeout; /* seconds */
	size_t group, index; /* its place among the event's hooks */
};

bool wiring_find(struct arena *arena, const struct agent *agent, json_object *settings, const char *event,
		 struct wired_hook *hook);

#endif
