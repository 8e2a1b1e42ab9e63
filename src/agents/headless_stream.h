/* What a headless run has printed, in terms that are the same for every agent. It starts no process. */
#ifndef REIN_AGENTS_HEADLESS_STREAM_H
#define REIN_AGENTS_HEADLESS_STREAM_H

#include "agents/agent.h"
#include "agents/headless.h"
#include "base/buf.h"
#include "base/table.h"

/* Start with `struct headless_stream stream = { arena, agent }`. */
struct headless_stream {
	struct arena *arena;
	const struct agent *agent; /* NULL for a command under `agents:`, whose output is its answer */
	size_t offset; /* of the first line not yet read */
	int64_t events, tool_calls;
	const char *session, *model, *activity;
	struct buf answer;
	struct usage usage;
	struct table counted; /* the IDs of messages and items, which may come more than once */
	bool finished; /* the model ended its turn, and nothing went wrong since */
	const char *trouble; /* the last error, unless the model has answered since */
	long status; /* the HTTP status behind that; 0 if unknown */
};

/* `output` is all that it has printed so far. A last line without its newline waits, unless `complete`. */
void headless_stream_read(struct headless_stream *stream, struct str output, bool complete);

/* One event, for a caller that has split them itself. */
void headless_stream_add(struct headless_stream *stream, struct str line);

/* Reads the rest, and tells how the run ended. `name` is the agent's. */
struct headless_result headless_stream_end(struct headless_stream *stream, const char *name,
					   const struct proc_result *process);

#endif
