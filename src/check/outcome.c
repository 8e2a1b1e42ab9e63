#include "check/outcome.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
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

static const char *install_advice(const struct check *check)
{
	return component_command(check->component, "setup") ? "Install it; 'rein run setup' may do that."
							    : "Install it, or put it on PATH.";
}

static void judge_exit(struct arena *arena, int status, struct check *check)
{
	const struct test_count *tests = &check->tests;
	bool some_ran = tests->passed + tests->failed > 0;
	const char *missing = status && !some_ran
				      ? output_missing_tool(arena, check->shell_line, status, check->output)
				      : NULL;
	const char *failures = str_format(arena, "%ld of %s", tests->failed,
					  text_count(arena, (size_t)(tests->passed + tests->failed), "test"));

	if (missing)
		outcome_set(check, CHECK_CANNOT_RUN, text_line(arena, str_of(missing), 200),
			    install_advice(check));
	else if (tests->known && !some_ran)
		outcome_set(check, CHECK_NO_TESTS,
			    tests->skipped ? str_format(arena, "all %ld were skipped", tests->skipped)
					   : "the runner found none",
			    "Write a test, or correct the command.");
	else if (tests->failed)
		outcome_set(check, CHECK_FAILED,
			    str_format(arena, status ? "%s" : "%s, although it exited with 0", failures),
			    NULL);
	else if (status)
		outcome_set(check, CHECK_FAILED, str_format(arena, "exit status %d", status), NULL);
	else
		outcome_set(check, CHECK_PASSED, NULL, NULL);
}

void outcome_judge(struct arena *arena, const struct repo *repo, const struct proc_result *result,
		   const struct strings *reports_before, struct check *check)
{
	check->output = text_plain(arena, result->end == PROC_FLOODED ? text_head(result->out, FLOOD_SAMPLE)
								      : result->out);
	check->tests = (struct test_count){ 0 };
	check->findings.len = 0;
	switch (result->end) {
	case PROC_EXITED:
		if (command_is_test(check->command)) {
			results_read(arena, repo, reports_before, check);
			/* A runner that cannot even compile the tests may still write an empty report. */
			if (!check->tests.known ||
			    (result->status && !check->tests.passed && !check->tests.failed))
				check->tests = count_tests(arena, check->output);
		}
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
	if (check->output.len && file_store(path, check->output, NULL)) {
		check->log = path;
		dir_trim(path_parent(arena, path), MAX_LOGS, MAX_LOG_BYTES);
	}
}
