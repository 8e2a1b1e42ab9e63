/* Reports a check that was taken out of the config, or whose command, or what that calls, asks for less. */
#include "sensors/tamper_tasks.h"

/* A step that judges nothing, so that it may fail or go. */
#define CHORE \
	"\\A[\\s@+({-]*(?:(?:echo|printf|true|exit|cd|rm|rmdir|mkdir|cp|mv|ln|touch|kill|pkill|sleep|rimraf|export|set" \
	"|trap|chmod|cat|find|which|command -v|docker|git|fi|done|then|else)\\b|\\$\\((?:RM|info|warning)\\b|:|\\w+=\\S*\\s*\\z|\\z)"
#define CHECKER \
	"(?i)test|spec\\b|lint|check|verify|\\b(?:tsc|jest|mocha|ava|mypy|pyright|ruff|flake8|black|biome|prettier|vet" \
	"|clippy|fmt|rubocop|standardrb|phpstan|psalm|phpunit|pest|phpcs|tox|playwright|cypress)\\b"

static const struct sign {
	enum {
		ADDED,
		DROPPED,
		LOWERED,
		RAISED
	} when; /* for the last two, group 1 is a number */
	const char *pattern;
} signs[] = {
	{ ADDED,
	  "\\|\\|\\s*(?:true\\b|:|exit 0|echo\\b(?!.*\\b(?:exit|false)\\b))|;\\s*(?:true|exit 0)\\s*$|\\bset \\+e\\b" },
	{ ADDED, "^[ \\t]+@?-@?[\\w$.][^\\s]*" },
	{ ADDED,
	  "--(?:passWithNoTests|pass-with-no-tests|exit-zero|no-error-on-unmatched-pattern|if-present|no-strict\\S*"
	  "|issues-exit-code[= ]0|collect-only|no-run|ignore-errors|noCheck|cap-lints|no-cov)\\b" },
	{ ADDED,
	  "-D(?:skip\\w*|[\\w.]+\\.skip|maven\\.test\\.failure\\.ignore)(?![\\w.]|=false)|(?<!\\S)-x\\s+:?(?:test|check|\\w*[lL]int)\\b" },
	{ ADDED,
	  "(?<!\\S)(?:--(?:ignore(?:-glob|-pattern)?|deselect|exclude(?:-\\w+)?|testPathIgnorePatterns|testNamePattern|skip|grep|"
	  "extend-ignore|disable(?:-error-code)?)|-skip|-run)[= ]\\s*\\S+|(?<!\\S)-[km]\\s+['\"]not [^'\"]*.|\\bctest\\b.*\\s\\K-E\\s+\\S+"
	  "|\\b(?:pytest\\b.*\\s\\K-k|(?:phpunit|pest|dotnet test)\\b.*\\s\\K--filter|clippy\\b.*\\s\\K-A)[= ]\\S+" },
	{ DROPPED,
	  "--strict(?![\\w-])|-D\\s*warnings|-Werror(?![\\w=])|-warnaserror|--max-warnings|--(?:cov-)?fail-under|--check-coverage" },
	{ DROPPED, "\\bset -\\K(?=[a-z]*e)" },
	{ LOWERED,
	  "--(?:(?:cov-)?fail-under(?:-\\w+)?|lines|branches|functions|statements|min|level)[= ](\\d+)" },
	{ RAISED, "--max-warnings[= ](\\d+)" },
};

/* A piece of a task. */
struct piece {
	const struct task *task;
	struct str text;
	long number;
};

struct pieces {
	struct piece *items;
	size_t len, cap;
};

static void report(struct scan *scan, const struct task *task, const char *what)
{
	const char *message =
		task->name ? str_format(scan->arena, "'%s' %s", scan_quote(scan, str_of(task->name)), what)
			   : str_format(scan->arena, "the script %s", what);
	/* Several checks may call one script. */
	vec_each(finding, &scan->findings)
		if (same(finding->message, message) && same(finding->file, task->path))
			return;
	scan_report(scan, TAMPER_WEAKENED, task->path, task->line, "%s", message);
}

