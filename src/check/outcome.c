#include "check/outcome.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "check/gradle.h"
#include "check/output.h"
#include "check/results.h"

#define MAX_FINDINGS 50
#define MAX_LOGS 200
#define MAX_LOG_BYTES (100 * MB)
#define FLOOD_SAMPLE (256 * KB)

void outcome_set(struct check *check, enum check_outcome outcome, const char *reason, const char *fix)
{
	bool is_fault = outcome == CHECK_FAILED || outcome == CHECK_TIMED_OUT;
	check->outcome = outcome;
	check->verdict = outcome == CHECK_PASSED ? APPROVE : is_fault ? REVISE : ABSTAIN;
	check->reason = reason;
	check->fix = fix;
}

/* `complaint` may well be about the very program that `setup` starts with. */
static const char *install_advice(struct arena *arena, const struct check *check, const char *complaint)
{
	const struct command *setup = component_command(check->component, "setup");
	bool may_help =
		setup &&
		!strstr(complaint, str_format(arena, " %.*s: ", (int)strcspn(setup->run, " "), setup->run));
	return may_help ? "Install it; 'rein run setup' may do that." : "Install it, or put it on PATH.";
}

/* NULL unless the component has a NAME-fix for this NAME or NAME-file. */
static const char *mend_advice(struct arena *arena, const struct check *check)
{
	struct str name = str_of(check->command->name);
	name.len -= str_ends(name, "-file") ? strlen("-file") : 0;
	const char *mender = str_format(arena, "%.*s-fix", STR_ARG(name));
	if (!component_command(check->component, mender))
		return NULL;
	return str_format(arena, "This may mend it: rein run %s --component %s",
			  text_shell_quote(arena, mender), text_shell_quote(arena, check->component->name));
}

static const char *describe_failures(struct arena *arena, const struct test_count *tests, int status)
{
	const char *share =
		tests->is_floor
			? text_count(arena, (size_t)tests->failed, "test")
			: str_format(arena, "%ld of %s", tests->failed,
				     text_count(arena, (size_t)(tests->passed + tests->failed), "test"));
	return status ? share : str_format(arena, "%s, although it exited with 0", share);
}

static void judge_exit(struct arena *arena, int status, struct check *check)
{
	const struct test_count *tests = &check->tests;
	bool some_ran = tests->passed + tests->failed > 0;
	const char *missing = status && !some_ran
				      ? output_missing_tool(arena, check->shell_line, status, check->output)
				      : NULL;
	if (missing)
		outcome_set(check, CHECK_CANNOT_RUN, text_line(arena, str_of(missing), 200),
			    install_advice(arena, check, missing));
	else if (tests->known && !some_ran)
		outcome_set(check, CHECK_NO_TESTS,
			    tests->skipped ? str_format(arena, "all %ld were skipped", tests->skipped)
					   : "the runner found none",
			    "Write a test, or correct the command.");
	else if (tests->failed)
		outcome_set(check, CHECK_FAILED, describe_failures(arena, tests, status), NULL);
	else if (status)
		outcome_set(check, CHECK_FAILED, str_format(arena, "exit status %d", status),
			    mend_advice(arena, check));
	else
		outcome_set(check, CHECK_PASSED, NULL, NULL);
}

static void count(struct arena *arena, const struct repo *repo, int status,
		  const struct strings *reports_before, struct check *check)
{
	results_read(arena, repo, reports_before, check);
	/* A runner that cannot even compile the tests may still write an empty report. */
	struct arena scratch = { 0 };
	if (!check->tests.known || (status && !check->tests.passed && !check->tests.failed))
		check->tests = count_tests(&scratch, check->output);
	if (!check->tests.known)
		check->tests =
			gradle_count(&scratch, repo_path(arena, repo, check->component->path), check->output);
	arena_free(&scratch);
}

void outcome_judge(struct arena *arena, const struct repo *repo, const struct proc_result *result,
		   const struct strings *reports_before, struct check *check)
{
	check->output = text_plain(arena, result->end == PROC_FLOODED ? text_head(result->out, FLOOD_SAMPLE)
								      : result->out);
	check->tests = (struct test_count){ 0 };
	check->findings.len = check->results.len = 0;
	check->note = NULL;
	switch (result->end) {
	case PROC_EXITED:
		if (command_is_test(check->command))
			count(arena, repo, result->status, reports_before, check);
		judge_exit(arena, result->status, check);
		break;
	case PROC_SIGNALLED:
		outcome_set(check, CHECK_FAILED, str_format(arena, "killed by signal %d", result->status),
			    NULL);
		break;
	case PROC_TIMED_OUT:
		outcome_set(
			check, CHECK_TIMED_OUT,
			str_format(arena, "ended after %s", clock_duration(arena, result->ms)),
			"Look for an endless loop, a prompt or a watch mode. If it is only slow, its 'timeout' must be raised.");
		break;
	case PROC_FLOODED:
		outcome_set(check, CHECK_FAILED,
			    str_format(arena, "ended after %d MB of output", CHECK_MAX_OUTPUT_MB),
			    "Look for a loop that prints, or make the command quieter.");
		break;
	case PROC_NOT_STARTED:
		outcome_set(check, CHECK_CANNOT_RUN,
			    str_format(arena, "cannot start sh: %s", strerror(result->status)), NULL);
		break;
	}
	if (check->outcome == CHECK_FAILED && !check->findings.len) {
		struct output_origin origin = { repo->root, check->component->path, check->command->name };
		output_locate(arena, &origin, check->output, MAX_FINDINGS, &check->findings);
	}
}

void outcome_keep_log(struct arena *arena, const struct repo *repo, struct check *check)
{
	const char *name = check->command->name;
	const char *id =
		hash_words(arena, WORDS(repo->root, check->component->name, name, check->shell_line));
	bool plain_name = text_is_shell_safe(name) && !strchr(name, '/');
	const char *path =
		str_format(arena, "%s/logs/%.40s-%.8s.log", repo->state_dir, plain_name ? name : "check", id);
	if (!check->output.len)
		return;
	/* ext4 sends a file to the disk if it is renamed over another, which can take longer than a rule. */
	unlink(path);
	if (file_store(path, check->output, NULL)) {
		check->log = path;
		dir_trim(path_parent(arena, path), MAX_LOGS, MAX_LOG_BYTES);
	}
}
