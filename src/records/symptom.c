#include "records/symptom.h"

#include <ctype.h>

#include "base/buf.h"
#include "base/regex.h"

#define MAX_SIGNATURE 160
#define QUOTE "[\"'`]"
#define WORD "([\\w@:./+-]*[\\w+])"

/* The first row of a kind that matches wins. Its group 1, if it has one, is the word. */
static const struct form {
	enum symptom_kind kind;
	const char *needle; /* must be in a line before the pattern is tried on it */
	const char *pattern;
} forms[] = {
	{ SYMPTOM_NO_PROGRAM, "not found", "command not found: " WORD "\\s*$" },
	{ SYMPTOM_NO_PROGRAM, "not found", ": " WORD ": (?:command )?not found\\s*$" },
	{ SYMPTOM_NO_PROGRAM, "no such file", "^(?:zsh|\\(eval\\)):\\d++: no such file or directory: " WORD },
	{ SYMPTOM_NO_PROGRAM, "No such file",
	  "^\\S*sh: (?:line \\d++: )?([\\w.-]*+/[\\w./-]++): No such file" },
	{ SYMPTOM_NO_PROGRAM, "No module named", "python[\\d.]*: No module named " WORD },
	{ SYMPTOM_NO_PROGRAM, "is not recognized", QUOTE WORD QUOTE " is not recognized as " },
	{ SYMPTOM_NO_PROGRAM, "Failed to spawn", "Failed to spawn: `" WORD },

	{ SYMPTOM_NO_WORD, "cript", "(?:Missing script:|Script not found|find a script named) \"?" WORD },
	{ SYMPTOM_NO_WORD, "Command \"", "Command \"" WORD "\" not found" },
	{ SYMPTOM_NO_WORD, "No rule to make", "No rule to make target " QUOTE WORD "'\\.  Stop" },
	{ SYMPTOM_NO_WORD, "no task ", "no task " WORD " found" },
	{ SYMPTOM_NO_WORD, "Task ", "Task " QUOTE WORD QUOTE " (?:not found|does not exist)" },
	{ SYMPTOM_NO_WORD, "contain recipe", "does not contain recipe `" WORD },
	{ SYMPTOM_NO_WORD, "is not a git", "'" WORD "' is not a git command" },
	{ SYMPTOM_NO_WORD, "command", "(?i:unrecognized|unknown|no such) (?:sub)?command:? " QUOTE "?" WORD },
	{ SYMPTOM_NO_WORD, "option -- ", "(?:illegal|invalid) option -- '?(\\w)" },
	{ SYMPTOM_NO_WORD, " -",
	  "(?i:unknown|unrecognized|no such|bad) (?:flag|option|arguments?):? (-[\\w-]++)" },
	{ SYMPTOM_NO_WORD, "option ", "(?i:unknown|unrecognized) option " QUOTE "([\\w-]++)" },
	{ SYMPTOM_NO_WORD, "unexpected argument", "unexpected argument '(-[\\w-]++)" },
	{ SYMPTOM_NO_WORD, "not defined: -", "flag provided but not defined: -([\\w-]++)" },

	{ SYMPTOM_RED, "FAIL", "^(?:\\[[\\w:-]++\\])?\\s*+(?:--- FAIL: |FAIL\\b|FAILED \\S|BUILD FAIL)" },
	{ SYMPTOM_RED, " fail", "(?:^\\s*+|[,;:=|] |\\s{2})[1-9]\\d*+ (?:tests? )?fail(?:ed|ing|ures?)?\\b" },
	{ SYMPTOM_RED, "# fail ", "^# fail [1-9]" },
	{ SYMPTOM_RED, "error",
	  "\\berror TS\\d++:|^error(?:\\[E\\d++\\]|: could not compile)|^Found [1-9]\\d*+ error"
	  "|\\d: error: | problems? \\([1-9]\\d*+ error|^error: script \"" },
	{ SYMPTOM_RED, "ERROR task failed", "ERROR task failed" },
	{ SYMPTOM_RED, "] Error ", "^make.*\\] Error \\d" },

	{ SYMPTOM_FORMAT, "Formatter would", "Formatter would have printed" },
	{ SYMPTOM_FORMAT, "Code style issues", "Code style issues found" },
	{ SYMPTOM_FORMAT, "ould reformat", "^[Ww]ould reformat" },
	{ SYMPTOM_FORMAT, "Diff in ", "^Diff in \\S++" },
	{ SYMPTOM_FORMAT, "formatted", "File is not properly formatted|code should be clang-formatted" },

	{ SYMPTOM_LINT, " lint/", ":\\d++ (lint/\\w++/\\w++)" }, /* Biome */
	{ SYMPTOM_LINT, ".go:", "\\.go:\\d++(?::\\d++)?: .* \\((?!typecheck)([a-z]{3,}\\d*)\\)\\s*$" },
	{ SYMPTOM_LINT, "  error  ",
	  "^\\s++\\d++:\\d++\\s++error  .*  (@?[a-z][\\w/-]++)\\s*$" }, /* ESLint */
	{ SYMPTOM_LINT, ".py:", "\\.py:\\d++:\\d++: ([A-Z]{1,4}\\d{3,4}) " },
	{ SYMPTOM_LINT, "clippy::", "`-D (clippy::[\\w-]++)`" },

	{ SYMPTOM_SETUP, "No module named", "^(?:E +)?ModuleNotFoundError: No module named '\\w++'" },
	{ SYMPTOM_SETUP, "not found", ": (?:command )?not found\\s*$|command not found: " },
	{ SYMPTOM_SETUP, "EADDRINUSE", "Error: listen EADDRINUSE" },
	{ SYMPTOM_SETUP, "Docker daemon", "^Cannot connect to the Docker daemon" },
	{ SYMPTOM_SETUP, "externally-managed", "^error: externally-managed-environment" },
	{ SYMPTOM_SETUP, "imed out after", "^(?:Error: )?[Cc]ommand timed out after" },
	{ SYMPTOM_SETUP, "not permitted", "(?i)operation not permitted\\s*$" },

	{ SYMPTOM_NO_CONNECTION, "onnection refused", "onnection refused" },
	{ SYMPTOM_NO_CONNECTION, "resol", "Could not resolve host|failure in name resolution" },
	{ SYMPTOM_NO_CONNECTION, "unreachable", "Network is unreachable" },
	{ SYMPTOM_NO_CONNECTION, "E", "\\b(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH)\\b" },
	{ SYMPTOM_NO_CONNECTION, "onnect to", "(?:Failed|Couldn't) (?:to )?connect to" },

	{ SYMPTOM_ERROR, "Error: ", "^[\\w.]*Error: \\S" },
	{ SYMPTOM_ERROR, " ",
	  "(?i)^(?!\\s|\\d++ \\||hint:|warning:|usage:|\\$ |FAILED: )(?:.{0,80}?\\b)?(?:error|fatal|failed to|cannot|can't|unable to|denied"
	  "|not found|no such|invalid|unknown|are ignored|no matches|not permitted)\\b" },
};

