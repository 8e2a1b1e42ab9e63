#include "check/count_table.h"

#include "base/list.h"

/*
 * Every pattern is anchored at the start of a line and repeats possessively or within a bound, which keeps
 * the search linear. Indentation is matched exactly where a runner indents what tests print.
 */
#define ITEM "\\d++ [a-z][a-z ]*+"
#define ITEMS ITEM "(?:, " ITEM "){0,12}+"
#define PYTEST_ITEM \
	"\\d++ (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun)"
#define PYTEST_SUMMARY \
	"(?<list>" PYTEST_ITEM "(?:, " PYTEST_ITEM \
	"){0,12}+) in \\d++\\.\\d\\d(?:s| seconds)(?: \\([\\d:]++\\))?"
/* Tasks that prepare for tests, such as cleanTest, are named after them and run none. */
#define GRADLE_CHORE \
	"(?:assemble|bundle|clean|compile|generate|javaPreCompile|kapt|ksp|link|merge|package|process)"
#define GRADLE_TEST_TASK \
	"^(?:> Task )?(?::[\\w.-]++){0,20}:(?!" GRADLE_CHORE \
	"[A-Z])(?:test(?:\\w{0,40}UnitTest)?|\\w{1,40}Test)"

const struct summary_form summary_forms[] = {
	/* CTest, which counts a skipped test as passed and then lists it */
	{ SUMMARY_COUNTS, "% tests passed",
	  "^\\d++% tests passed(?:, (?<failed>\\d++) tests failed)? out of (?<total>\\d++)$",
	  "Test project " },
	{ SUMMARY_ONE_SKIPPED, "The following tests did not run:", "^\\t *+\\d++ - .{1,500}? \\(Skipped\\)" },
	{ SUMMARY_COUNTS, "No test", "^No (?:tests were found!!!|test configuration file found!)$" },
	/* Automake */
	{ SUMMARY_COUNTS, "Testsuite summary",
	  "^Testsuite summary.*+\\n=++\\n(?<labels># TOTAL: \\d++\\n(?:# [A-Z]++: ++\\d++\\n){6})" },
	/* nextest */
	{ SUMMARY_COUNTS, " Summary [", "^ ++Summary \\[[ \\d.]++s\\] [\\d/]++ tests? run: (?<list>.*+)",
	  "    Starting " },

	/* node:test, in TAP and in spec form */
	{ SUMMARY_COUNTS, " duration_ms ",
	  "^(?<labels>(#|ℹ) tests \\d++\\n(?:\\2 [a-z]++ \\d++\\n){5,6})\\2 duration_ms ", "TAP version " },
	/* tap and tape */
	{ SUMMARY_COUNTS, "# { total: ", "^# \\{ (?<labels>total: .*+)", "TAP version " },
	{ SUMMARY_COUNTS, "# pass  ",
	  "^# tests (?<total>\\d++)\\n# pass  \\d++(?<labels>(?:\\n# [a-z]++ ++\\d++$){0,3})",
	  "TAP version " },
	/* Jest */
	{ SUMMARY_BROKEN, "Test Suites: ", "^Test Suites: \\d++ failed.*+\\nTests: " },
	{ SUMMARY_COUNTS, "Test Suites: ", "^Test Suites: .*+\\nTests: ++(?<list>" ITEMS ")$" },
	{ SUMMARY_COUNTS, "No tests found", "^No tests found(?:, exiting| related to files changed)" },
	/* Vitest */
	{ SUMMARY_BROKEN, "Test Files  ", "^ *+Test Files  \\d++ failed" },
	{ SUMMARY_COUNTS, "Test Files  ",
	  "^ *+Test Files  .*+\\n ++Tests  (?:no tests|(?<list>\\d[\\w |]*+)\\(\\d++\\))$", " RUN  v" },
	{ SUMMARY_COUNTS, "No test files found", "^(?:Error: )?No test files found" }, /* Mocha and tap too */
	/* Mocha */
	{ SUMMARY_COUNTS, " passing (",
	  "^  (?<list>\\d++ passing \\(\\d++[a-z]++\\)(?:\\n  \\d++ pending)?(?:\\n  \\d++ failing)?)$" },

	/* AVA */
	{ SUMMARY_COUNTS, "  ─\n",
	  "^(?<list>(?:  \\d++ (?:tests? (?:passed|failed|skipped|todo)|known failures?|hooks? failed"
	  "|uncaught exceptions?|unhandled rejections?)(?:\\n|\\z)){1,8})" },
	{ SUMMARY_COUNTS, "find any files to test", "^  \\S++ Could\\S++ find any files to test" },
	{ SUMMARY_COUNTS, "No tests found in ", "^  \\S++ No tests found in " },
	/* Jasmine */
	{ SUMMARY_COUNTS, " spec", "^(?<list>\\d++ specs?, \\d++ failures?(?:, \\d++ pending specs?)?)$",
	  "Started\n" },
	{ SUMMARY_COUNTS, "No specs found", "^No specs found$" },
	/* Playwright, which lists the tests under each number but the passed and the skipped */
	{ SUMMARY_COUNTS, " › ", "^  (?<list>\\d++ (?:failed|interrupted))(?=\\n    \\S.{0,500}? › )" },
	{ SUMMARY_COUNTS, " flaky\n", "^  (?<total>\\d++) flaky(?=\\n    \\S.{0,500}? › )" },
	{ SUMMARY_COUNTS, "Running ",
	  "^  (?<list>\\d++ (?:skipped$|did not run$|passed(?= \\([\\d.]++m?[smh]\\)$)))" },
	{ SUMMARY_COUNTS, "Error: No tests found", "^Error: No tests found" },
	/* bun */
	{ SUMMARY_COUNTS, " fail\n",
	  "^(?<list> *+\\d++ pass\\n(?: *+\\d++ [a-z][a-z ]*+\\n){0,4}? *+\\d++ fail$(?:\\n *+\\d++ errors?$)?)",
	  "bun test v" },
	{ SUMMARY_COUNTS, "No tests found!", "^No tests found!$" },
	{ SUMMARY_COUNTS, "0 test files matching", "^error: 0 test files matching" },

	/* pytest */
	{ SUMMARY_COUNTS, "= test session starts =", "^=++ " PYTEST_SUMMARY " =++$",
	  "= test session starts =" },
	/* With -q it has no frame, so a failure counts only along with the list of what failed */
	{ SUMMARY_COUNTS, "= short test summary info =", "^" PYTEST_SUMMARY "$" },
	{ SUMMARY_COUNTS, " in ", "^(?=\\d++ [a-z])(?!.{0,200}? (?:failed|error))" PYTEST_SUMMARY "$" },
	{ SUMMARY_COUNTS, "no tests ran in ", "^(?:=++ )?no tests ran in \\d" },
	{ SUMMARY_DOUBT, "INTERNALERROR>", "^INTERNALERROR>" },
	/* unittest */
	{ SUMMARY_COUNTS, "\nRan ",
	  "^Ran (?<total>\\d++) tests? in [\\d.]++s\\n\\n(?:OK|FAILED|NO TESTS RAN)(?: \\((?<labels>.*+))?$" },

	/* cargo test: one line for each binary, and one for the documentation */
	{ SUMMARY_COUNTS, "test result: ", "^test result: (?:ok|FAILED)\\. (?<list>\\d++ passed; .*+)",
	  "\nrunning " },
	/* go test, whose other lines count.c reads */
	{ SUMMARY_COUNTS, "no packages to test", "^no packages to test$" },

	/* Maven Surefire and Failsafe; the line for one class goes on with its time */
	{ SUMMARY_COUNTS, "Tests run: ",
	  "^(?:\\[[A-Z]++\\] )?(?<labels>Tests run: \\d++, Failures: \\d++, Errors: \\d++, Skipped: \\d++)"
	  "(?:, Flakes: \\d++)?$" },
	{ SUMMARY_COUNTS, "[INFO] ", "^\\[INFO\\] (?:No tests to run|Tests are skipped)\\.$" },
	/* Gradle, which prints a count only if a test failed, even one that passed when tried again */
	{ SUMMARY_COUNTS, "BUILD FAILED",
	  "^(?<list>\\d++ tests? completed, \\d++ failed(?:, \\d++ skipped)?)$" },
	{ SUMMARY_COUNTS, "est ", GRADLE_TEST_TASK " (?:NO-SOURCE|SKIPPED)$" },
	{ SUMMARY_DOUBT, "BUILD SUCCESSFUL", GRADLE_TEST_TASK "(?: UP-TO-DATE| FROM-CACHE)?$" },

	/* dotnet test: the console logger, its detailed form, the terminal logger and the testing platform */
	{ SUMMARY_COUNTS, "- Failed: ",
	  "^(?:Passed|Failed|Skipped)! ++- (?<labels>Failed: ++\\d++, Passed: ++\\d++, Skipped: ++\\d++)" },
	{ SUMMARY_COUNTS,
	  "Total tests: ", "^(?<labels>Total tests: \\d++(?:\\n ++(?:Passed|Failed|Skipped): \\d++){1,3})$" },
	{ SUMMARY_COUNTS, "Test summary: ", "^Test summary: (?<labels>total: .*+)" },
	{ SUMMARY_BROKEN, "Test run summary: ", "^  error: [1-9]\\d*+$" },
	{ SUMMARY_COUNTS, "Test run summary: ",
	  "^Test run summary: .*+\\n(?:.*+\\n){0,200}?(?<labels>  total: \\d++(?:\\n  [a-z]++: \\d++$){3})" },
	{ SUMMARY_COUNTS, "No test ", "^No test (?:is available in|matches the given testcase filter) " },

	/* PHPUnit and Pest */
	{ SUMMARY_COUNTS, "OK (", "^OK \\((?<total>\\d++) tests?, \\d++ assertions?\\)",
	  " by Sebastian Bergmann" },
	{ SUMMARY_COUNTS, ", Assertions: ", "^(?<labels>Tests: \\d++, Assertions: .*+)" },
	{ SUMMARY_COUNTS, "No tests executed!", "^No tests executed!" },
	{ SUMMARY_COUNTS, "  Tests:  ", "^  Tests:  ++(?<list>" ITEMS ")(?:\\(\\d++ assertions?\\))?$" },
	{ SUMMARY_COUNTS, "INFO  No tests found", "^ ++INFO  No tests found" },

	/* RSpec; Minitest and test-unit */
	{ SUMMARY_BROKEN, "occurred outside of examples",
	  "^\\d++ examples?, .{1,100} occurred outside of examples$" },
	{ SUMMARY_COUNTS, " example",
	  "^(?<list>\\d++ examples?, \\d++ failures?(?:, \\d++ pending)?)(?:,|$)" },
	{ SUMMARY_COUNTS, " assertions, ",
	  "^(?<list>\\d++ (?:runs|tests), \\d++ assertions, \\d++ failures, " ITEMS ")$", "# Running:" },

	/* GoogleTest */
	{ SUMMARY_COUNTS, "[  PASSED  ] ", "^\\[  PASSED  \\] (?<total>\\d++) tests?\\.$" },
	{ SUMMARY_COUNTS, "[  SKIPPED ] ", "^\\[  SKIPPED \\] (?<skipped>\\d++) tests?, listed below:$" },
	{ SUMMARY_COUNTS, "[  FAILED  ] ", "^\\[  FAILED  \\] (?<failed>\\d++) tests?, listed below:$" },
	/* bats, in its pretty form */
	{ SUMMARY_COUNTS, " failure", "^(?<list>\\d++ tests?, \\d++ failures?(?:, " ITEM "){0,3})$" },

	/* Any script's own total */
	{ SUMMARY_LOOSE, " passed",
	  "^[ =*#-]*+(?:(?i:tests?|results?|summary|total): ++)?(?=.{0,100}\\d (?:tests? )?passed)(?=.{0,100}\\d (?:tests? )?failed)"
	  "(?<list>" ITEMS ")(?:[ .=*]*+$|[(\\d])" },

	/* A build or a load that failed */
	{ SUMMARY_DOUBT, "BUILD FAIL", "^(?:\\[INFO\\] BUILD FAILURE|BUILD FAILED)" },
	{ SUMMARY_DOUBT, "Error", "^ *+(?:[A-Z]\\w{0,40})?Error(?: \\[\\w++\\])?: " },
	{ SUMMARY_DOUBT, "error",
	  "(?:: |- |PHP [A-Za-z]{5} )error(?: [A-Z]++\\d++)?: |^error(?:\\[E\\d++\\]:|: could not compile)" },
};

const size_t summary_form_count = COUNT_OF(summary_forms);

const char *const *const outcome_words[OUTCOME_COUNT] = {
	[OUTCOME_PASSED] = WORDS("pass", "passed", "passing", "test passed", "tests passed", "succeeded",
				 "xpassed", "deprecated"),
	[OUTCOME_FAILED] =
		WORDS("fail", "failed", "failing", "test failed", "tests failed", "failure", "failures",
		      "error", "errors", "cancelled", "interrupted", "timed out", "xpass",
		      "unexpected successes", "hook failed", "hooks failed", "uncaught exception",
		      "uncaught exceptions", "unhandled rejection", "unhandled rejections"),
	[OUTCOME_SKIPPED] =
		WORDS("skip", "skips", "skipped", "test skipped", "tests skipped", "todo", "todos",
		      "test todo", "tests todo", "pending", "pendings", "pending spec", "pending specs",
		      "ignored", "incomplete", "omissions", "did not run", "not run", "xfail", "xfailed",
		      "expected fail", "expected failures", "known failure", "known failures"),
	[OUTCOME_TOTAL] = WORDS("total", "test", "tests", "tests run", "total tests", "test completed",
				"tests completed", "runs", "example", "examples", "spec", "specs"),
};
