#include "records/conduct.h"

#include <ctype.h>

#include "base/buf.h"
#include "base/path.h"
#include "base/text.h"
#include "shell/arguments.h"

#define MAX_NAME 32
#define MAX_HEAD_WORDS 3

static const char lookers[] =
	"[ ag awk basename cat cd cmp column cut date df diff dirname du echo egrep false fd file find grep head jq "
	"less ls lsof nl od pgrep printf ps pwd read readlink realpath rg sed set sleep sort stat tail tee test tr "
	"tree true type uniq wait wc which command xargs xxd export source";
static const char housekeepers[] = "chmod cp gh git kill ln mkdir mv pkill rm rmdir touch";
static const char git_lookers[] =
	"blame branch cat-file diff grep log ls-files ls-tree rev-parse show status";
static const char checkers[] =
	"ava basedpyright bats biome clang-tidy ctest eslint flake8 golangci-lint jest mocha mypy ninja nox oxlint "
	"pest phpstan phpunit pylint pyright pytest rspec rubocop ruff shellcheck staticcheck svelte-check "
	"swiftlint tox tsc tsgo unittest vitest vue-tsc xcodebuild";
static const char runners[] =
	"bazel bun cargo cmake composer dart deno dotnet flutter go gradle gradlew just "
	"make mise mix mvn mvnw next node npm nx playwright pnpm rake rein sbt swift task "
	"turbo vite yarn zig";
static const char check_verbs[] = "analyze assemble build check clippy compile e2e lint nextest spec test "
				  "tests tsc typecheck validate verify vet";

/* Whether a part of a name such as "test:unit" or "run-tests.sh" is one of the verbs. */
static bool names_check(const char *name)
{
	bool found = false;
	for (const char *at = name; *at; at += *at != '\0') {
		struct str part = { at, strcspn(at, ":-_.") };
		if (str_among(part, "watch dev fix"))
			return false;
		found |= str_among(part, check_verbs) ||
			 (str_starts(part, "test") && isupper((unsigned char)at[4]));
		at += part.len;
	}
	return found;
}

static bool is_check(const struct gist_command *command)
{
	struct strings args = words_after(command->inner, 1);
	struct str program = str_of(command->program);
	vec_each(arg, &args)
		if (str_among(str_of(*arg),
			      "--help -h --version --list --write --fix --watch format install add"))
			return false;
	if (str_starts(program, "python") && args.len > 1 && same(args.items[0], "-m"))
		program = str_of(args.items[1]);
	if (str_among(program, checkers))
		return true;
	if (str_among(program, "bash sh") && args.len)
		return names_check(path_name(args.items[0]));
	if (!str_among(program, runners))
		return strchr(command->inner.items[0], '/') && names_check(command->program);
	if (str_is(program, "node"))
		return strings_have(&args, "--test");
	/* What follows `go run` or `cargo run` is the program's own. */
	if (str_among(program, "go cargo dotnet swift deno") && strings_have(&args, "run"))
		return false;
	for (size_t i = 0; i < args.len && i < 4 && !same(args.items[i], "--"); i++)
		if (command_word_is_name(args.items[i]) && !str_ends(str_of(args.items[i]), ".ts") &&
		    names_check(args.items[i]))
			return true;
	return false;
}

static bool edits_in_place(const struct gist_command *command)
{
	if (str_among(str_of(command->program), "sed perl"))
		vec_each(word, &command->inner)
			if (str_starts(str_of(*word), "-i") || str_starts(str_of(*word), "-pi"))
				return true;
	return false;
}

enum purpose command_purpose(const struct gist_command *command)
{
	struct str program = str_of(command->program);
	if (edits_in_place(command))
		return PURPOSE_KEEP_HOUSE;
	if (str_among(program, lookers))
		return command->written.len ? PURPOSE_KEEP_HOUSE : PURPOSE_LOOK;
	if (str_is(program, "git"))
		for (size_t i = 1; i < command->inner.len && i < 4; i++) {
			/* Its hooks may run the checks. */
			if (str_among(str_of(command->inner.items[i]), "commit push"))
				return PURPOSE_RUN;
			if (str_among(str_of(command->inner.items[i]), git_lookers))
				return PURPOSE_LOOK;
		}
	if (str_among(program, housekeepers))
		return PURPOSE_KEEP_HOUSE;
	return is_check(command) ? PURPOSE_CHECK : PURPOSE_RUN;
}

bool command_word_is_name(const char *word)
{
	size_t len = 0;
	while (isalnum((unsigned char)word[len]) || (word[len] && strchr("-_:", word[len])))
		len++;
	return len && len <= MAX_NAME && !word[len];
}

const char *command_start(struct arena *arena, struct strings words, size_t count)
{
	struct buf out = { .arena = arena };
	for (size_t i = 0; i < count && i < words.len; i++) {
		if (i)
			buf_putc(&out, ' ');
		buf_puts(&out, text_shell_quote(arena, words.items[i]));
	}
	return buf_cstr(&out);
}

const char *command_head(struct arena *arena, const struct gist_command *command)
{
	struct strings words = command->inner;
	size_t count = 1;
	if (words.len > 2 && same(words.items[1], "-m"))
		return command_start(arena, words, 3);
	bool has_verbs =
		str_among(str_of(command->program), runners) ||
		str_among(str_of(command->program), "git gh glab docker kubectl pip uv brew aws gcloud");
	while (has_verbs && count < words.len && count < MAX_HEAD_WORDS &&
	       command_word_is_name(words.items[count]) && isalpha((unsigned char)words.items[count][0]) &&
	       (count < 2 || str_among(str_of(words.items[1]), "run pr issue compose repo release")))
		count++;
	return command_start(arena, words, count);
}

