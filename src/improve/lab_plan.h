/*
 * What the coordinator and its workers tell each other, all through files in the folder of one round. The
 * same records are the store's. See docs/reference/trials.md.
 */
#ifndef REIN_IMPROVE_LAB_PLAN_H
#define REIN_IMPROVE_LAB_PLAN_H

#include <stdint.h>

#include "base/error.h"
#include "base/list.h"

#define LAB_VERSION 1

/* In a round's folder. */
#define ROUND_PLAN "plan.jsonl"
#define ROUND_LOCK "lock" /* held for as long as the coordinator lives */
#define ROUND_ENVIRONMENT "environment" /* for workers that do not inherit ours */
#define ROUND_HOME "home" /* the agent's settings */
#define ROUND_HARNESSES "harnesses"
#define ROUND_PROMPTS "prompts"
#define ROUND_TESTS "tests"
#define ROUND_LIVE "live" /* what each run under way has spent */
#define ROUND_DONE "done" /* a record for each attempt that has ended */
#define ROUND_DRAIN "drain" /* if it exists, nothing more begins */
#define ROUND_STOP "stop" /* and here, what runs is ended */

/* What all the jobs share. It holds the names of variables, never their values. */
struct lab_plan {
	int64_t version;
	const char *store, *project; /* the second is where the config's relative paths begin */
	const char *agent, *agent_version;
	const char *line; /* of a command under `agents:`; else NULL */
	const char *program; /* of one of the four; else NULL */
	const char *rein;
	const char *home, *path; /* HOME and PATH in the sandbox */
	struct strings mounts, hidden; /* what can be read there, and what within that cannot */
	struct strings endpoints;
	struct strings agent_variables, variables;
	bool isolated, overlay, on_slurm;
};

struct lab_job {
	const char *key;
	const char *task, *role, *model;
	const char *workspace, *harness, *prompt; /* hashes, which name a folder or a file */
	const char *tests; /* the same; if set, the job is to verify the result of `key` */
	const char *check;
	int64_t replicate, agent_seconds, verifier_seconds;
	bool promises_reward;
};

/* How an attempt ended. */
#define END_DONE "done"
#define END_FAILED "agent-failed"
#define END_RATE_LIMIT "rate-limit"
#define END_OUTAGE "outage"
#define END_CANNOT_RUN "cannot-run"
#define END_STOPPED "stopped"
#define END_LOST "worker-lost"

/* Of an attempt, and of a stored result. */
struct lab_record {
	int64_t version, index;
	const char *end, *why, *fix;
	const char *key, *task, *role, *workspace, *harness;
	const char *agent, *agent_version, *model, *session;
	const char *answer, *check; /* "passed", "failed" or NULL */
	const char *score; /* as a decimal; NULL if there is none */
	struct strings changed, deleted, links, hooks_fired;
	int64_t replicate, input, cached, output, ms, refused_connections;
	bool paid; /* the agent was started */
	bool counted; /* it reported its tokens */
	bool isolated, timed_out;
};

bool lab_plan_write(const char *path, const struct lab_plan *plan, const struct lab_job *const *jobs,
		    size_t count, struct error *err);
bool lab_plan_read(struct arena *arena, const char *path, long index, struct lab_plan *plan,
		   struct lab_job *job, struct error *err);

bool lab_record_write(const char *path, const struct lab_record *record, struct error *err);
bool lab_record_read(struct arena *arena, const char *path, struct lab_record *record);

/* Where the store keeps a result, and the reward that these hidden tests gave it, less ".json" or ".log". */
const char *lab_result_dir(struct arena *arena, const char *store, const char *key);
const char *lab_reward_stem(struct arena *arena, const char *store, const char *key, const char *tests);

#endif
