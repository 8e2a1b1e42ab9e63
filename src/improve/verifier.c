#include "improve/verifier.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "base/tree.h"
#include "improve/task.h"
#include "improve/worker_inside.h"

#define SCRIPT "test.sh"
#define MAX_SOURCE TASK_MAX_SCRIPT
#define MAX_REWARD (64 * KB)
#define MAX_OUTPUT (256 * MB)
#define KILLED 137

/* The regular files below `dir` that are small enough to be sources. */
static void list_sources(struct arena *arena, const char *dir, struct strings *files)
{
	struct strings names = dir_list(arena, dir);
	vec_each(name, &names) {
		const char *path = path_join(arena, dir, *name);
		struct stat info;
		if (file_is_real_dir(path))
			list_sources(arena, path, files);
		else if (lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
			 (size_t)info.st_size <= MAX_SOURCE)
			strings_add(arena, files, path);
	}
}

static bool prepare(struct arena *arena, const char *tests, const char *to, bool *promises_reward,
		    struct error *err)
{
	struct str text;
	if (!dir_make(to, err) || !tree_copy(path_resolve(arena, tests), to, NULL, err) ||
	    !file_read(arena, path_join(arena, tests, SCRIPT), MAX_SOURCE, &text, err))
		return false;
	/* It may be a symlink to a script that several tasks share. */
	if (!file_store(path_join(arena, to, SCRIPT), text, err))
		return false;
	struct regex *promise =
		regex_builtin(arena, "^(?![ \\t]*#).*(?:logs/verifier/reward|\\breward\\.(?:txt|json)\\b)");
	struct strings files = { 0 };
	list_sources(arena, to, &files);
	*promises_reward = false;
	vec_each(file, &files)
		*promises_reward =
			*promises_reward || (file_read(arena, *file, MAX_SOURCE, &text, NULL) &&
					     str_contains(text, "reward") && regex_test(promise, text));
	return true;
}

bool verifier_prepare(const char *tests, const char *to, bool *promises_reward, struct error *err)
{
	struct arena scratch = { 0 };
	bool ok = prepare(&scratch, tests, to, promises_reward, err);
	arena_free(&scratch);
	return ok;
}

/* Without a sandbox, Harbor's paths would be the machine's own. */
static bool relocate(struct arena *arena, const char *tests, const char *root, struct error *err)
{
	struct regex *top =
		regex_builtin(arena, "(?:^|[\\s=<>(:,\\[-])[\"']?\\K/(?=(?:app|tests|logs)(?![\\w.-]))");
	struct strings files = { 0 };
	list_sources(arena, tests, &files);
	vec_each(file, &files) {
		struct str text;
		if (file_read(arena, *file, MAX_SOURCE, &text, NULL) && strlen(text.ptr) == text.len &&
		    regex_test(top, text) &&
		    !file_replace(*file, regex_replace(arena, top, text, str_format(arena, "%s/", root)),
				  0600, err))
			return false;
	}
	return true;
}

/* As the kernel would start it, but a missing interpreter must not look like a failed test. */
static const char *const *command_of(struct arena *arena, const char *outer, const char *inner)
{
	struct strings argv = { 0 };
	struct str text = { 0 }, line = { 0 };
	file_read(arena, outer, MAX_SOURCE, &text, NULL);
	if (str_skip(&text, "#!") && str_next_line(&text, &line))
		for (struct str word; str_next(&line, ' ', &word);)
			if (word.len && !str_ends(word, "/env") && !str_is(word, "-S"))
				strings_add(arena, &argv, str_dup(arena, word));
	if (!argv.len)
		strings_add(arena, &argv, "bash");
	strings_add(arena, &argv, inner);
	strings_add(arena, &argv, NULL);
	return argv.items;
}

static bool read_number(struct arena *arena, struct str text, const char *name, double *score,
			struct error *why)
{
	text = str_trim(str_without_bom(text));
	if (!regex_test(regex_builtin(arena, "\\A[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?\\z"), text))
		return error_fail(why, "%s holds '%s', which is not a number", name,
				  text_line(arena, text, 40));
	*score = strtod(str_dup(arena, text), NULL);
	return (*score >= 0 && *score <= 1) ||
	       error_fail(why, "%s holds %s, which is not from 0 to 1", name, text_line(arena, text, 40));
}

