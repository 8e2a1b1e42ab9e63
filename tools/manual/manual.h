/* The forms in which the command table is published. Each prints on standard output. */
#ifndef REIN_TOOLS_MANUAL_H
#define REIN_TOOLS_MANUAL_H

#include "cli/help.h"

struct manual_commands {
	struct cli_command *items;
	size_t len, cap;
};

/* Those of all groups. */
struct manual_commands manual_commands(struct arena *arena);

void manual_man(struct arena *arena);
void manual_markdown(struct arena *arena);
void manual_bash(struct arena *arena);
void manual_zsh(struct arena *arena);
void manual_fish(struct arena *arena);

/* One line for each command, option and choice, for the test of what a release promises. */
void manual_interface(struct arena *arena);

/* Prints `text` with `escape` before each of the characters in `special`. */
void manual_escape(const char *text, const char *special, const char *escape);

#endif
