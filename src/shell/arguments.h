/* A program's words, split into options and operands as getopt would. Lists of names are space-separated. */
#ifndef REIN_SHELL_ARGUMENTS_H
#define REIN_SHELL_ARGUMENTS_H

#include "base/list.h"

struct argument_option {
	struct str name; /* with its dashes; one letter of a cluster is "-x" */
	const char *value;
};

struct arguments {
	VEC(struct argument_option) options;
	struct strings operands;
	size_t before_dashes; /* how many operands come before "--"; SIZE_MAX without one */
};

/* `valued` names the options that take a value. Options may follow operands. */
struct arguments arguments_scan(struct arena *arena, struct strings words, const char *valued);

/* The same, but the first operand ends the options, as for a program that runs another. */
struct arguments arguments_scan_leading(struct arena *arena, struct strings words, const char *valued);

bool arguments_have(const struct arguments *arguments, const char *names);
const char *arguments_value(const struct arguments *arguments, const char *names); /* the last, or NULL */
struct strings arguments_values(struct arena *arena, const struct arguments *arguments, const char *names);

/* A view of `words` without the first `count`. */
struct strings words_after(struct strings words, size_t count);

#endif
