#include "cli/help.h"

#include <ctype.h>
#include <stdio.h>

const char *const help_exit_meanings[] = {
	"APPROVE: go on",
	"REVISE: something is wrong, and the message says how to mend it",
	"a wrong call or config, or a file that cannot be read or written",
	"ABSTAIN: there is nothing to judge with, as when a tool is missing or no test ran",
	"BLOCKED: only a person can let this through",
	"STALL: no progress, or out of tries, time or budget; a person takes over",
	NULL,
};

const char *help_synopsis(struct arena *arena, const struct cli_command *command)
{
	return str_format(arena, "rein %s%s%s%s", command->name, command->options ? " [OPTION...]" : "",
			  command->operands ? " " : "", command->operands ? command->operands : "");
}

const char *help_option_synopsis(struct arena *arena, const struct option *option)
{
	return option->value ? str_format(arena, "--%s %s", option->name, option->value)
			     : str_format(arena, "--%s", option->name);
}

const char *help_purpose(struct arena *arena, const struct cli_command *command)
{
	return str_format(arena, "%c%s.", toupper(command->summary[0]), command->summary + 1);
}

void help_print(struct arena *arena, const struct cli_command *command)
{
	printf("usage: %s\n\n%s\n\n%s\n", help_synopsis(arena, command), help_purpose(arena, command),
	       command->details);
	if (command->options)
		puts("\nOptions:");
	cli_each_option(option, command)
		printf("  %-20s %s\n", help_option_synopsis(arena, option), option->help);
	printf("\nExample:\n  %s\n", command->example);
}

void help_print_overview(void)
{
	puts("usage: rein [-C DIR] COMMAND [OPTION...]\n\n"
	     "rein is the harness around a coding agent: it guides the agent, checks its work and records why.");
	for (const struct cli_group *group = cli_groups; group->title; group++) {
		printf("\n%s:\n", group->title);
		cli_each_command(command, group)
			printf("  %-11s %s\n", (*command)->name, (*command)->summary);
	}
	puts("\nExit status: 0 APPROVE, 1 REVISE, 2 a wrong call or config, 3 ABSTAIN, 4 BLOCKED, 5 STALL.\n"
	     "Start with 'rein init'. 'rein COMMAND --help' explains one command.\n"
	     "-C runs it as if started in DIR; 'rein --version' prints the version.");
}
