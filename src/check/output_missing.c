/* Tells a tool that is not installed from one that ran and failed. */
#include "check/output.h"

#include "base/regex.h"
#include "base/text.h"
#include "check/count.h"

#define CLOSING_LINES 40
#define CLOSING_BYTES 8192
#define MAX_MESSAGE 300

/* How shells, make and env say it. A script that goes on after such a line may fail for other reasons. */
static const char not_started[] =
	"^.{0,300}?: (?<tool>[^:\\n]++): (?:(?:[Cc]ommand )?not found|No such file or directory"
	"|Permission denied|cannot execute.*+|bad interpreter.*+)$";

/* Those that keep a script's exit status to themselves: make, pnpm and Turborepo. */
static const char relayed_status[] =
	"\\] Error 12[67]$|: not found\\n.{0,100}ELIFECYCLE"
	"|command not found\\n.{0,100}ELIFECYCLE|spawn ENOENT$|exited \\(12[67]\\)$";

/* A launcher's own complaint. Where there is a `tool` group, the command must name that tool. */
static const char *const complaints[] = {
	"^.{0,300}?python[\\d.]*+: No module named \\S++$",
	"^error: Failed to spawn: `.*+",
	"^Command not found: \\S++$", /* Poetry */
	"^npm (?:error|ERR!) (?:npx canceled due to missing packages|could not determine executable).*+",
	"^.{0,60}ERR_PNPM_\\w++.{1,10}Command \".++",
	"^error Command \"(?<tool>[^\"\\n]++)\" not found.*+",
	"^Usage Error: Couldn't find (?:the node_modules state file|a script named).*+",
	"^error: Script not found \"(?<tool>[^\"\\n]++)\"",
	"^error: Could not find an existing '[^'\\n]++' binary.*+", /* bunx */
	"^Error: Cannot find module '.*?(?<tool>node_modules/[^'\\n]++)'$",
	"^.{0,20}Executable doesn't exist at .*ms-playwright.*+",
	"^error: no such (?:sub)?command: `.*+",
	"^error: '(?:cargo-\\w++|rustfmt)' is not installed for the toolchain.*+",
	"^go(?: tool)?: no such tool \".*+",
	"^bundler: (?:command not found|failed to load command(?=.*+\\n.*(?:GemNotFound|not currently included))): .*+",
	"Could not find .{1,500} in locally installed gems.*+",
	"Could not transfer artifact \\S++ from/to .{1,900}?(?:Unknown host|Connection refused|Network is unreachable)", /* Maven */
	"^Could not open input file: (?<tool>.++)",
	"^Could not execute because the specified command or file was not found.*+",
	"^Run \"dotnet tool restore\" to make .*+",
	"^(?:ERROR: JAVA_HOME is |(?:Error: |The )JAVA_HOME (?:environment variable )?is not defined).*+",
};

static bool is_named(struct arena *arena, const char *shell_line, struct str tool)
{
	return strstr(shell_line, str_dup(arena, tool)) != NULL;
}

static struct str find_complaint(struct arena *arena, const char *shell_line, struct str closing)
{
	for (size_t i = 0; i < COUNT_OF(complaints); i++) {
		struct regex *regex = regex_builtin(arena, complaints[i]);
		for (struct regex_match m = { 0 }; regex_next(regex, closing, &m);)
			if (is_named(arena, shell_line, regex_named(regex, &m, "tool")))
				return m.groups[0];
	}
	return (struct str){ 0 };
}

static struct str find_evidence(struct arena *arena, const char *shell_line, int exit_status,
				struct str closing)
{
	struct str complaint = find_complaint(arena, shell_line, closing);
	if (complaint.len)
		return complaint;

	struct regex *regex = regex_builtin(arena, not_started);
	struct regex_match last = { 0 };
	for (struct regex_match m = { 0 }; regex_next(regex, closing, &m);)
		last = m;
	struct str line = last.groups[0];
	if (exit_status == 126 || exit_status == 127)
		return line.len ? line
				: str_of(str_format(arena, "exit status %d: a program could not be started",
						    exit_status));
	/* In a pipeline, the status is another program's. */
	bool ends_pipeline = last.next == closing.len && str_ends(line, "not found") &&
			     is_named(arena, shell_line, regex_named(regex, &last, "tool"));
	return ends_pipeline || regex_test(regex_builtin(arena, relayed_status), closing) ? line
											  : (struct str){ 0 };
}

const char *output_missing_tool(struct arena *arena, const char *shell_line, int exit_status,
				struct str output)
{
	if (exit_status == 0)
		return NULL;
	struct str line = find_evidence(arena, shell_line, exit_status,
					text_tail(output, CLOSING_LINES, CLOSING_BYTES));
	return line.len && !count_tests(arena, output).failed ? text_line(arena, line, MAX_MESSAGE) : NULL;
}
