/* Calls that failed or were denied, and what was done next. */
#include "base/path.h"
#include "base/text.h"
#include "records/incident.h"
#include "shell/arguments.h"

/* How many calls later a second try is still taken for one. */
#define REACH 8
#define MAX_ADVICE_WORDS 5
#define MAX_GUESS_CALLS 3
/* In a longer output, only the closing lines are taken to say why it failed. */
#define SHORT_OUTPUT 1200
#define CLOSING_LINES 4
/* A shorter one, such as "Exit code: 125", names no cause. */
#define MIN_TELLING_LINE 16

/* The act `distance` after `act`, or NULL if that is out of reach. */
static const struct act *following(const struct conduct *conduct, const struct act *act, size_t distance)
{
	size_t index = (size_t)(act - conduct->acts.items) + distance;
	return distance <= REACH && index < conduct->acts.len ? &conduct->acts.items[index] : NULL;
}

static size_t common_ending(struct strings a, struct strings b)
{
	size_t count = 0;
	while (count < a.len && count < b.len && same(a.items[a.len - 1 - count], b.items[b.len - 1 - count]))
		count++;
	return count;
}

/* `cat x.py` after `python x.py` is no second try, but `git log` after `gitt log` is. */
static bool only_looks(const struct gist_command *later, const struct gist_command *guessed)
{
	return command_purpose(later) == PURPOSE_LOOK && command_purpose(guessed) != PURPOSE_LOOK &&
	       !str_starts(str_of(guessed->program), later->program);
}

/* What `later` has in place of the guessed words, if it is the same command typed another way; else NULL. */
static const char *replacement(struct arena *arena, const struct act *act, const struct gist_command *later)
{
	struct strings guessed = act->guessed->words, rest = words_after(guessed, act->guessed_words);
	const char *wrong = guessed.items[act->guessed_words - 1];
	bool is_option = wrong[0] == '-';
	if (is_option ? !same(later->program, act->guessed->program) : only_looks(later, act->guessed))
		return NULL;
	size_t count = later->words.len - rest.len;
	bool keeps_rest = common_ending(rest, later->words) == rest.len && rest.len < later->words.len;
	if (!keeps_rest || (!rest.len && !is_option)) {
		/* With other arguments only a like name tells, as python3 does for python. */
		for (count = 1; count <= later->words.len; count++)
			if (str_starts(str_of(path_name(later->words.items[count - 1])), path_name(wrong)))
				break;
		if (is_option || count > later->words.len || command_purpose(later) == PURPOSE_KEEP_HOUSE)
			return NULL;
	}
	for (size_t i = 1; i < count; i++)
		if (!command_word_is_name(later->words.items[i]))
			return NULL;
	return count <= MAX_ADVICE_WORDS ? command_start(arena, later->words, count) : NULL;
}

static void explain_guess(const struct conduct *conduct, struct incident *incident)
{
	struct arena *arena = conduct->arena;
	const struct act *act = incident->act, *later;
	const struct gist_command *guessed = act->guessed;
	bool is_plain = act->guessed_words <= MAX_ADVICE_WORDS;
	for (size_t i = 1; i < act->guessed_words; i++)
		is_plain &= command_word_is_name(guessed->words.items[i]);
	struct str wrong;
	str_cut(str_of(guessed->words.items[act->guessed_words - 1]), "=", &wrong, NULL);
	incident->kind = INCIDENT_GUESS;
	incident->line = act->complaint;
	incident->key = incident->subject =
		is_plain ? command_start(arena, guessed->words, act->guessed_words)
			 : str_format(arena, "%s ... %.*s", command_head(arena, guessed), STR_ARG(wrong));
	/* `gh --version || echo missing` asks a question, and gets its answer. */
	incident->ordinary =
		strings_have(&guessed->words, "--version") || strings_have(&guessed->words, "--help");
	for (size_t i = 1; is_plain && (later = following(conduct, act, i)); i++)
		vec_each(command, &later->commands) {
			const char *instead = act_ran(later) ? replacement(arena, act, command) : NULL;
			if (!instead)
				continue;
			/* The same words work after an install, or in another folder. */
			incident->instead = same(instead, incident->subject) ? NULL : instead;
			incident->calls = (int64_t)(i < MAX_GUESS_CALLS ? i : MAX_GUESS_CALLS);
			return;
		}
}

