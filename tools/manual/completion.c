/* Completions for bash, zsh and fish. They start no process, so they are instant in any repository. */
#include <stdio.h>

#include "manual.h"

static bool names_files(const char *value)
{
	return value && (strstr(value, "PATH") || strstr(value, "FILE") || strstr(value, "DIR") ||
			 strstr(value, "TASK") || strstr(value, "BRIEF"));
}

static const char bash_opening[] =
	"# Completions of rein for bash.\n"
	"_rein() {\n"
	"\tlocal word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} at=1\n"
	"\tlocal options='' choices='' files=''\n"
	"\t# bash splits --stage=ci into three words.\n"
	"\tif [[ $word == = ]]; then word=''; elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
	"\twhile [[ ${COMP_WORDS[at]} == -C ]] && ((at < COMP_CWORD)); do ((at += 2)); done\n"
	"\tlocal command=${COMP_WORDS[at]}\n"
	"\t((at < COMP_CWORD)) || command=''\n"
	"\tcase \"$command $before\" in\n"
	"\t' -C') files=yes ;;\n";

static const char bash_closing[] =
	"\tesac\n"
	"\tif [[ -n $options && ($word == -* || -z $choices$files) ]]; then choices=$options files=''; fi\n"
	"\t[[ -z $files ]] || compopt -o default 2>/dev/null\n"
	"\tlocal IFS=$' \\n'\n"
	"\t# shellcheck disable=SC2207 # the bash of macOS has no mapfile\n"
	"\tCOMPREPLY=($(compgen -W \"$choices\" -- \"$word\"))\n"
	"}\n"
	"complete -F _rein rein\n";

static void print_bash_arm(const char *pattern, const char *options, const char *choices, const char *value)
{
	printf("\t%s)", pattern);
	if (options)
		printf(" options='%s'", options);
	if (choices)
		printf(" choices='%s'", choices);
	printf("%s ;;\n", names_files(value) ? " files=yes" : "");
}

void manual_bash(struct arena *arena)
{
	fputs(bash_opening, stdout);
	struct manual_commands commands = manual_commands(arena);
	struct strings names = { 0 };
	vec_each(command, &commands) {
		const char *name = command->name;
		struct strings options = strings_of(arena, WORDS("--help"));
		cli_each_option(option, command) {
			strings_add(arena, &options, str_format(arena, "--%s", option->name));
			if (option->value)
				print_bash_arm(str_format(arena, "'%s --%s'", name, option->name), NULL,
					       option->choices, option->value);
		}
		const char *all = strings_join(arena, &options, " ");
		if (command->choices)
			print_bash_arm(str_format(arena, "'%s %s'", name, name), all, command->choices, NULL);
		print_bash_arm(str_format(arena, "'%s '*", name), all, NULL, command->operands);
		strings_add(arena, &names, name);
	}
	print_bash_arm("' '*", "-C --help --version", strings_join(arena, &names, " "), NULL);
	fputs(bash_closing, stdout);
}

/* Within single quotes, and safe from the syntax of _arguments and _describe. */
static void print_zsh_text(const char *text)
{
	for (; *text; text++) {
		if (*text == '\'')
			fputs("'\\''", stdout);
		else
			printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
	}
}

static void print_zsh_value(const char *value, const char *choices)
{
	putchar(':');
	print_zsh_text(value);
	if (choices)
		printf(":(%s)'", choices);
	else
		printf(":%s'", names_files(value) ? "_files" : "()");
}

static void print_zsh_command(const struct cli_command *command)
{
	printf("\t%s) _arguments -S '--help[explain this command]'", command->name);
	cli_each_option(option, command) {
		printf(" \\\n\t\t'%s--%s%s[", option->value ? "*" : "", option->name,
		       option->value ? "=" : "");
		print_zsh_text(option->help);
		fputs(option->value ? "]" : "]'", stdout);
		if (option->value)
			print_zsh_value(option->value, option->choices);
	}
	if (command->choices) {
		fputs(" \\\n\t\t'1", stdout);
		print_zsh_value(command->operands, command->choices);
	}
	if (command->operands) {
		fputs(" \\\n\t\t'*", stdout);
		print_zsh_value(command->operands, NULL);
	}
	puts(" ;;");
}

void manual_zsh(struct arena *arena)
{
	struct manual_commands commands = manual_commands(arena);
	puts("#compdef rein\n\nlocal curcontext=$curcontext state state_descr line\nlocal -A opt_args\nlocal -a commands=(");
	vec_each(command, &commands) {
		printf("\t'%s:", command->name);
		print_zsh_text(command->summary);
		puts("'");
	}
	puts(")\n_arguments -C '*-C[run as if started in DIR]:DIR:_files -/' '(- *)--help[list the commands]' \\\n"
	     "\t'(- *)--version[print the version]' '(-)1: :->command' '(-)*:: :->words' && return\n\n"
	     "case $state in\ncommand) _describe command commands ;;\nwords) case $words[1] in");
	vec_each(command, &commands)
		print_zsh_command(command);
	puts("\tesac ;;\nesac");
}

static const char fish_opening[] =
	"# Completions of rein for fish.\n\n"
	"# The words typed so far, from the command on.\n"
	"function __rein_words\n"
	"    set -l words (commandline -opc)[2..]\n"
	"    while test \"$words[1]\" = -C\n"
	"        set words $words[3..]\n"
	"    end\n"
	"    echo $words ''\n"
	"end\n\n"
	"function __rein_at -a pattern\n"
	"    string match -q -- $pattern (__rein_words | string trim -l)\n"
	"end\n\n"
	"complete -c rein -f\n"
	"complete -c rein -l help -d 'explain'\n"
	"complete -c rein -n \"__rein_at ''\" -l version -d 'print the version'\n"
	"complete -c rein -n \"__rein_at ''\" -s C -xa '(__fish_complete_directories)' -d 'run as if started in DIR'\n";

static void print_fish_description(const char *text)
{
	fputs(" -d '", stdout);
	manual_escape(text, "'\\", "\\");
	puts("'");
}

void manual_fish(struct arena *arena)
{
	fputs(fish_opening, stdout);
	struct manual_commands commands = manual_commands(arena);
	vec_each(command, &commands) {
		const char *within =
			str_format(arena, "complete -c rein -n \"__rein_at '%s *'\"", command->name);
		printf("\ncomplete -c rein -n \"__rein_at ''\" -a %s", command->name);
		print_fish_description(command->summary);
		if (command->choices)
			printf("complete -c rein -n \"__rein_at '%s '\" -a '%s'\n", command->name,
			       command->choices);
		if (names_files(command->operands))
			printf("%s -F\n", within);
		cli_each_option(option, command) {
			printf("%s -l %s%s", within, option->name,
			       names_files(option->value) ? " -rF"
			       : option->value		  ? " -x"
							  : "");
			if (option->choices)
				printf(" -a '%s'", option->choices);
			print_fish_description(option->help);
		}
	}
}
