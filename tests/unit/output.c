#include "folder.h"

#include <unistd.h>

#include "base/regex.h"
#include "check/output.h"

static const char *new_project(void)
{
	const char *root = new_folder();
	const char *const *files =
		WORDS("top.c", "app/a.c", "app/my file.js", "app/a.js", "app/a.py", "app/b.py",
		      "app/pkg/a_test.go", "app/pkg/a.js", "app/src/test/java/p/ATest.java", "app/a.php",
		      "app/a.rb", "app/файл.rs", "app/node_modules/x/i.js");
	for (; *files; files++)
		put_file(root, *files, "");
	return root;
}

/* The findings in the output of a command that ran in app/, for which "@" stands. */
static const char *located(const char *root, const char *output, size_t max)
{
	struct str text = regex_replace(arena, regex_builtin(arena, "@"), str_of(output),
					path_join(arena, root, "app"));
	struct findings findings = { 0 };
	output_locate(arena, &(struct output_origin){ root, "app", "lint" }, text, max, &findings);
	struct buf out = { .arena = arena };
	vec_each(finding, &findings) {
		assert_string_equal(finding->rule, "lint");
		buf_printf(&out, "%s%s:%d %s", out.len ? "\n" : "", finding->file, finding->line,
			   finding->message);
	}
	return buf_cstr(&out);
}

static void check_places(const char *const samples[][2], size_t count)
{
	const char *root = new_project();
	for (size_t i = 0; i < count; i++)
		assert_string_equal(located(root, samples[i][0], 10), samples[i][1]);
}

TEST(compilers_and_linters_name_places)
{
	static const char *const samples[][2] = {
		{ "a.c: In function 'f':\na.c:1:23: error: no y\n    1 | y;\na.c:1:2: note: here\n",
		  "app/a.c:1 error: no y" },
		{ "./a.py:2: error: wrong  [assignment]", "app/a.py:2 error: wrong [assignment]" },
		{ "a.js(1,5): error TS2322: wrong\n", "app/a.js:1 error TS2322: wrong" },
		{ "a.js:1:5 - error TS2322: wrong\n", "app/a.js:1 error TS2322: wrong" },
		{ "@/a.c(3,1): error CS1002: ; expected [@/a.csproj]\n",
		  "app/a.c:3 error CS1002: ; expected" },
		{ "[ERROR] @/a.c:[1,12] <identifier> expected\n", "app/a.c:1 <identifier> expected" },
		{ "e: file://@/a.c:4:2 Unresolved reference\n", "app/a.c:4 Unresolved reference" },
		{ "\n@/my file.js\n  2:1  error  no foo    no-undef\n  3:1  error  no bar  no-undef\n\n@/a.js\n  9:1  error  x  y\n",
		  "app/my file.js:2 error no foo no-undef\napp/my file.js:3 error no bar no-undef\napp/a.js:9 error x y" },
		{ "error[E0425]: no `y`\n --> файл.rs:8:18\nnote: see\n --> файл.rs:2:1\n",
		  "app/файл.rs:8 error[E0425]: no `y`" },
		{ "F401 [*] `os` is unused\n --> a.py:1:8\n", "app/a.py:1 F401 [*] `os` is unused" },
		{ "In a.c line 4:\necho $1\n     ^-- SC2086 (info): Quote.\n",
		  "app/a.c:4 SC2086 (info): Quote." },
		{ "PHP Parse error:  Unclosed '(' on line 1 in a.php on line 2\n",
		  "app/a.php:2 Parse error: Unclosed '(' on line 1" },
		{ "@/a.c:3:adds:PASS\n@/a.c:9:divides:FAIL: Expected 1\n", "app/a.c:9 divides: Expected 1" },
		{ "=== RUN   TestA/x\n    a_test.go:3: wrong\n=== RUN   TestA/y\n    a_test.go:4: a log\n=== RUN   TestA/z\n"
		  "--- FAIL: TestA (0s)\n    --- FAIL: TestA/x (0s)\n    --- PASS: TestA/y (0s)\nFAIL\nFAIL\tm/pkg\t1s\n",
		  "app/pkg/a_test.go:3 TestA/x: wrong" },
		{ "a.rb:1:1: C: Style/Foo: Bar.\n", "app/a.rb:1 C: Style/Foo: Bar." },
	};
	check_places(samples, COUNT_OF(samples));
}

