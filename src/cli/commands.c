/* The command table, in the order of `rein --help`. */
#include "cli/cli.h"

extern const struct cli_command command_init;
extern const struct cli_command command_detect;
extern const struct cli_command command_doctor;
extern const struct cli_command command_update;
extern const struct cli_command command_migrate;
extern const struct cli_command command_uninstall;
extern const struct cli_command command_schema;
extern const struct cli_command command_check;
extern const struct cli_command command_run;
extern const struct cli_command command_trace;
extern const struct cli_command command_graph;
extern const struct cli_command command_baseline;
extern const struct cli_command command_hook;
extern const struct cli_command command_explain;
extern const struct cli_command command_approve;
extern const struct cli_command command_undo;
extern const struct cli_command command_halt;
extern const struct cli_command command_log;
extern const struct cli_command command_triage;
extern const struct cli_command command_change;
extern const struct cli_command command_worktree;
extern const struct cli_command command_next;
extern const struct cli_command command_submit;
extern const struct cli_command command_implement;
extern const struct cli_command command_review;
extern const struct cli_command command_confidence;
extern const struct cli_command command_ship;
extern const struct cli_command command_status;
extern const struct cli_command command_sessions;
extern const struct cli_command command_gc;
extern const struct cli_command command_stats;
extern const struct cli_command command_report;
extern const struct cli_command command_dossier;
extern const struct cli_command command_learn;
extern const struct cli_command command_eval;
extern const struct cli_command command_improve;
extern const struct cli_command command_prune;
extern const struct cli_command command_trial;

#define COMMANDS(...) ((const struct cli_command *const[]){ __VA_ARGS__, NULL })

const struct cli_group cli_groups[] = {
	{ "Set up", COMMANDS(&command_init, &command_detect, &command_doctor, &command_update,
			     &command_migrate, &command_uninstall, &command_schema) },
	{ "Check",
	  COMMANDS(&command_check, &command_run, &command_trace, &command_graph, &command_baseline) },
	{ "Guard", COMMANDS(&command_hook, &command_explain, &command_approve, &command_undo, &command_halt,
			    &command_log) },
	{ "Deliver", COMMANDS(&command_triage, &command_change, &command_worktree, &command_next,
			      &command_submit, &command_implement, &command_review, &command_confidence,
			      &command_ship, &command_status) },
	{ "Learn", COMMANDS(&command_sessions, &command_learn, &command_gc, &command_stats, &command_report,
			    &command_dossier) },
	{ "Improve", COMMANDS(&command_eval, &command_improve, &command_prune, &command_trial) },
	{ 0 },
};
