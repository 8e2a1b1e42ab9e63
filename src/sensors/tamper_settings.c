/* Reports settings of test runners, compilers and linters that ask for less than they did. */
#include <stdlib.h>

#include "base/glob.h"
#include "base/path.h"
#include "sensors/tamper_scan.h"

#define NODE \
	"{package.json,{jest,vitest,vite,playwright,cypress,ava}.config.*,.mocharc.*,.{nyc,c8}rc*,bunfig.toml}"
#define TYPESCRIPT "{ts,js}config*.json"
#define PYTHON "{pyproject.toml,setup.cfg,tox.ini,pytest.ini,.coveragerc,conftest.py}"
#define GRADLE "*.gradle{,.kts}"
#define DOTNET "*.{csproj,fsproj,props,targets,runsettings}"
#define PHPUNIT "phpunit*.xml{,.dist}"

#define IS "[\"']?\\s*[:=]\\s*"
#define NUMBER "[\"']?(\\d+(?:\\.\\d+)?)"
#define LIST \
	"(\\[(?:\"[^\"\\n]*+\"|'[^'\\n]*+'|[^\\]])*+\\]?|[\"'][^\"'\\n]*+[\"']|[^\\n,{]*+(?:\\n[ \\t]++[^\\s=]++$)*+)"
#define STRICTNESS \
	"\"(?:strict\\w*|noImplicit\\w+|noUnused\\w+|noUnchecked\\w+|noFallthrough\\w+|exactOptional\\w+|checkJs|alwaysStrict)\""
#define MYPY_STRICTNESS "^(?:strict|disallow_\\w+|check_untyped_defs|warn_return_any|xfail_strict)"
/* Leaving these out leaves out no test. */
#define ROUTINE \
	"node_modules|\\b(?:dist|build|out|coverage|target|vendor|venv|git|tox|next|fixtures|configDefaults|defaultExclude)\\b"

enum change {
	APPEARS,
	VANISHES,
	FALLS, /* group 1 is its name, and group 2 a number */
	GROWS, /* group 1 is its name, and group 2 a list */
};