static struct str stem_of(const char *path)
{
	const char *name = path_name(path);
	return str_take(str_of(name), strlen(name) - strlen(path_extension(name)));
}

static void explain_missing_file(const struct conduct *conduct, struct incident *incident)
{
	const char *missing = incident->act->call->paths.items[0], *inside = conduct_path(conduct, missing);
	const struct act *later;
	incident->kind = INCIDENT_PATH;
	incident->key = incident->subject = inside ? inside : missing;
	incident->ordinary = !inside;
	for (size_t i = 1; (later = following(conduct, incident->act, i)); i++) {
		const char *path = later->call->paths.len ? later->call->paths.items[0] : "";
		/* To look before creating a file is right. */
		incident->ordinary |= strings_have(&later->edited, missing);
		if (!incident->instead && later->call->kind == TOOL_READ &&
		    later->call->end == CALL_SUCCEEDED && !same(path, missing) &&
		    str_equal(stem_of(path), stem_of(missing)))
			incident->instead = conduct_path(conduct, path);
	}
}

/* What the agent's client wraps a message in is no part of it. */
static struct str first_line(struct str output)
{
	struct str line = { 0 };
	output = str_trim(output);
	str_skip(&output, "<tool_use_error>");
	str_next_line(&output, &line);
	str_cut(line, "</tool_use_error>", &line, NULL);
	return line;
}

/* The likeliest source of an error: a command that it names, else the one that does most. */
static const struct gist_command *culprit_of(const struct act *act, struct str line)
{
	const struct gist_command *culprit = act->commands.items;
	enum purpose most = PURPOSE_LOOK;
	vec_each(command, &act->commands) {
		if (str_starts(line, command->program) &&
		    str_starts(str_drop(line, strlen(command->program)), ":"))
			return command;
		if (command_purpose(command) > most) {
			most = command_purpose(command);
			culprit = command;
		}
	}
	return culprit;
}

bool denial_is_personal(struct str line)
{
	return str_contains(line, "doesn't want to") || str_contains(line, "by user") ||
	       str_contains(line, "user rejected") || str_contains(line, "User d");
}

static void explain_denial(const struct conduct *conduct, struct incident *incident)
{
	const struct act *act = incident->act;
	const struct gist_command *command = culprit_of(act, str_of(""));
	incident->kind = INCIDENT_DENIAL;
	incident->line = first_line(act->call->output);
	incident->key = incident->subject = command ? command_head(conduct->arena, command) : act->call->name;
	/* A person turns down plans, edits and harmless commands in order to steer. */
	if (denial_is_personal(incident->line)) {
		enum purpose purpose = command ? command_purpose(command) : PURPOSE_LOOK;
		incident->ordinary = purpose == PURPOSE_LOOK || purpose == PURPOSE_CHECK;
	} else if (act->call->kind == TOOL_EDIT && act->call->paths.len) {
		const char *path = conduct_path(conduct, act->call->paths.items[0]);
		incident->key = incident->subject = path ? path : act->call->paths.items[0];
	} else {
		incident->ordinary = !command && !str_starts(str_of(act->call->name), "mcp");
	}
}

/* Its words up to the one that says that it writes the formatting, as in `npm run fmt`; else NULL. */
static const char *as_formatter(struct arena *arena, const struct gist_command *command)
{
	struct strings words = command->words;
	if (command_purpose(command) != PURPOSE_RUN || same(command->program, "git") ||
	    strings_have(&words, "--check"))
		return NULL;
	for (size_t i = 0; i < words.len && i < MAX_ADVICE_WORDS && command_word_is_name(words.items[i]);
	     i++) {
		const char *word = words.items[i];
		bool writes = i + 1 < words.len && str_among(str_of(words.items[i + 1]), "--write -w");
		if (writes || ((strstr(word, "fix") || strstr(word, "fmt") || strstr(word, "format")) &&
			       !strstr(word, "check")))
			return command_start(arena, words, i + 1 + writes);
	}
	return NULL;
}

static const char *formatter_after(const struct conduct *conduct, const struct act *act)
{
	const struct act *later;
	const char *formatter = NULL;
	for (size_t i = 1; !formatter && (later = following(conduct, act, i)); i++)
		vec_each(command, &later->commands)
			if (!formatter && act_ran(later))
				formatter = as_formatter(conduct->arena, command);
	return formatter;
}

