/* Showing a plan, asking about it and reporting on it: what the commands of setup have in common. */
#ifndef REIN_CLI_PLAN_VIEW_H
#define REIN_CLI_PLAN_VIEW_H

#include "cli/cli.h"
#include "setup/plan.h"

#define OPTION_DRY_RUN \
	{ \
		"dry-run", NULL, "show the plan, and change nothing" \
	}

/* Text for people. It goes to standard error if standard output is for JSON. */
void plan_say(const struct call *call, const char *format, ...) PRINTF(2, 3);

void plan_show_steps(const struct call *call, const struct plan *plan);

/* The notes, and the files that are left alone. */
void plan_show_remarks(const struct call *call, const struct plan *plan);

/* Whether there is a person whom the call has not told us to leave in peace. */
bool plan_may_ask(const struct call *call);

/* True to go ahead. Otherwise `*status` is the command's exit status. */
bool plan_confirm(const struct call *call, const struct plan *plan, int *status);

/* The JSON report of a plan. */
json_object *plan_report(const struct plan *plan, bool applied);

/* Prints `report` if the call asked for JSON, and returns the exit status. */
int plan_finish(const struct call *call, const struct plan *plan, json_object *report);

/* Ways to end a command: its plan has no step, there is nobody to ask, or a step has failed. */
int plan_finish_idle(const struct call *call, const struct plan *plan, const char *message);
int plan_refuse_unasked(void);
int plan_fail(const struct call *call, const struct error *err);

/* Fills an empty plan. False after printing what is wrong. */
typedef bool plan_maker(const struct call *call, struct plan *plan);

/* A whole command: plans, shows, asks, applies and reports. `idle` is what to say if there is no step. */
int plan_conduct(const struct call *call, const struct repo *repo, plan_maker *make, const char *idle);

#endif
