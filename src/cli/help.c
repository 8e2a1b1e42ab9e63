/* Help, made from the command table. */
#include <ctype.h>
#include <stdio.h>

#include "cli/cli.h"

const char *cli_synopsis(struct arena *arena, const struct cli_command *command)
{
	return str_format(arena, "rein %s%s%s%s", command->name, command->options ? " [OPTION...]" : "",
			  command->operands ? " " : "", command->operands ? command->operands : "");
}

void cli_print_help(struct arena *arena, const struct cli_command *command)
{
	printf("usage: %s\n\n%c%s.\n\n%s\n", cli_synopsis(arena, command), toupper(command->summary[0]),
	       command->summary + 1, command->details);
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
	     "rein is the harness around a coding agent: it guides the agent, checks its work and records why.");
	for (const struct cli_group *group = cli_groups; group->title; group++) {
		printf("\n%s:\n", group->title);
		cli_each_command(command, group)
			printf("  %-11s %s\n", (*command)->name, (*command)->summary);
	}
	puts("\nExit status: 0 APPROVE, 1 REVISE, 2 a wrong call or config, 3 ABSTAIN, 4 BLOCKED, 5 STALL.\n"
	     "Start with 'rein init'. 'rein COMMAND --help' explains one command.");
}
