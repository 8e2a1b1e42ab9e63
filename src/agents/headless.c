#include "agents/headless.h"

#include <inttypes.h>
#include <unistd.h>

#include "agents/headless_command.h"
#include "agents/headless_stream.h"
#include "agents/unattended.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "core/secret.h"

#define FOLDER "calls"
#define MAX_OUTPUT (64 * MB)
#define MAX_LOGGED (4 * MB)
#define MAX_FILES 600
#define MAX_BYTES (128 * MB)
#define TICK_MS 100

struct headless {
	struct arena *arena;
	struct headless_request request;
	const char *call;
	struct proc *proc; /* NULL once there is a result */
	struct headless_stream stream;
	struct headless_result result; /* while it runs: why it is being stopped, if it is */
};

static void give_reason(struct headless *run, enum headless_end end, const char *why, const char *fix)
{
	run->result.end = end;
	run->result.why = why;
	run->result.fix = fix;
}

struct headless *headless_start(struct arena *arena, const struct headless_request *request)
{
	static unsigned calls;
	struct headless *run = arena_new(arena, struct headless);
	*run = (struct headless){ arena, *request, .stream = { arena, headless_agent(request) },
				  .result.answer = "" };
	const char *folder = repo_state_path(arena, request->repo, FOLDER);
	run->call =
		str_format(arena, "%s/%" PRId64 "-%ld-%u", folder, clock_wall_ms(), (long)getpid(), ++calls);
	const char *prompt_file = str_format(arena, "%s.prompt", run->call);
	struct finding obstacle;
	struct error err;
	dir_trim(folder, MAX_FILES, MAX_BYTES);
	if (!file_store(prompt_file, str_of(request->prompt), &err)) {
		give_reason(run, HEADLESS_CANNOT_RUN, str_dup(arena, str_of(err.message)),
			    "Run this outside the sandbox, where rein can write its state.");
	} else if (!headless_can_run(arena, request, &obstacle)) {
		unlink(prompt_file);
		give_reason(run, HEADLESS_CANNOT_RUN, obstacle.message, obstacle.fix);
	} else {
		struct headless_command command = headless_command(arena, request, run->call, prompt_file);
		run->proc =
			proc_start(arena, &(struct proc_spec){ command.argv, request->repo->root, command.env,
							       str_of(request->prompt), request->timeout_ms,
							       MAX_OUTPUT, .dies_with_us = true });
	}
	return run;
}

static void stop(struct headless *run, enum headless_end end, const char *why, const char *fix)
{
	if (!run->proc || run->result.why)
		return;
	give_reason(run, end, why, fix);
	proc_stop(run->proc);
}

static void watch(struct headless *run)
{
	const struct agent *agent = run->stream.agent;
	/* The hook of the session's start comes before any tool call. */
	if (run->stream.tool_calls && !unattended_has_receipt(run->arena, run->call))
		stop(run, HEADLESS_UNGUARDED,
		     str_format(run->arena, "%s used a tool, and none of rein's hooks had fired",
				agent->title),
		     "Look at what it changed with 'git status', and find the cause with 'rein doctor'.");
	if (run->request.max_tokens && headless_tokens(run) >= run->request.max_tokens)
		stop(run, HEADLESS_OUT_OF_TOKENS,
		     str_format(run->arena, "the budget of %" PRId64 " tokens is spent",
				run->request.max_tokens),
		     "Run it again, or raise workflow.tokens.");
}

static const char *write_log(const struct headless *run, const struct proc_result *process)
{
	struct arena scratch = { 0 };
	struct buf log = { .arena = &scratch };
	buf_add(&log, text_tail(process->out, SIZE_MAX, MAX_LOGGED));
	buf_add(&log, text_tail(process->err, SIZE_MAX, MAX_LOGGED));
	const char *path = str_format(run->arena, "%s.log", run->call);
	bool written = file_store(path, secret_mask(&scratch, buf_str(&log)), NULL);
	arena_free(&scratch);
	return written ? path : NULL;
}

static void conclude(struct headless *run, const struct proc_result *process)
{
	struct headless_result stopped = run->result;
	run->proc = NULL;
	run->result = headless_stream_end(&run->stream, run->request.agent, process);
	run->result.log = write_log(run, process);
	/* An answer that was complete when a limit struck has been paid for. */
	if (stopped.end == HEADLESS_UNGUARDED || (stopped.why && run->result.end != HEADLESS_FINISHED))
		give_reason(run, stopped.end, stopped.why, stopped.fix);
}

/* True if it has a result. */
static bool advance(struct headless *run)
{
	if (!run->proc)
		return true;
	const struct proc_result *process = proc_result(run->proc);
	headless_stream_read(&run->stream, proc_output(run->proc), process != NULL);
	watch(run);
	if (process)
		conclude(run, process);
	return process != NULL;
}

void headless_poll(struct headless *const *runs, size_t count, int64_t wait_ms)
{
	struct arena scratch = { 0 };
	struct proc **procs = arena_alloc(&scratch, count, sizeof(struct proc *));
	for (int64_t until = clock_ms() + wait_ms;;) {
		bool any_done = false;
		for (size_t i = 0; i < count; i++) {
			any_done |= runs[i] && advance(runs[i]);
			procs[i] = runs[i] ? runs[i]->proc : NULL;
		}
		int64_t left = until - clock_ms();
		if (any_done || left < 0)
			break;
		proc_poll(procs, count, left < TICK_MS ? left + 1 : TICK_MS);
	}
	arena_free(&scratch);
}

const struct headless_result *headless_result(const struct headless *run)
{
	return run->proc ? NULL : &run->result;
}

const char *headless_activity(const struct headless *run)
{
	return run->stream.activity ? run->stream.activity : "";
}

int64_t headless_tokens(const struct headless *run)
{
	return run->stream.usage.input + run->stream.usage.output;
}

void headless_stop(struct headless *run)
{
	stop(run, HEADLESS_STOPPED, "it was stopped", "Run it again.");
}
