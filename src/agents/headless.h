/* One unattended run of an agent: one of the four, or a command under `agents:`. See
 * docs/reference/headless.md. */
#ifndef REIN_AGENTS_HEADLESS_H
#define REIN_AGENTS_HEADLESS_H

#include <stdint.h>

#include "base/proc.h"
#include "core/config.h"

struct usage {
	int64_t input; /* fresh tokens, and those written to the cache */
	int64_t cached, output;
	bool known;
};

struct headless_request {
	const struct repo *repo; /* it runs in this work tree's root */
	const struct config *config;
	const char *agent;
	const char *role; /* chooses the model */
	const char *prompt;
	bool read_only;
	int64_t timeout_ms;
	int64_t max_tokens; /* of input and output; 0 means no limit */
};

/* Read from what the agent printed. Only for a command under `agents:` does the exit status count. */
enum headless_end {
	HEADLESS_FINISHED,
	HEADLESS_FAILED, /* it crashed, or its output broke off */
	HEADLESS_RATE_LIMITED,
	HEADLESS_OUTAGE, /* the model could not be reached, or refused the key */
	HEADLESS_OUT_OF_TIME,
	HEADLESS_OUT_OF_TOKENS,
	HEADLESS_CANNOT_RUN, /* it is not installed, or rein's hooks are not on in it */
	HEADLESS_UNGUARDED, /* it called a tool, and no hook of rein's had fired */
	HEADLESS_STOPPED, /* by headless_stop */
};

struct headless_result {
	enum headless_end end;
	const char *why, *fix; /* unless it finished */
	const char *answer; /* its last message, as valid UTF-8; never NULL */
	const char *session, *model; /* NULL if it did not say */
	struct usage usage;
	int64_t tool_calls, ms;
	struct str stream; /* all that it printed */
	const char *log; /* the file that holds that; NULL if it never started */
};

/* Whether the agent is installed and rein's hooks are on in it. headless_start asks this itself. */
bool headless_can_run(struct arena *arena, const struct headless_request *request, struct finding *obstacle);

struct headless;

/*
 * Several may run at once: start each, and call headless_poll until headless_result gives each one's. It
 * returns when one of `runs` has a result, or after `wait_ms`. Entries may be NULL.
 */
struct headless *headless_start(struct arena *arena, const struct headless_request *request);
void headless_poll(struct headless *const *runs, size_t count, int64_t wait_ms);
const struct headless_result *headless_result(const struct headless *run);

/* What it is doing now, in a few words; "" if that is unknown. */
const char *headless_activity(const struct headless *run);

/* The input and output tokens that it has reported so far. */
int64_t headless_tokens(const struct headless *run);

/* Its result comes with a later headless_poll. */
void headless_stop(struct headless *run);

/*
 * The agent to use: `named`, else the config's `workflow.agent`, else the one that started us, else the
 * first that is wired and installed, else the only one under `agents:`. The error says how to get one.
 */
const char *headless_choose(struct arena *arena, const struct repo *repo, const struct config *config,
			    const char *named, struct error *err);

#endif
