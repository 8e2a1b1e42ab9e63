/* Help, made from the command table. */
#include <stdio.h>

#include "cli/cli.h"

void cli_print_help(const struct cli_command *command)
{
	printf("usage: rein %s%s%s%s\n\n%s\n", command->name, command->options ? " [OPTION...]" : "",
	       command->operands ? " " : "", command->operands ? command->operands : "", command->details);
	if (command->options)
		puts("\nOptions:");
	for (const struct option *option = command->options; option && option->name; option++) {
		int width = printf("  --%s %s", option->name, option->value ? option->value : "");
		printf("%*s %s\n", width < 22 ? 22 - width : 0, "", option->help);
	}
	printf("\nExample:\n  %s\n", command->example);
}

void cli_print_overview(void)
{
	puts("usage: rein [-C DIR] COMMAND [OPTION...]\n\n"
	     "rein is the harness around a coding agent: it guides the agent, checks its work and records why.\n\n"
	     "Commands:");
	for (const struct cli_command *const *command = cli_commands; *command; command++)
		printf("  %-10s %s\n", (*command)->name, (*command)->summary);
	puts("\nExit status: 0 APPROVE, 1 REVISE, 2 a wrong call or config, 3 ABSTAIN, 4 BLOCKED, 5 STALL.\n"
	     "Start with 'rein init'. 'rein COMMAND --help' explains one command.");
}
