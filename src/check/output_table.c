#include "check/output_table.h"

#include "base/arena.h"

#define FILE_NAME "(?:file://)?+(?<file>[^\\s:][^:\\n]{0,500}+)"
#define LINE "(?<line>\\d{1,9}+)"
#define PLACE FILE_NAME ":" LINE "(?::\\d++)?+"
#define MESSAGE "(?<message>\\S.*+)"
#define GO_PLACE \
	" ++(?<file>[\\w.-]{1,200}\\.go):" LINE ": (?:\\n\\s++Error Trace:.*+\\n\\s++Error:\\s++)?" MESSAGE

/* Jest's title of a failed test and the line under it, or an error as JavaScript prints it. */
#define JS_FAULT \
	"^ *+(?:● (?!Console$)(?<title>.++)\\n\\n *+|(?=(?:Uncaught )?(?:\\w{0,40}Error(?: \\[\\w++\\])?|error): ))" MESSAGE

const struct place_form place_forms[] = {
	/* gcc, clang, go, javac, kotlinc, mypy, flake8, pyright, RuboCop, tsc --pretty and many more */
	{ ":", "^(?:  |[ew]: |vet: |\\[[A-Z]++\\] )?+" PLACE "(?::| -)? ++"
	       "(?!note: |in \\S++$|Skipped$|Failure$|\\w*(?:Error|Exception)$|required from|› )" MESSAGE },
	/* tsc and MSBuild */
	{ "): ", "^ *+(?:\\d++>)?(?<file>[^\\s:][^:\\n]{0,500}?)\\(" LINE "(?:,\\d++){0,3}+\\): "
		 "(?<message>\\S.*?)(?: \\[/.*proj\\])?$" },
	/* Maven */
	{ ":[", "^\\[(?:ERROR|WARNING)\\] " FILE_NAME ":\\[" LINE "(?:,\\d++)?\\] " MESSAGE },
	/* ESLint and Stylelint */
	{ "  ", "^ ++" LINE ":\\d++ ++(?=(?:error|warning|✖|⚠) )" MESSAGE, "^(?<file>\\S.*+)\\n(?= |\\z)" },
	/* rustc and ruff */
	{ "--> ", "^(?!note|help)" MESSAGE "\\n ++--> " PLACE "$" },
	/* ShellCheck */
	{ " SC", "^\\s++\\^-*+\\^? (?<message>SC\\d++.*+)", "^In (?<file>.+?) line " LINE ":$" },
	/* PHP */
	{ " on line ", "^(?:PHP )?(?<message>(?:Parse|Fatal) error: .*) in (?<file>.+?) on line " LINE "$" },

	/* pytest: the frame that raised, then those that called it */
	{ "\nE ", "^" PLACE ": \\w++$", "^(?!E ).*+\\nE ++" MESSAGE },
	{ "\nE ", "^" PLACE ": (?:in \\S++)?$(?=(?:\\n(?!E ).*+){0,100}+\\nE ++" MESSAGE ")",
	  .fault_is_last = true },
	/* Python */
	{ "  File \"",
	  "^  File \"(?<file>[^\"\\n]++)\", line " LINE ".*+(?=(?:\\n  .*+){0,200}+\\n" MESSAGE ")",
	  .fault_is_last = true },
	/* Stack frames of Node and bun, Vitest's pointer, and a file that Node could not parse */
	{ "at ", "^ ++at (?:[^(\\n]{0,200}+\\()?" FILE_NAME ":" LINE ":\\d++\\)?(?: \\{)?$", JS_FAULT },
	{ " ❯ ", "^ ❯ (?:\\S++ )?" FILE_NAME ":" LINE ":\\d++$", JS_FAULT },
	{ "SyntaxError",
	  "^(?: Exception during run: )?" PLACE "\\n(?:.*+\\n){3}(?<message>SyntaxError: .*+)" },
	/* node:test in TAP form, and AVA */
	{ " location: '", "^ *+not ok \\d++ - (?<title>.++)\\n(?: .*+\\n){1,4}? ++location: '" PLACE "'\\n"
			  " ++failureType: '(?!subtestsFailed).*+\\n ++error: (?:\\|-\\n ++)?" MESSAGE },
	{ "  ─\n", "^  (?<title>\\S.*+)\\n\\n  " FILE_NAME ":" LINE "\\n\\n ++\\d++: " },
	/* go test, without -v and with it */
	{ "--- FAIL: ", "^ *+--- FAIL: (?<title>\\S++).*+\\n" GO_PLACE, .naming = NAMED_IN_GO_PACKAGE },
	{ "=== RUN ", "^" GO_PLACE "(?=(?:\\n {8}.*+){0,50}+\\n--- FAIL: (?<title>\\S++))",
	  .naming = NAMED_IN_GO_PACKAGE },
	/* The result of a subtest or a parallel test comes after others have run */
	{ "=== RUN ",
	  "^=== (?:RUN|NAME|CONT) ++(?<title>\\S++)\\n" GO_PLACE "(?!(?:\\n {8}.*+){0,50}+\\n--- FAIL: )"
	  "(?=(?:\\n.*+){0,200}?\\n *+--- FAIL: \\k<title> )",
	  .naming = NAMED_IN_GO_PACKAGE },
	/* Unity */
	{ ":FAIL", "^" FILE_NAME ":" LINE ":(?<title>\\w++):FAIL(?:: " MESSAGE ")?$" },
	/* A Rust panic */
	{ " panicked at ",
	  "^ *+thread '(?<title>[^'\\n]++)'(?: \\(\\d++\\))? panicked at " PLACE ":\\n *+" MESSAGE },
	/* Stack frames of the JVM and of .NET */
	{ "\tat ",
	  "^\\tat (?:[\\w.]++/++)?(?<package>(?:[a-z]\\w*+\\.)*+)[^(\\n]++\\((?<file>[\\w$]++\\.\\w++):" LINE
	  "\\)",
	  "^(?:Caused by: )?(?:[a-z]\\w*+\\.)++(?<message>\\w*(?:Error|Exception|Failure)\\b.*+)",
	  NAMED_IN_JVM_PACKAGE },
	{ ":line ", "^ ++at .{1,500}? in " FILE_NAME ":line " LINE "$", "^ *+Error Message:\\n *+" MESSAGE },
	/* Pest, PHPUnit, RSpec, Minitest and GoogleTest */
	{ " FAILED ", "^  at " PLACE "$", "^ ++FAILED ++(?<title>\\S.*?) *+\\n ++" MESSAGE },
	{ ".php:", "^" PLACE "$", "^\\d++\\) (?<title>[^\\s:]++::.*+)\\n" MESSAGE },
	{ "Failure/Error:", "^ *+# " FILE_NAME ":" LINE ":in ",
	  "^ *+(?:\\d++\\) (?<title>.++)\\n *+)?Failure/Error:\\s++" MESSAGE },
	{ "Failure:\n", "^(?<title>[^\\s#]++#.{1,300}?) \\[" PLACE "\\]:\\n" MESSAGE },
	{ ": Failure\n", "^" PLACE ": Failure\\n" MESSAGE },
};

const size_t place_form_count = COUNT_OF(place_forms);
