/* Prints the manual page, docs/commands.md or a shell's completions, all made from the command table. */
#include <stdio.h>

#include "manual.h"

static const struct {
	const char *name;
	void (*print)(struct arena *arena);
} forms[] = {
	{ "man", manual_man }, { "markdown", manual_markdown }, { "bash", manual_bash },
	{ "zsh", manual_zsh }, { "fish", manual_fish },		{ "interface", manual_interface },
};

struct manual_commands manual_commands(struct arena *arena)
{
	struct manual_commands all = { 0 };
	for (const struct cli_group *group = cli_groups; group->title; group++)
		cli_each_command(command, group)
			vec_push(arena, &all, **command);
	return all;
}

void manual_escape(const char *text, const char *special, const char *escape)
{
	for (; *text; text++)
		printf("%s%c", strchr(special, *text) ? escape : "", *text);
}

static void print_with_choices(const char *words, const char *choices)
{
	puts(words);
	for (struct str rest = str_of(choices), choice; str_next(&rest, ' ', &choice);)
		printf("%s %.*s\n", words, STR_ARG(choice));
}

void manual_interface(struct arena *arena)
{
	struct manual_commands commands = manual_commands(arena);
	vec_each(command, &commands) {
		print_with_choices(command->name, command->choices);
		cli_each_option(option, command)
			print_with_choices(str_format(arena, "%s --%s%s", command->name, option->name,
						      option->value ? " =" : ""),
					   option->choices);
	}
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 2 && i < COUNT_OF(forms); i++) {
		if (!same(forms[i].name, argv[1]))
			continue;
		struct arena arena = { 0 };
		forms[i].print(&arena);
		arena_free(&arena);
		return fflush(stdout) != 0 || ferror(stdout);
	}
	fputs("usage: rein-manual man|markdown|bash|zsh|fish|interface\n", stderr);
	return EXIT_USAGE;
}
