/* The tool calls of a trajectory, each with what it was for. Nothing that they name is run or looked up. */
#ifndef REIN_RECORDS_CONDUCT_H
#define REIN_RECORDS_CONDUCT_H

#include "agents/trajectory.h"
#include "records/symptom.h"
#include "shell/gist.h"

/* From the least to the most telling. */
enum purpose {
	PURPOSE_LOOK, /* reads, searches or waits */
	PURPOSE_KEEP_HOUSE, /* changes files or git's state, and runs none of the project's code */
	PURPOSE_RUN, /* anything else, which may be a way of trying the code out */
	PURPOSE_CHECK, /* tests, lints or builds */
};

struct act {
	const struct trajectory_call *call;
	int64_t step;
	int64_t turn; /* how many prompts of the person came before it */
	struct gist commands;
	enum purpose purpose; /* the most telling of its commands */
	const struct gist_command *check; /* its last one, or NULL */
	struct strings edited; /* by the tool, or plainly by a command; none if it failed */
	const struct gist_command *guessed; /* the command that does not exist as it was typed, or NULL */
	size_t guessed_words; /* up to and with the wrong one */
	struct str complaint; /* the line that says so */
	struct str red; /* the line that shows that its check failed */
	bool cancelled; /* it failed through no fault of its own, as when a call beside it did */
};

struct conduct {
	struct arena *arena;
	struct symptoms *symptoms;
	const struct trajectory *trajectory;
	VEC(struct act) acts;
};

struct conduct conduct_of(struct arena *arena, struct symptoms *symptoms,
			  const struct trajectory *trajectory);

/* Whether all that it named was there: it succeeded, or was a check that found faults. */
static inline bool act_ran(const struct act *act)
{
	return !act->guessed && (act->call->end == CALL_SUCCEEDED || act->red.len);
}

enum purpose command_purpose(const struct gist_command *command);

/* Whether `word` could be a subcommand, a script's name or an option, and is no path or free text. */
bool command_word_is_name(const char *word);

/* The first `count` words as a shell line. */
const char *command_start(struct arena *arena, struct strings words, size_t count);

/* The program with its subcommands, such as "git push" or "npm run lint". */
const char *command_head(struct arena *arena, const struct gist_command *command);

/* `path` from the session's folder, or NULL if it lies outside. */
const char *conduct_path(const struct conduct *conduct, const char *path);

#endif
