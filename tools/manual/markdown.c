/* docs/commands.md */
#include <stdio.h>

#include "manual.h"

static const char opening[] =
	"<!-- Made from the command table in src/cli by `cmake --build build --target docs`. -->\n"
	"# Commands\n\n"
	"`rein [-C DIR] COMMAND`. Every command works from any subfolder and in a linked worktree.\n"
	"`rein COMMAND --help` and `man rein` say the same as this page.\n\n"
	"A report in JSON has a `verdict`, and `findings` of the form `{rule, file, line, message, fix}`.\n"
	"A command that asks before it acts takes `--yes`; `approve` never does.\n"
	"Colour and progress appear only on a terminal.\n\n"
	"| Exit status | Meaning |\n| --- | --- |\n";

static void print_text(const char *text)
{
	manual_escape(text, "\\*<|", "\\");
}

static void print_command(struct arena *arena, const struct cli_command *command)
{
	printf("\n### %s\n\n`%s`\n\n", command->name, help_synopsis(arena, command));
	print_text(str_format(arena, "%s\n%s\n", help_purpose(arena, command), command->details));
	if (command->options)
		puts("\n| Option | Effect |\n| --- | --- |");
	cli_each_option(option, command) {
		printf("| `%s` | ", help_option_synopsis(arena, option));
		print_text(option->help);
		puts(" |");
	}
	printf("\n```sh\n%s\n```\n", command->example);
}

void manual_markdown(struct arena *arena)
{
	fputs(opening, stdout);
	for (int status = 0; help_exit_meanings[status]; status++)
		printf("| %d | %s |\n", status, help_exit_meanings[status]);
	puts("\n| Group | Commands |\n| --- | --- |");
	for (const struct cli_group *group = cli_groups; group->title; group++) {
		printf("| %s |", group->title);
		cli_each_command(command, group)
			printf(" [%s](#%s)%s", (*command)->name, (*command)->name, command[1] ? "," : " |\n");
	}
	for (const struct cli_group *group = cli_groups; group->title; group++) {
		printf("\n## %s commands\n", group->title);
		cli_each_command(command, group)
			print_command(arena, *command);
	}
}