TEST(a_trace_gives_the_own_frame_nearest_to_the_fault)
{
	static const char *const samples[][2] = {
		{ "Traceback (most recent call last):\n  File \"@/a.py\", line 1, in f\n    g()\n  File \"@/b.py\", line 2, in g\n"
		  "    h()\n  File \"/usr/lib/x.py\", line 3, in h\nKeyError: 'k'\n",
		  "app/b.py:2 KeyError: 'k'" },
		{ ">   assert 1 == 2\nE   assert 1 == 2\nE    +  where\n\na.py:6: AssertionError\n",
		  "app/a.py:6 assert 1 == 2" },
		{ "a.py:6: in test_c\n    f()\nb.py:2: in f\n    1/0\nE   ZeroDivisionError\n",
		  "app/b.py:2 ZeroDivisionError" },
		{ "TypeError: no\n    at x (@/node_modules/x/i.js:1:1)\n    at f (file://@/a.js:3:20)\n    at @/a.js:9:1\n",
		  "app/a.js:3 TypeError: no" },
		{ "  console.log\n    hi\n\n      at Object.log (a.js:2:21)\n\n  ● adds\n\n    expect(a).toBe(b)\n\n      at Object.x (a.js:3:20)\n",
		  "app/a.js:3 adds: expect(a).toBe(b)" },
		{ "AssertionError: 1 == 2\n\n ❯ a.js:3:20\n", "app/a.js:3 AssertionError: 1 == 2" },
		{ "@/a.js:2\nx(\n ^\n\nSyntaxError: bad\n", "app/a.js:2 SyntaxError: bad" },
		{ "not ok 3 - c\n  ---\n  duration_ms: 1\n  location: '@/a.js:3:1'\n  failureType: 'testCodeFailure'\n  error: |-\n    differ\n",
		  "app/a.js:3 c: differ" },
		{ "  ─\n\n  adds\n\n  a.js:2\n\n   1: test()\n", "app/a.js:2 adds" },
		{ "--- FAIL: TestC (0.00s)\n    a_test.go:5: got 1\nFAIL\nFAIL\texample.com/x/pkg\t0.01s\n",
		  "app/pkg/a_test.go:5 TestC: got 1" },
		{ "=== RUN   TestA\n    a_test.go:2: a log\n--- PASS: TestA (0.00s)\n=== RUN   TestC\n    a_test.go:5: got 1\n"
		  "--- FAIL: TestC (0.00s)\nFAIL\nFAIL\tx/pkg\t0.01s\n",
		  "app/pkg/a_test.go:5 TestC: got 1" },
		{ "thread 'c' (19) panicked at файл.rs:6:16:\nassertion failed\n",
		  "app/файл.rs:6 c: assertion failed" },
		{ "java.lang.AssertionError: not 2\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat p.ATest.c(ATest.java:2)\n",
		  "app/src/test/java/p/ATest.java:2 AssertionError: not 2" },
		{ "  Error Message:\n   Assert.True() Failure\n  Stack Trace:\n     at A.B() in @/a.c:line 12\n",
		  "app/a.c:12 Assert.True() Failure" },
		{ "1) ATest::testC\nNot the same.\n\n@/a.php:2\n",
		  "app/a.php:2 ATest::testC: Not the same." },
		{ "   FAILED  A > adds   \n  Not the same.\n\n  at a.php:6\n",
		  "app/a.php:6 A > adds: Not the same." },
		{ "  1) x c\n     Failure/Error: expect(1).to eq 2\n\n     # ./a.rb:2:in `block'\n",
		  "app/a.rb:2 x c: expect(1).to eq 2" },
		{ "  1) Failure:\nT#test_c [a.rb:3]:\nExpected: 1\n", "app/a.rb:3 T#test_c: Expected: 1" },
		{ "a.c:3: Failure\nExpected equality\na.c:4: Skipped\n", "app/a.c:3 Expected equality" },
	};
	check_places(samples, COUNT_OF(samples));
}

TEST(only_the_projects_own_files_count)
{
	static const char *const samples[][2] = {
		{ "gone.c:1: error: x\n/etc/passwd:1: error: x\nnode_modules/x/i.js:1: error: x\npkg:1: error: x\n",
		  "" },
		{ "../top.c:1: error: x\ntop.c:2: error: y\n", "top.c:1 error: x\ntop.c:2 error: y" },
		{ "pkg lint: a.js:1:1: wrong\npkg lint: Failed\n", "app/pkg/a.js:1 wrong" },
		{ "a.c:99999999999: error: x\n", "" },
	};
	check_places(samples, COUNT_OF(samples));
}

TEST(a_root_behind_a_symlink_still_holds_its_files)
{
	const char *root = new_project(), *link = path_join(arena, new_folder(), "link");
	assert_int_equal(symlink(root, link), 0);
	assert_string_equal(located(link, str_format(arena, "%s/top.c:1: x\n", root), 10), "top.c:1 x");
}

TEST(findings_are_distinct_and_errors_come_first)
{
	assert_string_equal(located(new_project(),
				    "a.c:1: warning: w\na.c:2: error: e\na.c:2: error: e\n"
				    "a.js(3,1): error f\na.c:4: warning: x\n",
				    3),
			    "app/a.c:2 error: e\napp/a.js:3 error f\napp/a.c:1 warning: w");
}

TEST(both_ends_of_a_flood_are_read)
{
	struct buf flood = { .arena = arena };
	buf_puts(&flood, "a.c:1: first\n");
	while (flood.len < 2 * MB)
		buf_puts(&flood, "    at (a:1: ");
	buf_puts(&flood, "\na.c:2: last\n");
	assert_string_equal(located(new_project(), buf_cstr(&flood), 10), "app/a.c:1 first\napp/a.c:2 last");
}

