/* Trying a new config's commands, so that its first check holds nobody to what was red or slow already. */
#ifndef REIN_SETUP_TRIAL_H
#define REIN_SETUP_TRIAL_H

#include "check/check.h"

#define TRIAL_DEFAULT_LIMIT 120 /* seconds for one command */
#define TRIAL_LIMITS_IN_ALL 5 /* the whole trial ends after this many times the limit */

enum trial_outcome {
	TRIAL_PASSED,
	TRIAL_FAILED, /* it becomes advisory */
	TRIAL_SLOW, /* it moves to the ci stage */
	TRIAL_NOT_READY, /* a tool, a dependency or a test is missing, so the run says nothing about it */
	TRIAL_NOT_TRIED,
};

struct attempt {
	const struct component *component;
	struct command *command;
	const char *label;
	enum trial_outcome outcome;
	const char *reason; /* NULL if it passed */
	bool lacks_tests; /* which no setup command would mend */
	const char *log; /* may be NULL */
	int64_t ms;
};

struct trial {
	long limit; /* seconds */
	bool set_up; /* the setup commands have just succeeded, so no failure is put down to their lack */
	/* Called several times a second while a command runs, and when it has ended. Either may be NULL. */
	void (*running)(const struct attempt *attempt, void *context);
	void (*ended)(const struct attempt *attempt, void *context);
	void *context;

	VEC(struct attempt) attempts;
	struct strings written; /* the files that the commands changed, and that git does not ignore */
};

/* Runs each command of the stop stage alone, so that its time is its own, and fills `attempts` and `written`.
 */
void trial_run(struct arena *arena, const struct repo *repo, struct config *config, struct trial *trial);

/*
 * Once rein's files are written: runs the formatters and linters that passed again, and appends a finding
 * for each that now fails, since it is those files that it objects to.
 */
void trial_recheck(struct arena *arena, const struct repo *repo, const struct config *config,
		   const struct trial *trial, struct findings *findings);

/* Changes the config's commands as their outcomes say. */
void trial_adopt(const struct trial *trial);

#endif
