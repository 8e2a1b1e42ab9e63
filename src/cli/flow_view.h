/* What the commands of the workflow share. */
#ifndef REIN_CLI_FLOW_VIEW_H
#define REIN_CLI_FLOW_VIEW_H

#include "cli/cli.h"
#include "flow/flow.h"

#define OPTION_AGENT \
	{ \
		"agent", "NAME", "claude, codex, gemini, opencode or one of the config's agents", \
			CHOICE_AGENTS \
	}

/* On standard error: lines that stay, and on a terminal what is going on. */
struct progress view_progress(void);

/*
 * Opens the change that the first operand names, or else the one whose worktree this is, or else the only
 * open one, with the call's --agent and progress. Returns 0, or an exit status after printing what is wrong.
 */
int view_open(struct call *call, enum flow_access access, struct flow *flow);

/* The same, but it prints only that the call is wrong, and is then false. */
bool view_try_open(struct call *call, enum flow_access access, struct flow *flow, const char **change,
		   struct outcome *outcome);

/* A JSON report with the outcome as its verdict, its "message" and, unless it went well, its finding. */
json_object *view_json(struct arena *arena, const char *change, const struct outcome *outcome);

/* Prints the outcome, as JSON if the call asked for that, and returns the exit status. */
int view_outcome(const struct call *call, const char *change, const struct outcome *outcome);

#endif