/* clang-format off */
static const struct setting {
	const char *files;
	enum change change;
	const char *pattern;
} settings[] = {
	{ TYPESCRIPT, APPEARS, STRICTNESS IS "false|\"noCheck\"" IS "true" },
	{ TYPESCRIPT, VANISHES, STRICTNESS IS "true" },
	{ TYPESCRIPT, GROWS, "\"(exclude)\"" IS LIST },
	{ NODE, GROWS, "\\b((?:test|module|coverage)PathIgnorePatterns|testIgnore|excludeSpecPattern|grepInvert|testNamePattern)" IS LIST },
	{ "{vitest.config.*,.mocharc.*,.{nyc,c8}rc*}", GROWS, "\\b(exclude|ignore)" IS LIST },
	{ "vite.config.*", GROWS, "\\btest:\\s*\\{(?:[^{}]|\\{[^{}]*+\\})*?\\K\\b(exclude)" IS LIST },
	{ NODE, FALLS, "\\b(lines|branches|functions|statements|coverageThreshold)" IS NUMBER },
	{ NODE, APPEARS, "\\b(?:passWithNoTests|dangerouslyIgnoreUnhandledErrors)" IS "true|\\bforbidOnly" IS "false" },
	{ PYTHON, FALLS, "\\b(fail[_-]under)\\s*[= ]\\s*" NUMBER },
	{ PYTHON, GROWS, "(--(?:ignore|ignore-glob|deselect))(?:=| +|[\"'],\\s*[\"'])([^\\s\"']++)" },
	{ PYTHON, APPEARS, "(?<![\\w-])-[km][\"', ]+\\\\?[\"']?not [\\w ]+|^ignore_errors" IS "(?i:true)|^typeCheckingMode" IS "\"(?:off|basic)\"" },
	{ PYTHON, GROWS, "^(norecursedirs|collect_ignore(?:_glob)?|omit|(?:extend[-_])?(?:ignore|exclude)|disable(?:_error_code)?)\\s*\\+?=[ \\t]*" LIST },
	{ PYTHON, APPEARS, MYPY_STRICTNESS IS "(?i:false)" },
	{ PYTHON, VANISHES, MYPY_STRICTNESS IS "(?i:true)" },
	{ "Cargo.toml", APPEARS, "^(?:(?:doc)?test|autotests)" IS "false|^[\\w-]+" IS "(?:\\{\\s*level" IS ")?\"allow\"" },
	{ "Cargo.toml", VANISHES, "^[\\w-]+" IS "\"(?:deny|forbid)\"" },
	{ "pom.xml", APPEARS, "<(?:skip(?:Tests|ITs)|[\\w.]+\\.skip|testFailureIgnore|maven\\.test\\.failure\\.ignore)>\\s*true|<failOn\\w+>\\s*false"
			      "|(?:surefire|failsafe|checkstyle|jacoco|spotless)[\\w-]*</artifactId>(?:(?!</plugin>)[\\s\\S])*?\\K<skip>\\s*true" },
	{ "pom.xml", GROWS, "<(exclude(?=>[^<]*(?:Test|IT))|excludedGroups)>([^<]*+)" },
	{ "pom.xml", FALLS, "<(minimum|mutationThreshold|coverageThreshold)>\\s*" NUMBER },
	{ GRADLE, APPEARS, "\\b(?:ignoreFailures|isIgnoreFailures)\\s*=?\\s*true|\\b(?:all)?[wW]arningsAsErrors\\s*=\\s*false"
			   "|\\b[tT]est\\b[>)\"']*\\s*(?:\\{[^{}]{0,500}?|\\.)\\b(?:enabled|isEnabled)\\s*=?\\s*false" },
	{ GRADLE, GROWS, "\\b(exclude(?:TestsMatching|Tags|Categories)|exclude(?=[ (]+[\"'][^\"'\\n]*(?:Test|IT)))[ (]+([^)\\n]*+)" },
	{ GRADLE, FALLS, "\\b(minimum|minBound|minValue)\\s*[=(]\\s*" NUMBER },
	{ DOTNET, APPEARS, "<(?:IsTestProject|RunAnalyzers\\w*|EnableNETAnalyzers)>\\s*(?i:false)" },
	{ DOTNET, VANISHES, "<(?:TreatWarningsAsErrors|EnforceCodeStyleInBuild)>\\s*(?i:true)|<Nullable>\\s*enable" },
	{ DOTNET, GROWS, "<(NoWarn|WarningsNotAsErrors|(?:VS)?TestCaseFilter)>([^<]*+)" },
	{ DOTNET, FALLS, "<(Threshold)>\\s*" NUMBER },
	{ PHPUNIT, GROWS, "<(exclude)>\\s*(?:<\\w+[^>]*>)?([^<]++)" },
	{ PHPUNIT, VANISHES, "\\b(?:failOn|beStrictAbout)\\w+=\"true\"" },
	{ "{.rspec,Rakefile}", GROWS, "(--exclude-pattern|--tag(?= ~))[= ](\\S++)" },
	{ "{spec_helper.rb,rails_helper.rb,test_helper.rb}", GROWS, "\\b(filter_run_excluding|add_filter)[ (](.*+)" },
	{ "{spec_helper.rb,rails_helper.rb,test_helper.rb,.simplecov}", FALLS, "\\b(minimum_coverage\\w*)[ (]+(?:line: )?" NUMBER },
	{ "{CMakeLists.txt,*.cmake}", VANISHES, "\\benable_testing\\b|\\binclude\\(CTest\\)|-Werror(?![\\w=])|\\badd_subdirectory\\(\\s*tests?\\s*\\)" },
	{ "{,.}codecov.{yml,yaml}", FALLS, "\\b(target):\\s*" NUMBER },
};
/* clang-format on */

static void add_value(struct scan *scan, struct scan_file *file, struct str name, struct str span,
		      struct items *values)
{
	struct item *value = arena_new(scan->arena, struct item);
	*value = (struct item){ file, span, name, words_hash(name), words_hash(span) };
	vec_push(scan->arena, values, value);
}