struct failure {
	const char *command;
	int status;
	const char *before, *line, *after;
};

static const char *missing(const struct failure *failure)
{
	const char *output = str_format(arena, "%s%s\n%s", failure->before, failure->line, failure->after);
	return output_missing_tool(arena, failure->command, failure->status, str_of(output));
}

TEST(a_missing_tool_gives_the_line_that_says_so)
{
	static const struct failure failures[] = {
		{ "ruff check", 127, "", "sh: 1: ruff: not found", "" },
		{ "./gradlew test", 126, "", "sh: 1: ./gradlew: Permission denied", "" },
		{ "yarn test", 127, "$ jest\n", "/bin/bash: line 1: jest: command not found",
		  "error Command failed.\n" },
		{ "pnpm test", 1, "", "sh: 1: jest: not found", " ELIFECYCLE  Test failed.\n" },
		{ "make lint", 2, "", "make: ruff: No such file or directory",
		  "make: *** [Makefile:2: lint] Error 127\n" },
		{ "gofmt -l . | grep x", 1, "", "sh: 1: gofmt: not found", "" },
		{ "make test", 2, "", "/usr/bin/python3: No module named pytest",
		  "make: *** [test] Error 1\n" },
		{ "uv run mypy", 2, "", "error: Failed to spawn: `mypy`",
		  "  cause: No such file or directory\n" },
		{ "npx --no tsc", 1, "", "npm error npx canceled due to missing packages and no YES option",
		  "" },
		{ "pnpm exec tsc", 254, "", "ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command \"tsc\" not found",
		  "" },
		{ "yarn run tsc", 1, "", "error Command \"tsc\" not found.", "info Visit the docs.\n" },
		{ "bun run tsc", 1, "", "error: Script not found \"tsc\"", "" },
		{ "bunx --no-install tsc", 1, "", "error: Could not find an existing 'tsc' binary to run.",
		  "" },
		{ "npm run lint", 127, "> eslint .\n\n", "sh: 1: eslint: not found",
		  "npm notice\nnpm notice To update run: npm install -g npm@11\nnpm notice\n" },
		{ "node node_modules/x/i.js", 1, "", "Error: Cannot find module '/a/node_modules/x/i.js'",
		  "" },
		{ "cargo audit", 101, "", "error: no such command: `audit`", "\nhelp: view all commands\n" },
		{ "go tool lint", 2, "", "go: no such tool \"lint\"", "" },
		{ "bundle exec rspec", 127, "", "bundler: command not found: rspec",
		  "Install missing gems.\n" },
		{ "bundle exec rake", 1, "resolver.rb:271:in `verify': ",
		  "Could not find gem 'x' in locally installed gems. (Bundler::GemNotFound)",
		  "\tfrom setup.rb:20\n" },
		{ "mvn -B test", 1, "[ERROR] Unresolveable build extension: ",
		  "Could not transfer artifact a:b:pom:1 from/to central: Unknown host", "" },
		{ "php vendor/bin/pest", 1, "", "Could not open input file: vendor/bin/pest", "" },
	};
	for (size_t i = 0; i < COUNT_OF(failures); i++)
		assert_str(str_of(missing(&failures[i])), failures[i].line);
	assert_non_null(missing(&(struct failure){ "ruff 2>/dev/null", 127, "", "", "" }));
}

TEST(a_tool_that_ran_and_failed_is_not_missing)
{
	static const struct failure failures[] = {
		{ "x; true", 0, "", "sh: 1: x: not found", "" },
		{ "x; cc a.c", 1, "", "sh: 1: x: not found", "a.c:1: error: no\n" },
		{ "./test", 1, "", "sh: 1: helper: not found", "" },
		{ "cat notes", 1, "", "cat: notes: No such file or directory", "" },
		{ "python a.py", 1, "", "ModuleNotFoundError: No module named 'app'", "" },
		{ "node a.js", 1, "", "Error: Cannot find module './typo'", "" },
		{ "php test.php", 1, "", "Could not open input file: fixture.php", "" },
		{ "bats tests", 127, "1..1\nnot ok 1 a\n", "# a.bats: line 2: x: command not found", "" },
		{ "pytest -q", 1, "", "/usr/bin/python3: No module named app",
		  "= short test summary info =\n1 failed in 0.02s\n" },
	};
	for (size_t i = 0; i < COUNT_OF(failures); i++)
		assert_str(str_of(missing(&failures[i])), "");
}

RUN_TESTS(CASE(compilers_and_linters_name_places), CASE(a_trace_gives_the_own_frame_nearest_to_the_fault),
	  CASE(only_the_projects_own_files_count), CASE(a_root_behind_a_symlink_still_holds_its_files),
	  CASE(findings_are_distinct_and_errors_come_first), CASE(both_ends_of_a_flood_are_read),
	  CASE(a_missing_tool_gives_the_line_that_says_so), CASE(a_tool_that_ran_and_failed_is_not_missing))