struct symptoms {
	struct arena *arena;
	struct regex *compiled[COUNT_OF(forms)];
};

struct symptoms *symptoms_new(struct arena *arena)
{
	struct symptoms *symptoms = arena_new(arena, struct symptoms);
	symptoms->arena = arena;
	return symptoms;
}

/* Takes the next line that holds `needle` off `*rest`. */
static bool next_line_with(struct str *rest, const char *needle, struct str *line)
{
	struct str before;
	if (!str_cut(*rest, needle, &before, NULL))
		return false;
	while (before.len && before.ptr[before.len - 1] != '\n')
		before.len--;
	*rest = str_drop(*rest, before.len);
	return str_next_line(rest, line);
}

struct symptom symptom_find(struct symptoms *symptoms, enum symptom_kind kind, struct str output)
{
	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		struct str rest = output, line;
		while (forms[i].kind == kind && next_line_with(&rest, forms[i].needle, &line)) {
			if (!symptoms->compiled[i])
				symptoms->compiled[i] = regex_builtin(symptoms->arena, forms[i].pattern);
			struct regex_match match = { 0 };
			if (regex_next(symptoms->compiled[i], str_take(line, 500), &match))
				return (struct symptom){ str_trim(line), match.groups[1] };
		}
	}
	return (struct symptom){ 0 };
}

static bool is_particular(struct str word)
{
	for (size_t i = 0; i < word.len; i++)
		if (word.ptr[i] == '/' || word.ptr[i] == '\\' || isdigit((unsigned char)word.ptr[i]))
			return true;
	return false;
}

const char *symptom_signature(struct arena *arena, struct str line)
{
	struct buf out = { .arena = arena };
	for (struct str word; out.len < MAX_SIGNATURE && str_next(&line, ' ', &word);) {
		if (!word.len)
			continue;
		if (out.len)
			buf_putc(&out, ' ');
		buf_add(&out, is_particular(word) ? str_of("_") : str_take(word, MAX_SIGNATURE));
	}
	return buf_cstr(&out);
}