/* Of named rewards: the one called "reward", or the only one. */
static bool read_named(struct arena *arena, struct str text, double *score, struct error *why)
{
	struct error syntax;
	json_object *value = json_parse(arena, text, &syntax);
	if (!value)
		return error_fail(why, "reward.json is not JSON: %s", syntax.message);
	struct strings names = json_keys(arena, value);
	if (names.len > 1 && !strings_have(&names, "reward"))
		return error_fail(why, "reward.json has several rewards, and none is called 'reward'");
	if (names.len)
		value = json_get(value, names.len == 1 ? names.items[0] : "reward");
	return read_number(arena, str_of(json_compact(arena, value)), "reward.json", score, why);
}

static bool read_score(struct worker *worker, const char *logs, int status, double *score, struct error *why)
{
	struct arena *arena = worker->arena;
	struct str text;
	double named = 0;
	bool has_plain = file_exists(path_join(arena, logs, "reward.txt"));
	bool has_named = file_exists(path_join(arena, logs, "reward.json"));
	if (!has_plain && !has_named) {
		*score = status == 0;
		return !worker->job.promises_reward ||
		       error_fail(
			       why,
			       "the hidden tests name a reward file, but ended with status %d and wrote none",
			       status);
	}
	if (has_named && !(sandbox_read(arena, logs, "reward.json", MAX_REWARD, &text, why) &&
			   read_named(arena, text, &named, why)))
		return false;
	*score = named;
	if (has_plain && !(sandbox_read(arena, logs, "reward.txt", MAX_REWARD, &text, why) &&
			   read_number(arena, text, "reward.txt", score, why)))
		return false;
	return !has_named || *score == named || error_fail(why, "reward.txt and reward.json differ");
}

static bool judge(struct worker *worker, const struct sandbox *box, const char *logs,
		  const struct proc_result *tests, double *score, struct error *why)
{
	struct arena *arena = worker->arena;
	if (tests->end == PROC_TIMED_OUT)
		return error_fail(why, "the hidden tests ran out of time after %s",
				  clock_duration(arena, worker->job.verifier_seconds * 1000));
	if (!sandbox_began(box))
		return error_fail(why, "the hidden tests could not start: %s",
				  text_line(arena, tests->out, 300));
	if (tests->end == PROC_FLOODED)
		return error_fail(why, "the hidden tests printed too much");
	if (tests->end != PROC_EXITED || tests->status == KILLED)
		return error_fail(why, "the hidden tests were killed");
	return read_score(worker, logs, tests->status, score, why);
}

bool worker_verify(struct worker *worker, struct error *err)
{
	struct arena *arena = worker->arena;
	const struct lab_job *job = &worker->job;
	struct sandbox box;
	if (!worker_restore(worker, &box, lab_result_dir(arena, worker->plan.store, job->key), err))
		return false;
	const char *tests = path_join(arena, box.dir, "tests"),
		   *logs = path_join(arena, box.dir, "logs/verifier");
	if (!tree_copy(str_format(arena, "%s/" ROUND_TESTS "/%s", worker->round, job->tests), tests, NULL,
		       err) ||
	    !dir_make(logs, err) || (!worker->plan.isolated && !relocate(arena, tests, box.dir, err)))
		return false;
	const char *inner = sandbox_show(&box, tests, "/tests", true);
	sandbox_show(&box, logs, "/logs/verifier", true);
	sandbox_set(&box, "TEST_DIR", inner);
	struct proc_spec spec = sandbox_spec(
		&box, command_of(arena, path_join(arena, tests, SCRIPT), path_join(arena, inner, SCRIPT)));
	spec.timeout_ms = job->verifier_seconds * 1000;
	spec.max_output = MAX_OUTPUT;
	spec.merge_output = true;
	struct proc_result result = worker_await(worker, &spec, NULL, NULL);
	if (worker_was_stopped(worker))
		return true;

	const char *stem = lab_reward_stem(arena, worker->plan.store, job->key, job->tests);
	struct error why;
	double score;
	worker->record.ms = result.ms;
	if (!worker_log(worker, str_format(arena, "%s.log", stem), &result, err))
		return false;
	if (!judge(worker, &box, logs, &result, &score, &why)) {
		worker->record.why = str_dup(arena, str_of(why.message));
		return true;
	}
	worker->record.score = str_format(arena, "%.15g", score);
	return lab_record_write(str_format(arena, "%s.json", stem), &worker->record, err);
}
