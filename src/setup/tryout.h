/* Trying a new config's commands, so that its first check holds nobody to what was red or slow already. */
#ifndef REIN_SETUP_TRYOUT_H
#define REIN_SETUP_TRYOUT_H

#include "check/check.h"

#define TRYOUT_DEFAULT_LIMIT 120 /* seconds for one command */
#define TRYOUT_LIMITS_IN_ALL 5 /* the whole tryout ends after this many times the limit */

enum tryout_outcome {
	TRYOUT_PASSED,
	TRYOUT_FAILED, /* it becomes advisory */
	TRYOUT_SLOW, /* it moves to the ci stage */
	TRYOUT_NOT_READY, /* a tool, a dependency or a test is missing, so the run says nothing about it */
	TRYOUT_NOT_TRIED,
};

struct attempt {
	const struct component *component;
	struct command *command;
	const char *label;
	enum tryout_outcome outcome;
	const char *reason; /* NULL if it passed */
	bool lacks_tests; /* which no setup command would mend */
	const char *log; /* NULL unless its output says more than `reason` */
	int64_t ms;
};

struct tryout {
	long limit; /* seconds */
	bool set_up; /* the setup commands have just succeeded, so no failure is put down to their lack */
	/* Called several times a second while a command runs, and when it has ended. Either may be NULL. */
	void (*running)(const struct tryout *tryout, const struct attempt *attempt);
	void (*ended)(const struct tryout *tryout, const struct attempt *attempt);
	void *context;

	const struct config *config;
	VEC(struct attempt) attempts;
	struct strings written; /* the files that the commands changed, and that git does not ignore */
};

/* Runs each command of the stop stage alone, so that its time is its own, and fills `attempts` and `written`.
 */
void tryout_run(struct arena *arena, const struct repo *repo, struct config *config, struct tryout *tryout);

/*
 * Once rein's files are written: runs the formatters and linters that passed again, and appends a finding
 * for each that now fails, since it is those files that it objects to.
 */
void tryout_recheck(struct arena *arena, const struct repo *repo, const struct config *config,
		    const struct tryout *tryout, struct findings *findings);

/* Changes the config's commands as their outcomes say. */
void tryout_adopt(const struct tryout *tryout);

#endif
