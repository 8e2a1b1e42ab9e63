/* The features of a trajectory. */
#include "unit.h"

#include "base/buf.h"
#include "base/table.h"
#include "records/feature.h"

static struct trajectory run;

static void say(enum step_source source, const char *message)
{
	vec_push(arena, &run.steps, { source, .message = str_of(message) });
}

static void start(void)
{
	run = (struct trajectory){ "claude", .cwd = "/project" };
	say(SOURCE_USER, "Do it.");
}

static struct trajectory_call *call(enum tool_kind kind, const char *input, enum call_end end,
				    const char *output)
{
	say(SOURCE_AGENT, "");
	struct trajectory_step *step = &run.steps.items[run.steps.len - 1];
	vec_push(arena, &step->calls,
		 { .name = "tool",
		   .kind = kind,
		   .command = str_of(kind == TOOL_SHELL ? input : ""),
		   .paths = kind == TOOL_SHELL ? (struct strings){ 0 } : strings_of(arena, WORDS(input)),
		   .input_digest = table_hash(str_of(input)),
		   .output_digest = table_hash(str_of(output)),
		   .end = end,
		   .output = str_of(output) });
	return step->calls.items;
}

static void works(const char *command)
{
	call(TOOL_SHELL, command, CALL_SUCCEEDED, "");
}

static void fails(const char *command, const char *output)
{
	call(TOOL_SHELL, command, CALL_FAILED, output);
}

static void edits(const char *path)
{
	call(TOOL_EDIT, path, CALL_SUCCEEDED, "");
}

/* "VALUE at STEP STEP", or "unknown". */
static const char *measure(const char *name, const char *argument)
{
	struct feature_value result = feature_measure(features_of(arena, &run), feature_find(name), argument);
	struct buf out = { .arena = arena };
	buf_printf(&out, "%ld%s", (long)result.value, result.steps.len ? " at" : "");
	vec_each(step, &result.steps)
		buf_printf(&out, " %ld", (long)*step);
	return result.known ? buf_cstr(&out) : "unknown";
}

#define assert_feature(name, argument, expected) assert_string_equal(measure(name, argument), expected)

TEST(errors_are_counted_by_their_text_even_behind_a_pipe)
{
	start();
	fails("python3 -m pytest", "/usr/bin/python3: No module named pytest");
	call(TOOL_SHELL, "python3 -m pytest | tail", CALL_SUCCEEDED,
	     "/usr/bin/python3: No module named pytest");
	call(TOOL_SHELL, "cat notes.md", CALL_SUCCEEDED, "If you see No module named pytest, ...");
	fails("git push", "fatal: no remote 1");
	fails("git push", "fatal: no remote 2");
	assert_feature("error_count", "No module named pytest", "2 at 2 3");
	assert_feature("error_count", NULL, "4 at 2 3 5 6");
	assert_feature("guessed_commands", "pytest", "2 at 2 3");
	assert_feature("repeated_errors", NULL, "2 at 3 6");
}

TEST(what_a_transcript_does_not_tell_is_unknown_and_not_zero)
{
	start();
	works("ls");
	assert_feature("error_count", NULL, "0");
	assert_feature("tokens", NULL, "unknown");
	assert_feature("duration_ms", NULL, "unknown");
	assert_feature("calls_before_edit", NULL, "unknown");
	call(TOOL_SHELL, "make", CALL_UNKNOWN, "");
	assert_feature("error_count", NULL, "unknown");
	assert_feature("red_stops", NULL, "unknown");
	assert_feature("tool_calls", NULL, "2");
	run.damage.broken_lines = 1;
	for (const struct feature *feature = feature_table; feature->name; feature++)
		assert_feature(feature->name, NULL, "unknown");
	assert_null(feature_find("luck"));
}

TEST(a_stop_is_judged_by_the_last_check_after_the_last_edit)
{
	start();
	works("npm test");
	edits("/project/src/a.ts");
	say(SOURCE_AGENT, "Done.");
	say(SOURCE_USER, "Again.");
	works("cat >src/a.ts <<END\nnpm test\nEND");
	fails("cd web && npm run test:unit", "1 failing");
	say(SOURCE_AGENT, "Done.");
	say(SOURCE_USER, "Again.");
	edits("src/a.ts");
	works("uv run pytest");
	edits("README.md");
	edits("/tmp/scratch.py");
	say(SOURCE_AGENT, "Done.");
	assert_feature("unchecked_stops", NULL, "1 at 4");
	assert_feature("red_stops", NULL, "1 at 8");
	assert_feature("calls_before_edit", NULL, "1 at 2");
}

TEST(only_the_status_of_a_check_can_be_hidden)
{
	start();
	works("go test ./... 2>&1 | tail -5");
	works("set -o pipefail; go test ./... | tail -5");
	works("grep test x | head");
	works("echo 'npm test | tail'; yes | ./scripts/run-tests.sh");
	works("(cd web && npx tsc) | grep error");
	assert_feature("hidden_statuses", NULL, "2 at 2 6");
	assert_feature("hidden_statuses", "tsc", "1 at 6");
}

TEST(loops_and_seesaws_need_the_same_results)
{
	start();
	for (int i = 0; i < 3; i++) {
		fails("make", "1");
		works("cat Makefile");
	}
	for (int i = 0; i < 3; i++)
		fails("make all", i % 2 ? "odd" : "even");
	assert_feature("loops", "make", "1 at 6");
	assert_feature("seesaws", NULL, "1 at 5");
}

TEST(a_use_is_a_run_and_not_a_mention)
{
	start();
	works("cat scripts/run-tests");
	works("bash scripts/run-tests -q && git status");
	works("timeout 9 ./scripts/run-tests");
	call(TOOL_SHELL, "scripts/run-tests", CALL_DENIED, "");
	call(TOOL_OTHER, "", CALL_SUCCEEDED, "")->skill = "tidy";
	works("sed -n 1,99p .agents/skills/tidy/SKILL.md");
	call(TOOL_READ, ".claude/skills/untidy/SKILL.md", CALL_SUCCEEDED, "");
	call(TOOL_OTHER, "", CALL_SUCCEEDED, "")->subagent = "scout";
	fails("curl example.test", "curl: (6) Could not resolve host: example.test");
	assert_feature("script_runs", "run-tests", "2 at 3 4");
	assert_feature("command_runs", "git status", "1 at 3");
	assert_feature("command_runs", "git stat", "0");
	assert_feature("skill_uses", "tidy", "2 at 6 7");
	assert_feature("subagent_uses", "scout", "1 at 9");
	assert_feature("denied_calls", NULL, "1 at 5");
	assert_feature("refused_connections", NULL, "1 at 10");
}

RUN_TESTS(CASE(errors_are_counted_by_their_text_even_behind_a_pipe),
	  CASE(what_a_transcript_does_not_tell_is_unknown_and_not_zero),
	  CASE(a_stop_is_judged_by_the_last_check_after_the_last_edit),
	  CASE(only_the_status_of_a_check_can_be_hidden), CASE(loops_and_seesaws_need_the_same_results),
	  CASE(a_use_is_a_run_and_not_a_mention))
