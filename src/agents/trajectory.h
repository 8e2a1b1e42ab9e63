/* What an agent did in one session, in terms that are the same for every agent. It follows ATIF. */
#ifndef REIN_AGENTS_TRAJECTORY_H
#define REIN_AGENTS_TRAJECTORY_H

#include <stdint.h>

#include "agents/event.h"
#include "agents/headless.h"

#define TRAJECTORY_NO_STATUS (-1)

enum call_end {
	CALL_UNKNOWN, /* the transcript does not say, which is not a success */
	CALL_SUCCEEDED,
	CALL_FAILED,
	CALL_DENIED, /* by a hook, a permission rule or the person */
};

struct trajectory_call {
	const char *id;
	const char *name; /* the agent's own */
	enum tool_kind kind;
	struct str arguments; /* a JSON object; empty in an outline */
	struct str command; /* of a shell call; a NUL follows it */
	struct strings paths; /* that it edits or reads, as the agent gave them */
	const char *skill, *subagent; /* the one that it starts, or NULL */
	uint64_t input_digest, output_digest; /* equal for equal text, even where the text is not kept */
	enum call_end end;
	int status; /* of a shell call, or TRAJECTORY_NO_STATUS */
	struct str output; /* in an outline, only both ends, and only of a shell call or a failure */
	int64_t ended; /* as a step's time */
};

enum step_source {
	SOURCE_SYSTEM, /* a hook, a reminder or a summary */
	SOURCE_USER,
	SOURCE_AGENT,
};

/* One message. Its ID is its index plus one. */
struct trajectory_step {
	enum step_source source;
	int64_t time; /* in milliseconds since 1970; 0 if unknown */
	struct str message; /* in an outline, only its start */
	const char *model; /* may be NULL */
	VEC(struct trajectory_call) calls;
	struct usage usage;
	bool compacts; /* the context was summarised here */
	bool interrupts; /* the person broke the turn off */
	struct str reasoning; /* empty in an outline */
	uint64_t identity; /* the same in each file that holds this message */
};

/* What a reader had to pass over. */
struct trajectory_damage {
	int64_t broken_lines, unknown_records, invalid_text, oversized_lines;
};

/* Each text may be NULL, but for `agent`. None has had its secrets masked. */
struct trajectory {
	const char *agent, *version, *model; /* the model that it used most */
	const char *session;
	const char *parent; /* the session that started this subagent */
	const char *source; /* the file */
	const char *cwd, *branch;
	int64_t started, ended; /* as a step's time */
	VEC(struct trajectory_step) steps;
	struct usage usage; /* a repeated message counts once, at its largest */
	int64_t tool_calls;
	struct trajectory_damage damage; /* since the session before it in the file */
	bool is_secondary; /* from a stream or from ATIF: the agent's own transcript would say more */
};

enum trajectory_depth {
	TRAJECTORY_OUTLINE, /* what patterns and features need; far faster and smaller */
	TRAJECTORY_WHOLE,
};

struct trajectories {
	struct trajectory *items;
	size_t len, cap;
};

/*
 * Appends the sessions of a file: an agent's transcript, the stream of its headless run, or ATIF. It is
 * recognised by its content. False, with the code ENOTSUP, if it is none of these.
 */
bool trajectory_read(struct arena *arena, const char *path, enum trajectory_depth depth,
		     struct trajectories *list, struct error *err);

struct trajectory_visitor {
	enum trajectory_depth depth;
	struct arena *arena; /* where trajectories live; if NULL, each batch is freed after its visit */
	const char *session; /* may be NULL; if not, other sessions may be left out */
	/* May be NULL. It is not asked about a session that names no folder. */
	bool (*wants)(const char *cwd, void *context);
	/* A session and its subagents. `is_last` is true only if no other batch will come. */
	void (*visit)(struct trajectories *batch, bool is_last, void *context);
	void *context;
};

/* The same, a session at a time. Damage that no session carries is added to `rest`, which may be NULL. */
bool trajectory_visit(const char *path, const struct trajectory_visitor *visitor,
		      struct trajectory_damage *rest, struct error *err);

void trajectory_damage_add(struct trajectory_damage *sum, const struct trajectory_damage *more);
void usage_add(struct usage *sum, const struct usage *more);
void usage_raise(struct usage *usage, const struct usage *other); /* keeps the larger of each count */

/* As exports spell them. */
const char *call_end_name(enum call_end end);
const char *step_source_name(enum step_source source);

/* Of a whole trajectory, with secrets masked. Reading the result gives the same steps. */
struct json_object *trajectory_to_atif(struct arena *arena, const struct trajectory *trajectory);

/* As an OTLP export request, with the GenAI conventions. It holds no message, argument or output. */
struct json_object *trajectory_to_otlp(struct arena *arena, const struct trajectory *trajectory);

#endif
