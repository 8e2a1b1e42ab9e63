#include "improve/attempt.h"

#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"

#define MAX_SOURCE MB
#define MAX_SCANNED (64 * MB) /* of one folder */

/* An editor sees neither the tests nor the solution, so a short match with the tests is chance. */
#define TEST_WORDS 12
#define ANSWER_WORDS 7
#define ANSWER_LINE_WORDS 4
#define TASK_WORDS 10

const char *const attempt_scopes[SCOPES] = { "invariant", "domain" };

bool attempt_fail(struct attempt *attempt, const struct error *err)
{
	*attempt->stall =
		(struct finding){ "improve-state", .message = str_dup(attempt->arena, str_of(err->message)),
				  .fix = "Mend that, and run the same command again; it repeats no run." };
	return false;
}

bool attempt_journal(struct attempt *attempt, struct journal_entry entry)
{
	const struct repo *repo = attempt->lab->repo;
	struct error err;
	entry.agent = attempt->lab->agent;
	entry.config_hash = attempt->lab->config->hash;
	return journal_append(attempt->arena,
			      repo ? repo : &(struct repo){ .state_dir = attempt->library.home }, &entry,
			      &err) ||
	       attempt_fail(attempt, &err);
}

void attempt_note(struct attempt *attempt, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	strings_add_new(attempt->arena, &attempt->result->notes, str_vformat(attempt->arena, format, args));
	va_end(args);
}

static void add_tests(struct phrases *set, struct str text)
{
	phrases_add(set, text, TEST_WORDS);
}

static void add_answer(struct phrases *set, struct str text)
{
	struct arena scratch = { 0 };
	struct regex *routine =
		regex_builtin(&scratch, "^\\h*(#!|#include|set -|import |from \\S+ import ).*");
	phrases_add_lines(set, regex_replace(&scratch, routine, text, ""), ANSWER_LINE_WORDS, ANSWER_WORDS);
	arena_free(&scratch);
}

static void scan(struct phrases *set, const char *dir, void (*take)(struct phrases *, struct str),
		 size_t *scanned)
{
	struct arena scratch = { 0 }, content = { 0 };
	struct strings names = dir_list(&scratch, dir);
	vec_each(name, &names) {
		const char *path = path_join(&scratch, dir, *name);
		struct str text;
		if (*scanned > MAX_SCANNED || str_among(str_of(*name), ".git node_modules .venv"))
			continue;
		if (file_is_real_dir(path)) {
			scan(set, path, take, scanned);
		} else if (file_read(&content, path, MAX_SOURCE, &text, NULL) &&
			   !memchr(text.ptr, 0, text.len)) {
			*scanned += text.len;
			take(set, text);
		}
		arena_free(&content);
	}
	arena_free(&scratch);
}

struct phrases attempt_answers(const struct attempt *attempt, struct str text)
{
	struct arena *arena = attempt->arena;
	const struct task *task = attempt->result->task;
	struct phrases set = { arena };
	if (task->tests)
		scan(&set, task->tests, add_tests, &(size_t){ 0 });
	scan(&set, path_join(arena, path_parent(arena, task->workspace), "solution"), add_answer,
	     &(size_t){ 0 });
	vec_each(pass, &attempt->result->passes)
		add_answer(&set, pass_added_lines(arena, *pass));
	/* What the executor is given anyway is no answer. */
	if (phrases_find(&set, text).len) {
		phrases_drop(&set, str_of(task->instruction));
		phrases_drop(&set, str_of(task->check));
		scan(&set, task->workspace, phrases_drop, &(size_t){ 0 });
	}
	return set;
}

bool attempt_repeats(struct str text, struct str source)
{
	struct arena scratch = { 0 };
	struct phrases set = { &scratch };
	phrases_add(&set, text, TASK_WORDS);
	bool repeats = phrases_find(&set, source).len > 0;
	arena_free(&scratch);
	return repeats;
}