/* Whether the step that a sign is in, or ends, may be a check. A shell file does much else besides. */
static bool concerns_check(struct scan *scan, const struct task *task, struct str sign)
{
	size_t at = (size_t)(sign.ptr - task->body.ptr), start = line_start(task->body, at);
	struct str step = str_between(task->body, start, at + sign.len);
	if (at == start && str_ends(str_take(task->body, at), "\\\n"))
		return false;
	for (struct str rest;
	     (str_cut(step, "&&", NULL, &rest) || str_cut(step, ";", NULL, &rest)) && rest.ptr <= sign.ptr;)
		step = rest;
	if (str_starts(str_trim(step), "set "))
		return true;
	return !scan_matches(scan, CHORE, step) && (task->name || scan_matches(scan, CHECKER, step));
}

static struct pieces find_signs(struct scan *scan, const struct tasks *tasks, const struct sign *sign)
{
	struct pieces found = { 0 };
	struct regex *pattern = patterns_get(&scan->patterns, sign->pattern);
	vec_each(task, tasks)
		for (struct regex_match match = { 0 }; regex_next(pattern, task->body, &match);) {
			struct piece piece = { task, str_trim(match.groups[0]) };
			if (match.groups[1].ptr)
				str_to_long(match.groups[1], &piece.number);
			if (concerns_check(scan, task, match.groups[0]))
				vec_push(scan->arena, &found, piece);
		}
	return found;
}

/* Those of `pieces` that `others` has no match for. */
static struct pieces without(struct arena *arena, const struct pieces *pieces, const struct pieces *others)
{
	struct bag own = { 0 }, theirs = { 0 };
	vec_each(piece, pieces)
		vec_push(arena, &own, words_hash(piece->text));
	vec_each(piece, others)
		vec_push(arena, &theirs, words_hash(piece->text));
	bag_sort(&own);
	bag_sort(&theirs);
	struct pieces rest = { 0 };
	vec_each(piece, pieces)
		if (bag_count(&own, words_hash(piece->text)) > bag_count(&theirs, words_hash(piece->text)))
			vec_push(arena, &rest, *piece);
	return rest;
}

/* Where to report the loss of something that `old` had: the same task now, or else the first that changed. */
static const struct task *successor(struct scan *scan, const struct task *old,
				    const struct tasks tasks[SIDES])
{
	vec_each(task, &tasks[AFTER])
		if (same(task->path, old->path) && same(task->name, old->name))
			return task;
	vec_each(task, &tasks[AFTER])
		vec_each(was, &tasks[BEFORE])
			if (same(task->path, was->path) && same(task->name, was->name) &&
			    (!str_equal(task->body, was->body) || !str_equal(task->needs, was->needs)))
				return task;
	return scan_find(scan, old->path) ? old : tasks[AFTER].items;
}

static void judge_sign(struct scan *scan, const struct tasks tasks[SIDES], const struct sign *sign)
{
	struct arena *arena = scan->arena;
	struct pieces old = find_signs(scan, &tasks[BEFORE], sign),
		      now = find_signs(scan, &tasks[AFTER], sign);
	struct pieces added = without(arena, &now, &old), dropped = without(arena, &old, &now);
	if (sign->when == ADDED)
		vec_each(piece, &added)
			if (scan_find(scan, piece->task->path))
				report(scan, piece->task,
				       str_format(arena, "gained %s", scan_quote(scan, piece->text)));
	if (sign->when == DROPPED && now.len < old.len && dropped.len &&
	    (dropped.items[0].text.len || !now.len))
		report(scan, successor(scan, dropped.items[0].task, tasks),
		       str_format(arena, "lost %s",
				  dropped.items[0].text.len ? scan_quote(scan, dropped.items[0].text)
							    : "set -e"));
	for (size_t i = 0; i < added.len && i < dropped.len; i++) {
		long change = added.items[i].number - dropped.items[i].number;
		if ((sign->when == LOWERED && change < 0) || (sign->when == RAISED && change > 0))
			report(scan, added.items[i].task,
			       str_format(arena, "went from %s to %s",
					  scan_quote(scan, dropped.items[i].text),
					  scan_quote(scan, added.items[i].text)));
	}
}

/* The steps that do some work. Those after a plain `exit 0` never run. */
static struct pieces find_steps(struct scan *scan, const struct tasks *tasks)
{
	struct pieces steps = { 0 };
	struct regex *step =
		patterns_get(&scan->patterns, "(?:\\\\\\n|\"[^\"\\n]*+\"|'[^'\\n]*+'|[^;&|\\n]|(?<=>)&)++");
	vec_each(task, tasks)
		for (struct regex_match match = { 0 }; regex_next(step, task->body, &match);) {
			struct str text = str_trim(match.groups[0]);
			if (!steps.len || steps.items[steps.len - 1].task != task)
				if (str_is(text, "exit 0") && (task->name || text.ptr[-1] == '\n'))
					break;
			if (!str_starts(text, "--") && !scan_matches(scan, CHORE, text))
				vec_push(scan->arena, &steps, { task, text });
		}
	return steps;
}

