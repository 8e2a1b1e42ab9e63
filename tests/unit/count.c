#include "unit.h"

#include <time.h>

#include "base/buf.h"
#include "base/file.h"
#include "check/count.h"

/* `expected` is "passed/failed/skipped", or "unknown". */
struct sample {
	const char *expected, *output;
};

#define NODE(mark, pass, fail, skip) \
	mark " tests 9\n" mark " suites 1\n" mark " pass " pass "\n" mark " fail " fail "\n" mark \
	     " cancelled 0\n" mark " skipped " skip "\n" mark " todo 0\n" mark " duration_ms 5.1\n"
#define PYTEST_START "===== test session starts =====\nplatform linux\n"
#define CARGO(status, counts) \
	"\nrunning 4 tests\n\ntest result: " status ". " counts \
	"; 0 measured; 7 filtered out; finished in 0.10s\n"
#define JEST_LOOKALIKE "Test Suites: 1 passed, 1 total\nTests:       9 failed, 9 total\n"

static const char *counted(struct str output)
{
	struct test_count count = count_tests(arena, output);
	return count.known ? str_format(arena, "%ld/%ld/%ld", count.passed, count.failed, count.skipped)
			   : "unknown";
}

static void check_samples(const struct sample *samples, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *actual = counted(str_of(samples[i].output));
		if (!same(actual, samples[i].expected))
			fail_msg("%s instead of %s for:\n%s", actual, samples[i].expected, samples[i].output);
	}
}

TEST(javascript_runners_are_counted)
{
	static const struct sample samples[] = {
		{ "2/1/1", "TAP version 13\nok 1 - a\nnot ok 2 - b\n1..2\n" NODE("#", "2", "1", "1") },
		{ "2/1/1", "✔ a (1ms)\n" NODE("ℹ", "2", "1", "1") "\n✖ failing tests:\n" },
		{ "2/1/2",
		  "Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 1 todo, 2 passed, 5 total\n" },
		{ "2/1/1", " Test Files  1 failed (1)\n      Tests  1 failed | 2 passed | 1 skipped (4)\n" },
		{ "2/1/1", "\n  2 passing (11ms)\n  1 pending\n  1 failing\n\n  1) c:\n" },
		{ "1/0/0", "  ✔ a\n  ─\n\n  1 test passed" },
		{ "0/2/1", "  ─\n\n  1 test failed\n  1 test skipped\n  1 uncaught exception\n" },
		{ "2/1/1",
		  "TAP version 14\n1..1\nnot ok 1 - u.js\n# { total: 4, pass: 2, fail: 1, skip: 1 }\n" },
		{ "2/1/1", "TAP version 13\nok 1\n\n1..4\n# tests 4\n# pass  3\n# skip  1\n# fail  1\n" },
		{ "2/1/1",
		  "Started\n..*F\n\n4 specs, 1 failure, 1 pending spec\nFinished in 0.012 seconds\n" },
		{ "1/1/3",
		  "Running 5 tests using 1 worker\n\n  1 failed\n    a.spec.js:2:1 › c ──\n  1 skipped\n"
		  "  2 did not run\n  1 passed (2.1s)\n" },
		{ "2/1/1",
		  "bun test v1.5.0\n\n 2 pass\n 1 skip\n 1 fail\n 3 expect() calls\nRan 4 tests across 1 file.\n" },
	};
	check_samples(samples, COUNT_OF(samples));
}