static bool explain_lint(const struct conduct *conduct, struct incident *incident)
{
	struct str output = incident->act->call->output;
	struct symptom lint = symptom_find(conduct->symptoms, SYMPTOM_LINT, output),
		       format = symptom_find(conduct->symptoms, SYMPTOM_FORMAT, output);
	if (format.line.len) {
		incident->kind = INCIDENT_FORMAT;
		incident->key = incident->subject = "";
		incident->line = format.line;
		incident->instead = formatter_after(conduct, incident->act);
	} else if (lint.line.len) {
		incident->kind = INCIDENT_LINT;
		incident->key = "";
		incident->subject = str_dup(conduct->arena, lint.word);
		incident->line = lint.line;
	} else {
		return false;
	}
	incident->calls = 2;
	return true;
}

static bool is_scratch_work(const struct gist_command *command)
{
	struct strings args = words_after(command->inner, 1);
	return command_purpose(command) == PURPOSE_LOOK ||
	       (str_among(str_of(command->program), "python python3 node bun ruby perl bash sh") &&
		(!args.len || str_among(str_of(args.items[0]), "- -c -e") ||
		 str_starts(str_of(args.items[0]), "/tmp/")));
}

static void explain_shell_error(const struct conduct *conduct, struct incident *incident)
{
	const struct act *act = incident->act;
	struct str output = act->call->output,
		   setup = symptom_find(conduct->symptoms, SYMPTOM_SETUP, output).line;
	struct str closing =
		output.len > SHORT_OUTPUT ? text_tail(str_trim(output), CLOSING_LINES, SHORT_OUTPUT) : output;
	incident->line = setup.len ? setup : symptom_find(conduct->symptoms, SYMPTOM_ERROR, closing).line;
	const struct gist_command *command = culprit_of(act, incident->line);
	incident->subject = command ? command->program : act->call->name;
	/* A failing test is work in progress, as is an empty search or a script in the making. */
	incident->ordinary = !setup.len && (!incident->line.len || !command || is_scratch_work(command) ||
					    str_contains(output, "CONFLICT") ||
					    symptom_find(conduct->symptoms, SYMPTOM_RED, output).line.len);
}

static void explain_error(const struct conduct *conduct, struct incident *incident)
{
	const struct trajectory_call *call = incident->act->call;
	incident->kind = INCIDENT_ERROR;
	if (call->kind == TOOL_SHELL) {
		explain_shell_error(conduct, incident);
	} else {
		incident->subject = call->name;
		incident->line = first_line(call->output);
		incident->calls = call->kind == TOOL_EDIT ? 2 : 1;
		/* Searches miss, and the web fails, whatever a project does. */
		incident->ordinary = incident->line.len < MIN_TELLING_LINE ||
				     (call->kind != TOOL_EDIT && !call->skill && !call->subagent &&
				      !str_starts(str_of(call->name), "mcp"));
	}
	incident->key = str_format(conduct->arena, "%s: %s", incident->subject,
				   symptom_signature(conduct->arena, incident->line));
}

static bool is_missing_file(const struct trajectory_call *call)
{
	struct str line = first_line(call->output);
	return call->kind == TOOL_READ && call->paths.len &&
	       (str_contains(line, "not exist") || str_contains(line, "ile not found"));
}

void incidents_add_failures(const struct conduct *conduct, struct incidents *incidents)
{
	vec_each(act, &conduct->acts) {
		const struct trajectory_call *call = act->call;
		struct incident incident = { .step = act->step, .act = act, .calls = 1 };
		if (act->cancelled)
			continue;
		if (call->end == CALL_DENIED) {
			explain_denial(conduct, &incident);
		} else if (act->guessed) {
			explain_guess(conduct, &incident);
		} else if (act->red.len && explain_lint(conduct, &incident)) {
			/* It counts even where a pipe hid the failure. */
		} else if (call->end != CALL_FAILED) {
			continue;
		} else if (is_missing_file(call)) {
			explain_missing_file(conduct, &incident);
		} else {
			explain_error(conduct, &incident);
		}
		vec_push(conduct->arena, incidents, incident);
	}
}