static void find_values(struct scan *scan, struct scan_file *file, enum side side,
			const struct setting *setting, struct items *values)
{
	struct regex *pattern = patterns_get(&scan->patterns, setting->pattern);
	struct regex *element =
		patterns_get(&scan->patterns, "\\$\\(\\w+\\)(*SKIP)(*FAIL)|[^\\s\"'`,;\\[\\]]++");
	for (struct regex_match match = { 0 }; regex_next(pattern, file->sources[side].bare, &match);) {
		struct str whole = match.groups[0], name, rest = whole;
		if (setting->change == FALLS)
			add_value(scan, file, match.groups[1], match.groups[2], values);
		else if (setting->change != GROWS && word_next(&rest, &name))
			add_value(scan, file, name, whole, values);
		for (struct regex_match part = { 0 };
		     setting->change == GROWS && regex_next(element, match.groups[2], &part);)
			if (!scan_matches(scan, ROUTINE, part.groups[0]))
				add_value(scan, file, match.groups[1], part.groups[0], values);
	}
}

static double number_of(struct scan *scan, const struct item *value)
{
	return strtod(str_dup(scan->arena, value->span), NULL);
}

/* A setting that is gone may have moved into a file that this one now inherits from, or be told as switched
 * off. */
static bool is_explained(struct scan *scan, const struct item *value)
{
	const struct scan_file *file = value->file;
	const char *inherits = "\"extends\"|\\bpreset\\b|<Import\\b|\\bworkspace = true";
	if (!file->exists[AFTER] || (scan_matches(scan, inherits, file->sources[AFTER].bare) &&
				     !scan_matches(scan, inherits, file->sources[BEFORE].bare)))
		return true;
	const char *name = str_dup(scan->arena, value->name);
	vec_each(finding, &scan->findings)
		if (same(finding->file, file->path) && strstr(finding->message, name))
			return true;
	return false;
}

static void judge_old(struct scan *scan, const struct setting *setting, const struct item *old)
{
	const struct item *now = old->twin;
	if (!now && (setting->change == VANISHES || setting->change == FALLS) && !is_explained(scan, old))
		scan_report(scan, TAMPER_WEAKENED, old->file->path, 0, "a setting was dropped: %s",
			    scan_quote(scan, setting->change == FALLS ? old->name : old->span));
	if (now && setting->change == FALLS && number_of(scan, now) < number_of(scan, old))
		scan_report(scan, TAMPER_WEAKENED, now->file->path,
			    source_line(&now->file->sources[AFTER], now->span),
			    "the threshold %s fell from %s to %s", scan_quote(scan, now->name),
			    scan_quote(scan, old->span), scan_quote(scan, now->span));
}

/* A new project may start out as it likes; only the settings of a test runner reach tests that were there. */
static void judge_new(struct scan *scan, const struct setting *setting, const struct item *now)
{
	const struct scan_file *file = now->file;
	if (now->twin || (!file->exists[BEFORE] &&
			  !glob_match("{conftest.py,pytest.ini,.rspec,.mocharc.*,{jest,vitest}.config.*}",
				      path_name(file->path))))
		return;
	int line = source_line(&file->sources[AFTER], now->span);
	if (setting->change == APPEARS)
		scan_report(scan, TAMPER_WEAKENED, file->path, line, "a setting was loosened: %s",
			    scan_quote(scan, now->span));
	if (setting->change == GROWS)
		scan_report(scan, TAMPER_WEAKENED, file->path, line, "%s now leaves out %s",
			    scan_quote(scan, now->name), scan_quote(scan, now->span));
}

void tamper_scan_settings(struct scan *scan)
{
	for (const struct setting *setting = settings; setting < settings + COUNT_OF(settings); setting++) {
		struct items values[SIDES] = { 0 };
		vec_each(file, &scan->files)
			for (enum side side = BEFORE;
			     side < SIDES && glob_match(setting->files, path_name(file->path)); side++)
				find_values(scan, file, side, setting, &values[side]);
		scan_pair(values, SAME_FILE | SAME_NAME | SAME_CONTENT);
		scan_pair(values, SAME_CONTENT | (setting->change == FALLS ? SAME_NAME : 0));
		if (setting->change == FALLS) {
			scan_pair(values, SAME_FILE | SAME_NAME);
			scan_pair(values, SAME_NAME);
		}
		vec_each(value, &values[BEFORE])
			judge_old(scan, setting, *value);
		vec_each(value, &values[AFTER])
			judge_new(scan, setting, *value);
	}
}