TEST(other_runners_are_counted)
{
	static const struct sample samples[] = {
		{ "2/2/1", PYTEST_START
		  "=== 1 failed, 2 passed, 1 skipped, 3 warnings, 1 error in 70.03s (0:01:10) ===\n" },
		{ "2/0/1", "..s [100%]\n2 passed, 1 skipped, 1 deselected in 0.01s\n" },
		{ "2/1/0", "=== short test summary info ===\nFAILED a.py::c\n1 failed, 2 passed in 0.02s\n" },
		{ "3/0/0", "...\n-----\nRan 3 tests in 0.002s\n\nOK\n" },
		{ "2/2/1", "-----\nRan 5 tests in 0.002s\n\nFAILED (failures=1, errors=1, skipped=1)\n" },
		{ "1/0/1", "-----\nRan 2 tests in 0.002s\n\nOK (expected failures=1)\n" },
		{ "2/0/0", "ok  \tx/a\t0.012s\n?   \tx/b\t[no test files]\nok  \tx/c\t(cached)\n" },
		{ "1/1/0",
		  "--- FAIL: TestC (0.00s)\n    --- FAIL: TestC/s (0.00s)\nFAIL\nFAIL\tx/a\t0.010s\nok  \tx/d\t0.012s\nFAIL\n" },
		{ "2/0/1",
		  "--- PASS: TestA (0.00s)\n--- PASS: TestB (0.00s)\n--- SKIP: TestD (0.00s)\nPASS\nok  \tx/a\t0.009s\n" },
		{ "3/1/1", CARGO("FAILED", "2 passed; 1 failed; 1 ignored")
				   CARGO("ok", "1 passed; 0 failed; 0 ignored") },
		{ "2/1/1", "     Summary [   0.438s] 3 tests run: 2 passed, 1 failed, 1 skipped\n" },
		{ "5/1/1",
		  "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in p.A\n"
		  "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0\n[INFO] No tests to run.\n"
		  "[ERROR] Tests run: 4, Failures: 0, Errors: 1, Skipped: 1\n[INFO] BUILD FAILURE\n" },
		{ "1/2/1",
		  "4 tests completed, 2 failed, 1 skipped\n> Task :test FAILED\n\nBUILD FAILED in 4s\n" },
		{ "7/1/1",
		  "Passed!  - Failed:     0, Passed:     5, Skipped:     0, Total:     5, Duration: 1 s - A.dll\n"
		  "Failed!  - Failed:     1, Passed:     2, Skipped:     1, Total:     4, Duration: 1 s - B.dll\n" },
		{ "2/1/0", "Total tests: 3\n     Passed: 2\n     Failed: 1\n Total time: 0.5 Seconds\n" },
		{ "2/1/1", "Test summary: total: 4, failed: 1, succeeded: 2, skipped: 1, duration: 2.5s\n" },
		{ "2/1/1",
		  "Test run summary: Failed!\n  total: 4\n  failed: 1\n  succeeded: 2\n  skipped: 1\n" },
		{ "1/0/0", "OK (1 test, 1 assertion)\n" },
		{ "2/1/1",
		  "FAILURES!\nTests: 4, Assertions: 3, Failures: 1, PHPUnit Deprecations: 2, Skipped: 1.\n" },
		{ "4/1/3", "  Tests:    1 failed, 3 skipped, 4 passed (9 assertions)\n  Duration: 0.2s\n" },
		{ "2/1/1", "4 examples, 1 failure, 1 pending\n" },
		{ "2/1/1", "4 runs, 1 assertions, 1 failures, 0 errors, 1 skips\n" },
		{ "2/1/1",
		  "4 tests, 1 assertions, 0 failures, 1 errors, 0 pendings, 1 omissions, 0 notifications\n75% passed\n" },
		{ "2/1/1", "75% tests passed, 1 tests failed out of 4\n\nThe following tests did not run:\n"
			   "\t  4 - d (Skipped)\n\t  5 - e (Disabled)\n" },
		{ "2/1/1", "[  PASSED  ] 2 tests.\n[  SKIPPED ] 1 test, listed below:\n[  SKIPPED ] S.D\n"
			   "[  FAILED  ] 1 test, listed below:\n[  FAILED  ] S.C\n" },
		{ "2/1/1",
		  "Testsuite summary for x 1\n=====\n# TOTAL: 4\n# PASS:  2\n# SKIP:  1\n# XFAIL: 0\n# FAIL:  1\n"
		  "# XPASS: 0\n# ERROR: 0\n=====\n" },
		{ "2/1/2", "1..5\nok 1 a\nok 2 b # x\nnot ok 3 c\nok 4 d # skip\nnot ok 5 e # TODO later\n" },
		{ "1/1/0", "1..5\nok 1 a\nBail out! no database\n" },
		{ "2/1/1", "4 tests, 1 failure, 1 skipped\n" },
		{ "12/0/0", "running\n12 passed, 0 failed\n" },
		{ "3/1/2", "Results: 3 tests passed, 1 failed, 2 skipped in 4s\n" },
	};
	check_samples(samples, COUNT_OF(samples));
}

