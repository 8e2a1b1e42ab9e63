/* A hook event in terms that are the same for every agent, and the reply to it. */
#ifndef REIN_AGENTS_EVENT_H
#define REIN_AGENTS_EVENT_H

#include "agents/agent.h"
#include "base/error.h"

enum event_kind {
	EVENT_OTHER,
	EVENT_SESSION_START,
	EVENT_PROMPT,
	EVENT_BEFORE_TOOL,
	EVENT_AFTER_TOOL,
	EVENT_STOP,
};

enum tool_kind {
	TOOL_OTHER,
	TOOL_READ,
	TOOL_EDIT,
	TOOL_SHELL,
};

struct tool_call {
	enum tool_kind kind;
	const char *name; /* the agent's own */
	struct str command; /* of a shell call; a NUL follows it */
	const char *dir; /* where it runs */
	struct strings
		paths; /* that an edit writes or deletes, or a read names; absolute, but not yet normal */
	struct strings replaced; /* those of them that an edit replaces whole or deletes */
	struct strings texts; /* the inputs of a tool that rein does not know */
	bool failed; /* afterwards */
	struct str output; /* of a shell call that failed */
};

struct event {
	const struct agent *agent;
	enum event_kind kind;
	const char *name; /* the agent's own */
	const char *session;
	const char *cwd; /* absolute */
	bool from_subagent;
	struct str prompt;
	struct tool_call tool;
	struct json_object *input; /* of the tool, as it came */
};

/* Any part may be NULL. */
struct reply {
	const char *refusal; /* stops the tool call or the stop, and goes to the model */
	const char *context; /* goes to the model; not for a stop, which it would prolong */
	const char *notice; /* goes to the person */
};

/*
 * `cwd` stands in where the event names no folder. On failure, even for a text that was cut short, `event`
 * still has its agent and a folder, and its kind and session if they can be made out.
 */
bool event_read(struct arena *arena, const struct agent *agent, struct str text, const char *cwd,
		struct event *event, struct error *err);

/* What makes a tool call the same call: its command, or else all of its input. */
const char *event_call_text(struct arena *arena, const struct event *event);

/* What to write on standard output, with exit status 0; "" for silence. */
const char *event_reply(struct arena *arena, const struct event *event, const struct reply *reply);

#endif