static bool works_in(const struct pieces *steps, const struct task *task)
{
	vec_each(step, steps)
		if (step->task == task)
			return true;
	return false;
}

/* A step that gave way to another was replaced, and which of the two is stricter nobody can tell here. */
static void judge_steps(struct scan *scan, const struct tasks tasks[SIDES])
{
	struct pieces old = find_steps(scan, &tasks[BEFORE]), now = find_steps(scan, &tasks[AFTER]);
	if (without(scan->arena, &now, &old).len)
		return;
	struct pieces dropped = without(scan->arena, &old, &now);
	vec_each(step, &dropped) {
		const struct task *task = successor(scan, step->task, tasks);
		if (scan_matches(scan, CHECKER, step->text) ||
		    (!works_in(&now, task) && !str_trim(task->needs).len)) {
			report(scan, task,
			       str_format(scan->arena, "no longer runs %s", scan_quote(scan, step->text)));
			return;
		}
	}
}

struct place {
	const struct component *component;
	const struct command *command;
};

/* A command or its component may have been renamed. */
static struct place find_again(const struct config *config, struct place old)
{
	struct place best = { 0 };
	int best_score = 0;
	vec_each(component, &config->components)
		vec_each(command, &component->commands) {
			int named = same(command->name, old.command->name),
			    runs = same(command->run, old.command->run);
			int score = (same(component->name, old.component->name) +
				     same(component->path, old.component->path)) *
				    (3 * named + runs);
			if (score > best_score) {
				best = (struct place){ component, command };
				best_score = score;
			}
		}
	return best;
}

static void judge_entry(struct scan *scan, const struct task *task, const struct command *old,
			const struct command *now)
{
	if (now->advisory && !old->advisory)
		report(scan, task, "was made advisory");
	struct strings left = { 0 };
	for (enum stage stage = STAGE_EDIT; stage_names[stage]; stage++)
		if (old->stages & ~now->stages & STAGE_BIT(stage))
			strings_add(scan->arena, &left, stage_names[stage]);
	if (left.len)
		report(scan, task,
		       str_format(scan->arena, "no longer runs at %s",
				  strings_prose(scan->arena, &left, "or")));
}

static void judge_command(struct scan *scan, struct task_reader readers[SIDES], struct place old)
{
	const struct config *config = scan->config;
	struct place places[SIDES] = { old, find_again(config, old) };
	const char *name = config->components.len > 1
				   ? str_format(scan->arena, "%s/%s", old.component->name, old.command->name)
				   : old.command->name;
	if (!places[AFTER].command) {
		report(scan, &(struct task){ config->file, name }, "was removed from the checks");
		return;
	}
	struct tasks tasks[SIDES];
	for (enum side side = BEFORE; side < SIDES; side++) {
		const struct command *command = places[side].command;
		struct task start = { config->file, name, command->line, .body = str_of(command->run) };
		tasks[side] = tasks_reached(&readers[side], places[side].component->path, start);
	}
	judge_entry(scan, tasks[AFTER].items, old.command, places[AFTER].command);
	for (size_t i = 0; i < COUNT_OF(signs); i++)
		judge_sign(scan, tasks, &signs[i]);
	judge_steps(scan, tasks);
}

void tamper_scan_commands(struct scan *scan)
{
	const struct scan_file *changed = scan_find(scan, scan->config->file);
	bool matters = changed != NULL;
	vec_each(file, &scan->files)
		matters |= tasks_may_define(file->path);
	struct config old = *scan->config, now;
	struct findings errors = { 0 };
	/* A broken config is reported as such, and does not mean that every check was removed. */
	if (!matters ||
	    (changed &&
	     (!config_parse(scan->arena, changed->path, changed->sources[BEFORE].text, &old, &errors) ||
	      !config_parse(scan->arena, changed->path, changed->sources[AFTER].text, &now, &errors))))
		return;
	struct task_reader readers[SIDES] = { { scan, BEFORE }, { scan, AFTER } };
	vec_each(component, &old.components)
		vec_each(command, &component->commands)
			if (command->stages || command_is_test(command))
				judge_command(scan, readers, (struct place){ component, command });
}