TEST(a_run_of_no_tests_is_a_known_zero)
{
	static const struct sample samples[] = {
		{ "0/0/0", "TAP version 13\n1..0\n" NODE("#", "0", "0", "0") },
		{ "0/0/2",
		  "TAP version 13\nok 1 - a suite of skipped tests\n1..1\n" NODE("#", "0", "0", "2") },
		{ "0/0/0",
		  "No tests found, exiting with code 1\nRun with `--passWithNoTests` to exit with code 0\n" },
		{ "0/0/0", "No test files found, exiting with code 1\n" },
		{ "0/0/0", "Error: No test files found: \"test\"\n" },
		{ "0/0/0", "\n  0 passing (1ms)\n" },
		{ "0/0/0", "\n  ✘ Couldn’t find any files to test\n" },
		{ "0/0/0", "No specs found\n" },
		{ "0/0/0", "Error: No tests found\n" },
		{ "0/0/0", "bun test v1.5.0\nNo tests found!\n" },
		{ "0/0/0", PYTEST_START "=== no tests ran in 0.00s ===\n" },
		{ "0/0/0", "\n4 deselected in 0.01s\n" },
		{ "0/0/0", "-----\nRan 0 tests in 0.000s\n\nNO TESTS RAN\n" },
		{ "0/0/0", "?   \tx/b\t[no test files]\nok  \tx/a\t0.004s [no tests to run]\n" },
		{ "0/0/0", "\tx/b\t\tcoverage: 0.0% of statements\n" },
		{ "0/0/1", "--- SKIP: TestD (0.00s)\nPASS\nok  \tx/a\t0.009s\n" },
		{ "0/0/0", CARGO("ok", "0 passed; 0 failed; 0 ignored") },
		{ "0/0/4",
		  "     Summary [   0.000s] 0 tests run: 0 passed, 4 skipped\nerror: no tests to run\n" },
		{ "0/0/0", "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS\n" },
		{ "0/0/0",
		  "> Task :testClasses UP-TO-DATE\n> Task :app:test NO-SOURCE\n\nBUILD SUCCESSFUL in 2s\n" },
		{ "0/0/0",
		  "> Task :a:cleanTest UP-TO-DATE\n> Task :a:test NO-SOURCE\n\nBUILD SUCCESSFUL in 2s\n" },
		{ "0/0/0",
		  ":cleanTest\n:javaPreCompileDebugUnitTest\n:testDebugUnitTest NO-SOURCE\nBUILD SUCCESSFUL in 2s\n" },
		{ "0/0/0",
		  "No test is available in /a/B.dll. Make sure that test discoverer is registered.\n" },
		{ "0/0/0", "No tests executed!\n" },
		{ "0/0/0", "\n   INFO  No tests found.\n" },
		{ "0/0/0", "No examples found.\n\n0 examples, 0 failures\n" },
		{ "0/0/0", "Test project /b\nNo tests were found!!!\n" },
		{ "0/0/0", "No test configuration file found!\n" },
		{ "0/0/0", "[  PASSED  ] 0 tests.\n" },
		{ "0/0/0", "1..0 # SKIP no database\n" },
	};
	check_samples(samples, COUNT_OF(samples));
}

