/* The command table, in the order of `rein --help`. */
#include "cli/cli.h"

extern const struct cli_command command_detect;
extern const struct cli_command command_schema;

const struct cli_command *const cli_commands[] = {
	&command_detect,
	&command_schema,
	NULL,
};
