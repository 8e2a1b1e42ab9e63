/* rein(1), in the man macros. */
#include <stdio.h>

#include "manual.h"

static const char opening[] =
	".TH REIN 1 " REIN_DATE " \"rein " REIN_VERSION "\"\n"
	".SH NAME\nrein \\- the harness around a coding agent\n"
	".SH SYNOPSIS\n.B rein\n.RB [ \\-C\n.IR DIR ]\n.I COMMAND\n.RI [ OPTION ...]\n"
	".SH DESCRIPTION\n"
	"rein guides a coding agent, checks its work, stops its accidents and records why.\n"
	"Start with\n.B rein init\nin a git repository.\n"
	"Every command works from any subfolder and in a linked worktree.\n"
	".TP\n.BI \\-C \" DIR\"\nrun as if started in DIR\n"
	".TP\n.B \\-\\-help\nlist the commands; after a command, explain it\n"
	".TP\n.B \\-\\-version\nprint the version\n";

static const char closing[] =
	".SH FILES\n"
	".TP\n.I .harness/config.yaml\nthe project's commands and rules\n"
	".TP\n.I .git/rein/\nthe journal, undo copies, caches and logs\n"
	".SH SEE ALSO\n.BR git (1).\nThe full manual is in\n.I share/doc/rein/docs\nunder the prefix of the installation.\n";

/* One line of text, in which nothing is a request, an escape or a typographic character. */
static void print_text(const char *text)
{
	fputs("\\&", stdout);
	for (; *text; text++) {
		switch (*text) {
		case '\\':
			fputs("\\e", stdout);
			break;
		case '-':
			fputs("\\-", stdout);
			break;
		case '\'':
			fputs("\\(aq", stdout);
			break;
		case '`':
			fputs("\\(ga", stdout);
			break;
		case '\n':
			fputs("\n\\&", stdout);
			break;
		default:
			putchar(*text);
		}
	}
	putchar('\n');
}

static void print_command(struct arena *arena, const struct cli_command *command)
{
	puts(".SS");
	print_text(help_synopsis(arena, command));
	print_text(help_purpose(arena, command));
	print_text(command->details);
	cli_each_option(option, command) {
		puts(".TP\n.B");
		print_text(help_option_synopsis(arena, option));
		print_text(option->help);
	}
	puts(".PP\nExample:\n.IP\n.EX");
	print_text(command->example);
	puts(".EE");
}

void manual_man(struct arena *arena)
{
	fputs(opening, stdout);
	for (const struct cli_group *group = cli_groups; group->title; group++) {
		printf(".SH COMMANDS: %s\n", group->title);
		cli_each_command(command, group)
			print_command(arena, *command);
	}
	puts(".SH EXIT STATUS");
	for (int status = 0; help_exit_meanings[status]; status++)
		printf(".TP\n.B %d\n%s\n", status, help_exit_meanings[status]);
	fputs(closing, stdout);
}
