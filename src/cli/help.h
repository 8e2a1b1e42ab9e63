/* Help, made from the command table. The manual page and docs/commands.md use the same words. */
#ifndef REIN_CLI_HELP_H
#define REIN_CLI_HELP_H

#include "cli/cli.h"

/* By exit status; ends with NULL. */
extern const char *const help_exit_meanings[];

/* "rein log [OPTION...] [show ID | verify]" */
const char *help_synopsis(struct arena *arena, const struct cli_command *command);

/* "--limit N" */
const char *help_option_synopsis(struct arena *arena, const struct option *option);

/* The summary as a sentence. */
const char *help_purpose(struct arena *arena, const struct cli_command *command);

void help_print(struct arena *arena, const struct cli_command *command);
void help_print_overview(void);

#endif