TEST(tests_that_did_not_build_or_load_are_never_a_zero)
{
	static const struct sample samples[] = {
		{ "0/1/0", "Test Suites: 1 failed, 1 total\nTests:       0 total\n" },
		{ "3/1/0", "Test Suites: 1 failed, 1 passed, 2 total\nTests:       3 passed, 3 total\n" },
		{ "0/1/0", " Test Files  1 failed (1)\n      Tests  no tests\n" },
		{ "0/1/0",
		  PYTEST_START "!!! Interrupted: 1 error during collection !!!\n=== 1 error in 0.05s ===\n" },
		{ "0/1/0", "?   \tx/b\t[no test files]\nFAIL\tx/c [build failed]\nFAIL\n" },
		{ "0/1/0", "0 examples, 0 failures, 1 error occurred outside of examples\n" },
		{ "0/1/0",
		  "Test run summary: Zero tests ran\n  error: 1\n\n  total: 0\n  failed: 0\n  succeeded: 0\n  skipped: 0\n" },
		{ "unknown", PYTEST_START "INTERNALERROR> Traceback\n=== no tests ran in 0.00s ===\n" },
		{ "unknown", "SyntaxError: /b.spec.js: Unexpected token (2:0)\nError: No tests found.\n" },
		{ "unknown", "[INFO] No tests to run.\n[ERROR] COMPILATION ERROR :\n[INFO] BUILD FAILURE\n" },
		{ "unknown", "> Task :a:test NO-SOURCE\n> Task :b:compileJava FAILED\nBUILD FAILED in 1s\n" },
		{ "unknown", "No test is available in /A.dll.\n/B.cs(3,1): error CS1002: ; expected\n" },
		{ "unknown", "No tests found, exiting with code 0\na.ts(1,5): error TS2322: wrong type\n" },
		{ "unknown", CARGO("ok", "0 passed; 0 failed; 0 ignored") "error: could not compile `x`\n" },
	};
	check_samples(samples, COUNT_OF(samples));
}

TEST(output_without_a_count_is_unknown)
{
	static const struct sample samples[] = {
		{ "unknown", "" },
		{ "unknown", "ok\nnot ok to delete\n" },
		{ "unknown", "1..5\n" },
		{ "unknown", "All checks passed!\nupload of 3 failed\n" },
		{ "unknown", "> Task :a:test NO-SOURCE\n> Task :b:test\n\nBUILD SUCCESSFUL in 2s\n" },
		{ "unknown", "1 passed, 1 failed\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n" },
	};
	check_samples(samples, COUNT_OF(samples));
}

TEST(titles_and_log_lines_are_not_failures)
{
	static const struct sample samples[] = {
		{ "2/0/0",
		  "  ✔ reports 3 failed\n  1 failing\nTests:       9 failed, 9 total\n\n  2 passing (1ms)\n" },
		{ "2/0/0", " RUN  v4.1.0 /a\n" JEST_LOOKALIKE
			   " Test Files  1 passed (1)\n      Tests  2 passed (2)\n" },
		{ "2/0/0", PYTEST_START JEST_LOOKALIKE "=== 2 passed in 0.01s ===\n" },
		{ "2/0/0", "1 failed, 2 passed in 0.01s\n..\n2 passed in 0.01s\n" },
		{ "1/0/0", "-----\nRan 1 test in 0.002s\n\nOK\n1 passed, 1 failed\n" },
		{ "1/0/0", "--- FAIL: TestInner (0.00s)\n--- PASS: TestA (0.00s)\nok  \tx/a\t0.009s\n" },
		{ "1/0/0", "1..1\nok 1 - not ok 2\n# not ok 3\n    not ok 4\n" },
		{ "3/0/0", "1 passed, 1 failed\n3 passed, 0 failed\n" },
	};
	check_samples(samples, COUNT_OF(samples));
}

