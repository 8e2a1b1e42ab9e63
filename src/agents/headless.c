#include "agents/headless.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "agents/agent.h"
#include "agents/headless_command.h"
#include "agents/unattended.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/secret.h"

#define FOLDER "calls"
#define MAX_OUTPUT (64 * MB)
#define MAX_FILES 600
#define MAX_BYTES (128 * MB)

struct headless {
	struct arena *arena;
	struct headless_request request;
	const char *call;
	struct proc *proc; /* NULL once there is a result */
	bool stopped;
	struct headless_result result;
};

static void end(struct headless *run, enum headless_end how, const char *why, const char *fix)
{
	run->result.end = how;
	run->result.why = why;
	run->result.fix = fix;
}

struct headless *headless_start(struct arena *arena, const struct headless_request *request)
{
	static unsigned calls;
	struct headless *run = arena_new(arena, struct headless);
	*run = (struct headless){ arena, *request, .result.answer = "" };
	const char *folder = repo_state_path(arena, request->repo, FOLDER);
	run->call =
		str_format(arena, "%s/%" PRId64 "-%ld-%u", folder, clock_wall_ms(), (long)getpid(), ++calls);
	const char *prompt_file = str_format(arena, "%s.prompt", run->call);
	struct error err;
	dir_trim(folder, MAX_FILES, MAX_BYTES);
	if (agent_find(request->agent)) {
		end(run, HEADLESS_CANNOT_RUN, "this build starts only commands under 'agents'", "Name one.");
		return run;
	}
	if (!file_store(prompt_file, str_of(request->prompt), &err)) {
		end(run, HEADLESS_CANNOT_RUN, str_dup(arena, str_of(err.message)),
		    "Run this outside the sandbox, where rein can write its state.");
		return run;
	}
	struct headless_command command = headless_command(arena, request, run->call, prompt_file);
	run->proc = proc_start(arena, &(struct proc_spec){ command.argv, request->repo->root, command.env,
							   str_of(request->prompt), request->timeout_ms,
							   MAX_OUTPUT, .dies_with_us = true });
	return run;
}

static void conclude(struct headless *run, const struct proc_result *ended)
{
	struct arena *arena = run->arena;
	const char *name = run->request.agent;
	run->proc = NULL;
	run->result.ms = ended->ms;
	run->result.stream = ended->out;
	run->result.answer = str_dup(arena, str_trim(text_plain(arena, str_without_bom(ended->out))));
	const char *said = text_line(
		arena,
		secret_mask(arena, text_tail(str_trim(ended->err).len ? ended->err : ended->out, 3, KB)),
		400);
	const char *why = str_format(arena, "%s ended with status %d: %s", name, ended->status, said);
	if (run->stopped)
		end(run, HEADLESS_STOPPED, "it was stopped", "Run it again.");
	else if (ended->end == PROC_TIMED_OUT)
		end(run, HEADLESS_OUT_OF_TIME,
		    str_format(arena, "%s ran out of time after %s", name, clock_duration(arena, ended->ms)),
		    "Run it again, or raise workflow.call_minutes or workflow.minutes.");
	else if (proc_ok(ended))
		return;
	else if (ended->end == PROC_EXITED && (ended->status == 126 || ended->status == 127))
		end(run, HEADLESS_CANNOT_RUN, why, "Install it, or mend its line under 'agents'.");
	else if (regex_test(regex_builtin(arena, "(?i)\\b429\\b|rate.?limit"), str_of(said)))
		end(run, HEADLESS_RATE_LIMITED, why, "Run it again when the limit has reset.");
	else if (regex_test(regex_builtin(arena, "(?i)\\b5(0[0234]|29)\\b|overloaded"), str_of(said)))
		end(run, HEADLESS_OUTAGE, why, "Run it again when the model answers.");
	else
		end(run, HEADLESS_FAILED, why, "Run it again.");
}

void headless_poll(struct headless *const *runs, size_t count, int64_t wait_ms)
{
	struct arena scratch = { 0 };
	struct proc **procs = arena_alloc(&scratch, count, sizeof(struct proc *));
	for (size_t i = 0; i < count; i++) {
		procs[i] = runs[i] ? runs[i]->proc : NULL;
		wait_ms = runs[i] && !procs[i] ? 0 : wait_ms;
	}
	proc_poll(procs, count, wait_ms);
	for (size_t i = 0; i < count; i++)
		if (procs[i] && proc_result(procs[i]))
			conclude(runs[i], proc_result(procs[i]));
	arena_free(&scratch);
}

const struct headless_result *headless_result(const struct headless *run)
{
	return run->proc ? NULL : &run->result;
}

const char *headless_activity(const struct headless *run)
{
	(void)run;
	return "";
}

int64_t headless_tokens(const struct headless *run)
{
	return run->result.usage.input + run->result.usage.output;
}

void headless_stop(struct headless *run)
{
	run->stopped = true;
	if (run->proc)
		proc_stop(run->proc);
}
