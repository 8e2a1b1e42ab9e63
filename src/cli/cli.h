/* What a command's file needs: its table entry, its arguments and its project. */
#ifndef REIN_CLI_CLI_H
#define REIN_CLI_CLI_H

#include "core/config.h"
#include "core/verdict.h"

struct option {
	const char *name; /* without its dashes */
	const char
		*value; /* what help calls its value; NULL for a flag. Shells complete a PATH, FILE or DIR */
	const char *help;
	const char *choices; /* the values that shells offer, with spaces between; may be NULL */
};

#define CHOICE_AGENTS "claude codex gemini opencode"

#define OPTION_JSON \
	{ \
		"json", NULL, "report as JSON" \
	}
#define OPTION_YES \
	{ \
		"yes", NULL, "do not ask" \
	}
#define OPTION_SINCE \
	{ \
		"since", "DATE", "only from this day on: 2026-01-31, or 30d for 30 days ago" \
	}

struct given_option {
	const char *name, *value;
};

/* One run of one command. */
struct call {
	struct arena *arena;
	const struct cli_command *command;
	struct strings operands;
	VEC(struct given_option) options;
};

struct cli_command {
	const char *name;
	int (*run)(struct call *call); /* returns the exit status */
	const char *summary;
	const char *operands; /* as help shows them; NULL if it takes none */
	const char *choices; /* what shells offer for the first operand; may be NULL */
	const char *details;
	const char *example;
	const struct option *options; /* ends with a NULL name; may be NULL */
};

struct cli_group {
	const char *title;
	const struct cli_command *const *commands; /* ends with NULL */
};

/* The command table. Ends with a NULL title. */
extern const struct cli_group cli_groups[];

/* Declares `command`, the place in the table of each command of `group` in turn. */
#define cli_each_command(command, group) \
	/* NOLINTNEXTLINE(bugprone-macro-parentheses) */ \
	for (const struct cli_command *const *command = (group)->commands; *(command); (command)++)

#define cli_each_option(item, command) \
	/* NOLINTNEXTLINE(bugprone-macro-parentheses) */ \
	for (const struct option *item = (command)->options; (item) && (item)->name; (item)++)

/* Fills `call` from the words after the command's name. False after printing what is wrong. */
bool cli_parse(struct call *call, char **words);

bool cli_flag(const struct call *call, const char *name);
const char *cli_value(const struct call *call, const char *name); /* the last one given, or NULL */
struct strings cli_values(const struct call *call, const char *name);

/* The start of the day of --since, in UTC, or 0 without one. False after printing what is wrong. */
bool cli_since(const struct call *call, int64_t *since);

/* Prints "rein: MESSAGE" on standard error and returns EXIT_USAGE. */
int cli_usage_error(const char *format, ...) PRINTF(1, 2);

/* The same for a word that is not among `valid`, with the nearest one. `what` is a noun, such as "stage". */
int cli_unknown(struct arena *arena, const char *what, const char *word, const struct strings *valid);

const char *cli_current_dir(struct arena *arena);

/* The repository around the current folder, harnessed or not. NULL after printing that there is none. */
const struct repo *cli_repo(const struct call *call);

/* The same, but it must be harnessed. */
const struct repo *cli_harnessed_repo(const struct call *call);

/* The harnessed one if there is one, else any: the journal and the undo copies outlive the config. */
const struct repo *cli_state_repo(const struct call *call);

/* Loads the config. False after reporting its errors, as JSON if the call asked for that. */
bool cli_config(const struct call *call, const struct repo *repo, struct config *config);

/* The same, but a repository that is not harnessed gets an empty config. */
bool cli_config_if_any(const struct call *call, const struct repo *repo, struct config *config);

/* The values of --file, as paths from the root, and of --component. False after printing what is wrong. */
bool cli_files(const struct call *call, const struct repo *repo, struct strings *files);
bool cli_components(const struct call *call, const struct config *config, struct strings *names);

/* A JSON report that has its "verdict" and "findings". */
json_object *cli_json_report(struct arena *arena, enum verdict verdict, const struct findings *findings);
void cli_print_json(struct arena *arena, json_object *report);

#endif