TEST(a_retry_that_passed_is_not_a_failure)
{
	static const struct sample samples[] = {
		{ "2/0/0",
		  "Running 2 tests using 1 worker\n  1 flaky\n    a.spec.js:1:6 › b ──\n  1 passed (2.1s)\n" },
		{ "1/0/0", PYTEST_START "=== 1 passed, 2 rerun in 0.05s ===\n" },
		{ "2/0/0",
		  "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE!\n"
		  "[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Flakes: 1\n" },
		{ "2/0/0",
		  "    Starting 2 tests across 1 binary\n" CARGO(
			  "FAILED",
			  "0 passed; 1 failed; 0 ignored") "     Summary [   0.438s] 2 tests run: 2 passed (1 flaky), 0 skipped\n" },
		{ "1/0/0", "Test project /b\n[  PASSED  ] 0 tests.\n[  FAILED  ] 1 test, listed below:\n"
			   "100% tests passed, 0 tests failed out of 1\n" },
		{ "unknown", "> Task :test\n2 tests completed, 1 failed\n\nBUILD SUCCESSFUL in 2s\n" },
	};
	check_samples(samples, COUNT_OF(samples));
}

TEST(several_runs_add_up_once)
{
	static const struct sample samples[] = {
		{ "5/1/0",
		  "p/a test:   2 passing (5ms)\np/b test:   3 passing (5ms)\np/a test:   1 failing\np/b test: Done\n" },
		{ "5/0/0",
		  "@x/a:test: Test Suites: 1 passed, 1 total\nb:test:unit: \n@x/a:test: Tests:       2 passed, 2 total\n"
		  "b:test:unit:   3 passing (5ms)\n Tasks:    2 successful, 2 total\n" },
		{ "2/0/0", "[a]: Process started\n[a]:   2 passing (5ms)\n" },
		{ "4/0/0", "No tests found, exiting with code 0\n" NODE("#", "4", "0", "0") },
		{ "3/0/0",
		  "1..1\nok 1 bats\nTAP version 13\nok 1 - a\nok 2 - b\n1..2\n" NODE("#", "2", "0", "0") },
		{ "7/0/0", "1..2\nok 1\nok 2\n7 passed, 0 failed\n" },
		{ "1/0/0", "OK (1 test, 1 assertion)\nOK (99999999999999999999 tests, 1 assertion)\n" },
	};
	check_samples(samples, COUNT_OF(samples));
}

static double seconds_to_count(const char *piece, size_t size)
{
	struct buf text = { .arena = arena };
	while (text.len < size)
		buf_puts(&text, piece);
	buf_puts(&text, "\n" PYTEST_START "=== 1 passed in 0.01s ===\n");
	clock_t start = clock();
	assert_true(count_tests(arena, buf_str(&text)).passed > 0);
	return (double)(clock() - start) / CLOCKS_PER_SEC;
}

TEST(time_is_linear)
{
	static const char *const pieces[] = {
		" ",
		"\n",
		"1",
		"=",
		"1 passed, ",
		"ok 1 # #",
		"a test: x\n",
		"Test run summary: \n",
		": error",
		":a",
		"TAP version ",
		"  1 failed\n    › ",
	};
	for (size_t i = 0; i < COUNT_OF(pieces); i++) {
		double small = seconds_to_count(pieces[i], 16 * KB),
		       large = seconds_to_count(pieces[i], 256 * KB);
		if (large > 64 * small + 0.05)
			fail_msg("'%s': %.3f s, but %.3f s for 16 times as much", pieces[i], small, large);
	}
}

RUN_TESTS(CASE(javascript_runners_are_counted), CASE(other_runners_are_counted),
	  CASE(a_run_of_no_tests_is_a_known_zero), CASE(tests_that_did_not_build_or_load_are_never_a_zero),
	  CASE(output_without_a_count_is_unknown), CASE(titles_and_log_lines_are_not_failures),
	  CASE(a_retry_that_passed_is_not_a_failure), CASE(several_runs_add_up_once), CASE(time_is_linear))
