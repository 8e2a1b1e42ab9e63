/* What the commands that spend trials share. */
#ifndef REIN_CLI_LAB_VIEW_H
#define REIN_CLI_LAB_VIEW_H

#include "cli/flow_view.h"
#include "improve/lab.h"

/* clang-format off */
#define OPTIONS_LAB \
	OPTION_AGENT, \
	{ "jobs", "N", "how many trials run at once; 4 by default" }, \
	{ "on", "WHERE", "local or slurm", "local slurm" }, \
	{ "max-runs", "N", "stop after this many runs of the agent" }, \
	{ "max-tokens", "N", "stop after this many tokens" }, \
	{ "minutes", "N", "stop after this long" }, \
	{ "no-sandbox", NULL, "run the agent without isolation, and mark the results" }, \
	OPTION_YES
/* clang-format on */

/* Reads a count from 1 to `max`, if the option is given. False after printing what is wrong. */
bool lab_view_count(const struct call *call, const char *name, long max, long *value);

/*
 * The next three return 0 to go on, or else an exit status after printing why not, as JSON if the call
 * asked for that.
 */

/* Fills in `lab` from the options and the current folder, which need not be in a repository. */
int lab_view_read(const struct call *call, struct lab *lab);

/* Then opens it. In between, a command may change its config, agent and store. */
int lab_view_open(const struct call *call, struct lab *lab);

/* Prints on standard error what from `least` to `most` runs will cost, and on a terminal asks to go on. */
int lab_view_estimate(const struct call *call, const struct lab *lab, size_t least, size_t most);

/* "12 runs, 3 reused, 48200 tokens", and a warning if they were not isolated. */
const char *lab_view_spent(const struct lab *lab);

/* Sets "agent", "isolated" and "spent": {runs, reused, tokens}; the last is null if no run reported any. */
void lab_view_to_json(json_object *report, const struct lab *lab);

/* Prints why lab_run or lab_verify ended early, and what was spent. Returns the exit status of a STALL. */
int lab_view_stall(const struct call *call, const struct lab *lab, const struct finding *stall);

#endif
