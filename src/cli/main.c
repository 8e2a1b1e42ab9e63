#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/help.h"
#include "core/journal.h"

static const struct cli_command *find_command(struct arena *arena, const char *name)
{
	struct strings names = { 0 };
	for (const struct cli_group *group = cli_groups; group->title; group++) {
		cli_each_command(command, group) {
			if (same((*command)->name, name))
				return *command;
			strings_add(arena, &names, (*command)->name);
		}
	}
	cli_unknown(arena, "command", name, &names);
	return NULL;
}

static int dispatch(struct arena *arena, char **words)
{
	for (; same(*words, "-C"); words += 2) {
		if (!words[1])
			return cli_usage_error("-C needs a folder");
		if (chdir(words[1]) != 0)
			return cli_usage_error("cannot enter %s: %s", words[1], strerror(errno));
	}
	if (words_have(WORDS("--version", "-V", "version"), *words)) {
		puts("rein " REIN_VERSION);
		return 0;
	}
	bool wants_help = words_have(WORDS("--help", "-h", "help"), *words);
	words += wants_help;
	if (!*words) {
		help_print_overview();
		return wants_help ? 0 : EXIT_USAGE;
	}

	struct call call = { .arena = arena, .command = find_command(arena, *words) };
	if (!call.command || !cli_parse(&call, words + 1))
		return EXIT_USAGE;
	if (!wants_help && !cli_flag(&call, "help"))
		return call.command->run(&call);
	help_print(arena, call.command);
	return 0;
}

/* If a standard stream is closed, the next file opened would take its place and receive its output. */
static void reserve_standard_streams(void)
{
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDWR);
}

/* As in `rein log | head`, which is no failure. */
static bool reader_has_left(void)
{
	struct pollfd output = { .fd = STDOUT_FILENO };
	return poll(&output, 1, 0) > 0;
}

int main(int argc, char **argv)
{
	reserve_standard_streams();
	struct arena arena = { 0 };
	int status = dispatch(&arena, argv + (argc > 0));
	arena_free(&arena);
	if (journal_unreported_failure())
		fprintf(stderr, "rein: the journal has no record of this: %s\n",
			journal_unreported_failure());
	if ((fflush(stdout) != 0 || ferror(stdout)) && !reader_has_left())
		return cli_usage_error("cannot write all of the output; is the disk full?");
	return status;
}
