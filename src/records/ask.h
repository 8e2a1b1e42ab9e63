/* Putting work to a model, within a budget. Each call is journalled, and none is paid for twice. */
#ifndef REIN_RECORDS_ASK_H
#define REIN_RECORDS_ASK_H

#include "agents/headless.h"
#include "base/buf.h"
#include "base/json.h"
#include "core/verdict.h"
#include "records/progress.h"

struct asker {
	struct arena *arena;
	const struct repo *repo;
	const struct config *config;
	const char *agent; /* as the user named it; NULL leaves it to headless_choose */
	const char *subject; /* for the journal */
	int64_t deadline; /* on clock_ms; 0 means none but each call's own limit */
	int64_t max_tokens; /* for `tokens`; 0 means no limit */
	int64_t tokens, calls; /* spent so far; a kept answer counts as when it was given */
	struct progress progress;
};

/* Sets the deadline and the most tokens from the config, as for a command that begins now. */
void ask_start_budget(struct asker *asker);

struct question {
	const char *role;
	const char *prompt;
	bool read_only; /* if the tree changes all the same, the answer is a STALL */

	/* If set, the answer is kept in rein's state as soon as it comes, and asking again is free. */
	const char *key;

	/*
	 * If set, the answer must be or hold one JSON value that this accepts. If it is prose, cut off, over
	 * 256 KB or refused, the question is put once more, with the reason. Called once for each answer.
	 */
	bool (*accepts)(json_object *value, void *context, struct error *why);
	void *context;
};

struct answer {
	/*
	 * APPROVE: there is an answer. ABSTAIN: it was unreadable twice, or there is no agent to ask.
	 * REVISE: the agent failed, and may do better next time. STALL: a limit, an outage or a halt.
	 */
	enum verdict verdict;
	const char *rule, *why, *fix; /* unless APPROVE */
	const char *text; /* never NULL */
	json_object *json; /* if the question wanted it */
	const char *agent;
};

struct answer ask(struct asker *asker, const struct question *question);

/* The same for several, side by side. Returns as many answers. All are read-only, or none. */
struct answer *ask_all(struct asker *asker, const struct question *questions, size_t count);

/* The instructions of kit/agents/ROLE.md, without their front matter. */
const char *ask_instructions(struct arena *arena, const char *role);

/* Adds a titled section to a prompt. The text is cut at `max`, and fenced so that it cannot end it. */
void ask_add_section(struct buf *prompt, const char *title, struct str text, size_t max);

#endif
