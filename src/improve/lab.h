/* Running trials: one headless agent each, in a sandbox, on a copy. See docs/reference/trials.md. */
#ifndef REIN_IMPROVE_LAB_H
#define REIN_IMPROVE_LAB_H

#include "improve/harness.h"
#include "improve/task.h"
#include "records/ask.h"

#define LAB_MAX_JOBS 256

struct lab {
	struct arena *arena;
	const struct repo *repo; /* whose journal and halt apply; NULL outside a repository */
	const struct config *config;
	const char *store; /* the folder of the results */
	const char *agent;
	bool unsandboxed; /* the user has said to run without isolation */
	bool on_slurm;
	long jobs;
	int64_t max_runs, max_tokens, deadline; /* 0 means no limit; the deadline is on clock_ms */
	int64_t runs, reused, tokens; /* so far; a stored result costs nothing */
	struct progress progress;
	const char *root; /* where the config's relative paths begin; NULL means the repository's root */
	struct lab_setup *setup; /* lab_open's own */
};

/* An editor is a trial too: its workspace holds what it may read, and its diff is what it proposes. */
struct trial {
	const struct task *task;
	const struct harness *harness;
	const char *role; /* chooses the model: executor, editor or reflector */
	long replicate;
};

enum grade {
	GRADE_NONE, /* there was nothing to judge with, or it gave no result; never a score */
	GRADE_FAILED,
	GRADE_PASSED,
};

struct trial_result {
	const char *key; /* of the task, the harness, the agent, its version and model, and the replicate */
	bool valid; /* false after an outage, a rate limit or a broken log; such a result is not stored */
	const char *why; /* unless it is valid */
	bool isolated, reused;
	bool timed_out; /* the agent used all its time, which is a valid result */
	const char *answer;
	const char *trajectory; /* a file of ATIF; NULL if the agent's output gives none */
	const char *files; /* a folder with each file that it added or changed; it holds no symlink */
	struct strings changed, deleted, links; /* sorted paths in the workspace */
	const char *diff; /* a file with the same as a patch */
	struct strings hooks_fired; /* the harness's own, by name */
	int64_t refused_connections; /* -1 if unknown */
	enum grade check; /* the visible check, as rein ran it afterwards */
	const char *check_log; /* a file with what that printed; NULL if there is no check */
	struct usage usage;
	int64_t ms;
};

struct reward {
	bool known;
	double score; /* from the reward file, or else 1 or 0 from the exit status */
	const char *why; /* unless it is known */
	const char *log; /* a file with what the tests printed; NULL if they did not run */
};

/* Chooses the agent, and proves that isolation can be set up. The finding says what to do if not. */
bool lab_open(struct lab *lab, struct finding *obstacle);

/* What a run of this agent has cost of late. False if the store has none; `tokens` is 0 if unknown. */
bool lab_typical(const struct lab *lab, int64_t *ms, int64_t *tokens);

/* How many of these have no stored result, and so would be paid for. */
size_t lab_count_missing(struct lab *lab, const struct trial *trials, size_t count);

/*
 * Fills in a result for each trial, and tries an invalid one again. False, with the reason, if a halt, the
 * budget or an outage ended it first; what was finished is stored, so calling it again goes on. An agent
 * that crashes twice on a trial ends nothing: that result stays invalid.
 */
bool lab_run(struct lab *lab, const struct trial *trials, size_t count, struct trial_result *results,
	     struct finding *stall);

/* Whether such a reason is a spent budget of runs, tokens or time. */
bool lab_stall_is_budget(const struct finding *stall);

/* Runs each task's hidden tests on what its trial left, in a new sandbox. It calls no model. */
bool lab_verify(struct lab *lab, const struct trial *trials, const struct trial_result *results, size_t count,
		struct reward *rewards, struct finding *stall);

#endif