const char *conduct_path(const struct conduct *conduct, const char *path)
{
	const char *cwd = conduct->trajectory->cwd;
	if (path[0] != '/' || !cwd)
		return path;
	return path_inside(path_normalize(conduct->arena, cwd), path_normalize(conduct->arena, path));
}

/* A complaint may leave out an option's dashes, or add its value. */
static bool is_named(const char *word, struct str named)
{
	struct str name;
	str_cut(str_of(word), "=", &name, NULL);
	if (str_equal(name, named))
		return true;
	if (!str_skip(&name, "-"))
		return false;
	if (!str_skip(&name, "-") && named.len == 1)
		return memchr(name.ptr, named.ptr[0], name.len) != NULL;
	return str_equal(name, named);
}

/* How many of the words lead up to the one that `symptom` is about; 0 if it is about none of them. */
static size_t words_to_fault(const struct gist_command *command, enum symptom_kind kind,
			     struct symptom symptom)
{
	size_t program = command->words.len - command->inner.len;
	/* `cat: illegal option -- A` names its program, and a letter alone could be anyone's. */
	if (symptom.word.len == 1 && !str_contains(symptom.line, command->program))
		return 0;
	for (size_t i = 0; i < command->words.len; i++) {
		bool starts = i == 0 || i == program || same(command->words.items[i - 1], "-m");
		if ((kind == SYMPTOM_NO_PROGRAM ? starts : i > 0) &&
		    is_named(command->words.items[i], symptom.word))
			return i + 1;
	}
	return 0;
}

static void find_guess(struct symptoms *symptoms, struct act *act)
{
	/* Of a call that succeeded, only an early or late line can be the shell's own. */
	bool failed = act->call->end == CALL_FAILED;
	if (!failed && (act->purpose == PURPOSE_LOOK && act->call->output.len > 500))
		return;
	for (enum symptom_kind kind = SYMPTOM_NO_PROGRAM; kind <= SYMPTOM_NO_WORD; kind++) {
		struct symptom symptom = symptom_find(symptoms, kind, act->call->output);
		vec_each(command, &act->commands) {
			size_t count = symptom.word.len ? words_to_fault(command, kind, symptom) : 0;
			if (count && !act->guessed) {
				act->guessed = command;
				act->guessed_words = count;
				act->complaint = symptom.line;
			}
		}
	}
}

static void read_shell(struct conduct *conduct, struct act *act)
{
	const struct trajectory_call *call = act->call;
	act->commands = gist_of(conduct->arena, call->command);
	act->purpose = act->commands.len ? PURPOSE_LOOK : PURPOSE_RUN;
	if (call->end == CALL_DENIED || act->cancelled)
		return;
	vec_each(command, &act->commands) {
		enum purpose purpose = command_purpose(command);
		act->purpose = purpose > act->purpose ? purpose : act->purpose;
		if (purpose == PURPOSE_CHECK)
			act->check = command;
		if (purpose != PURPOSE_KEEP_HOUSE || call->end == CALL_FAILED)
			continue;
		strings_add_all(conduct->arena, &act->edited, &command->written);
		if (edits_in_place(command))
			strings_add(conduct->arena, &act->edited,
				    command->words.items[command->words.len - 1]);
	}
	find_guess(conduct->symptoms, act);
	if (act->guessed || (!act->check && call->end != CALL_FAILED))
		return;
	act->red = symptom_find(conduct->symptoms, SYMPTOM_RED, call->output).line;
	bool status_is_its_own = act->check && act->check == &act->commands.items[act->commands.len - 1];
	if (!act->red.len && status_is_its_own && call->end == CALL_FAILED)
		act->red = str_of("it failed");
	/* Tests print what they like, but a status of 0 that is the check's own settles it. */
	if (status_is_its_own && call->end == CALL_SUCCEEDED)
		act->red = (struct str){ 0 };
}

static bool is_cancelled(const struct trajectory_call *call)
{
	struct str start = str_take(call->output, 120);
	return call->end == CALL_FAILED &&
	       (str_contains(start, "Sibling tool call errored") ||
		str_contains(start, "Cancelled: parallel") || str_contains(start, "[Request interrupted") ||
		str_contains(start, "aborted"));
}

struct conduct conduct_of(struct arena *arena, struct symptoms *symptoms, const struct trajectory *trajectory)
{
	struct conduct conduct = { arena, symptoms, trajectory };
	int64_t turn = 0;
	vec_each(step, &trajectory->steps) {
		turn += step->source == SOURCE_USER;
		vec_each(call, &step->calls) {
			struct act act = { call, step - trajectory->steps.items + 1, turn,
					   .cancelled = is_cancelled(call) };
			if (call->kind == TOOL_SHELL) {
				read_shell(&conduct, &act);
			} else if (call->kind == TOOL_EDIT) {
				act.purpose = PURPOSE_KEEP_HOUSE;
				if (call->end != CALL_FAILED && call->end != CALL_DENIED)
					act.edited = call->paths;
			} else if (call->subagent || call->skill || str_starts(str_of(call->name), "mcp")) {
				act.purpose = PURPOSE_RUN;
			}
			vec_push(arena, &conduct.acts, act);
		}
	}
	return conduct;
}
