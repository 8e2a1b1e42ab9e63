/* Python, under uv, Poetry or pip. */
#include <ctype.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "setup/detect_part.h"

/* As a requirement, a key of Poetry's, or a table of settings. */
#define USES(tool) "(?:^\\s*|[\"']|^\\[(?:tool[.:])?)" tool "(?:[\\s\"'<>=~!;\\[\\].]|$)"
#define RUFF USES("ruff") "|^\\.?ruff\\.toml$"
#define RUFF_FORMATS "ruff[ .-]format|^\\[format\\]"
#define BLACK USES("black") "(?<!profile = \"black\")"
#define FLAKE8 "^\\s*flake8(?:[\\s<>=~]|$)|[\"']flake8[\"'<>=~]|^\\[flake8\\]|^\\.flake8$"
#define SOURCES "*.{py,pyi}"
#define TEST_FILES "**/{test_*.py,*_test.py,tests.py,tests/test*.py}"
#define LINT_SWEEPS "\\b(?:ruff|black|flake8|vulture|pip-audit|lint-imports)\\b"
#define TEST_SWEEPS "\\bpytest(?:\\s+-(?!-ignore)\\S+)*$"

static const struct recipe recipes[] = {
	{ "format", "{exec}ruff format --check .", RUFF, RUFF_FORMATS, .fix = "{exec}ruff format ." },
	{ "format-file", "{exec}ruff format --check --force-exclude {file}", RUFF, RUFF_FORMATS,
	  .files = SOURCES },
	{ "format", "{exec}black --check .", BLACK, .fix = "{exec}black ." },
	{ "format-file", "{exec}black --check {file}", BLACK, .files = SOURCES },
	/* A project's settings may turn fixing on. */
	{ "lint", "{exec}ruff check --no-fix .", RUFF },
	{ "lint-file", "{exec}ruff check --no-fix --force-exclude {file}", RUFF, .files = SOURCES },
	{ "lint", "{exec}flake8 --extend-exclude=.venv,venv", FLAKE8, "\\A(?![\\s\\S]*^extend[-_]exclude)" },
	{ "lint", "{exec}flake8", FLAKE8 },
	{ "lint-file", "{exec}flake8 {file}", FLAKE8, .files = "*.py" },
	{ "arch", "{exec}lint-imports", "^\\[(?:tool\\.)?importlinter\\]|^\\.importlinter$" },
	{ "mutation", "{exec}mutmut run", "^\\[(?:tool\\.)?mutmut\\]" },
	{ "audit", "{exec}pip-audit", USES("pip-audit") },
	{ "dead-code", "{exec}vulture", "^\\[tool\\.vulture\\]" },
	{ "dead-code", "{exec}vulture --exclude .venv,venv .", USES("vulture") },
	{ 0 },
};

enum manager {
	PIP,
	UV,
	POETRY,
};

static enum manager manager_of(const struct part *part)
{
	if (part_shows(part, "^uv\\.lock$"))
		return UV;
	if (part_shows(part, "^poetry\\.lock$|^\\[tool\\.poetry[].]"))
		return POETRY;
	return part_shows(part, "^\\[tool\\.uv[].]") ? UV : PIP;
}

/* From the part's folder; NULL if there is none. */
static const char *find_environment(const struct part *part)
{
	for (const char *const *name = WORDS(".venv", "venv"); *name; name++) {
		const char *folder = str_format(part->arena, "%s%s", part_way_up(part), *name);
		if (file_exists(part_disk_path(part, path_join(part->arena, folder, "bin/python"))))
			return folder;
	}
	return NULL;
}

/* Names of distributions are equal whatever their case and punctuation. */
static const char *canonical(struct arena *arena, const char *name)
{
	char *copy = str_dup(arena, str_of(name));
	for (char *c = copy; *c; c++)
		*c = strchr("_.", *c) ? '-' : (char)tolower((unsigned char)*c);
	return copy;
}

static void read_names(struct part *part)
{
	struct str text = part_read(part, "pyproject.toml");
	struct strings names = part_captures(
		part, "^\\[(?:project|tool\\.poetry)\\].*\\n(?:(?!\\[).*\\n)*?name\\s*=\\s*[\"']([\\w.-]+)",
		text);
	part->package = names.len ? canonical(part->arena, names.items[0]) : NULL;
	names = part_captures(part, "(?|[\"']([\\w.-]+)\\s*[\"'<>=~@\\[]|^([\\w.-]+)\\s*=\\s*\\{)", text);
	vec_each(name, &names)
		strings_add(part->arena, &part->depends, canonical(part->arena, *name));
}

static bool read_python(struct part *part)
{
	bool is_package = part_find(part, "{pyproject.toml,setup.py,setup.cfg}").len;
	if ((part->outer && !is_package) ||
	    (!part_find(part, "**/*.py").len &&
	     !part_grep(part, "pyproject.toml", "^\\[(?:project|tool\\.(?:poetry|uv))[].]")))
		return false;
	part_add_evidence(
		part,
		"{pyproject.toml,setup.py,setup.cfg,tox.ini,.flake8,ruff.toml,.ruff.toml,mypy.ini,.mypy.ini,"
		"*requirements*.txt,.pre-commit-config.yaml,Makefile}");
	part_add_evidence(part, "{requirements/*.txt,scripts/{check,lint,format}{,.sh},.github/workflows/*}");
	if (part->outer && !part_has(part, "uv.lock") &&
	    part_shows(part->outer, "^\\[tool\\.uv\\.workspace\\]"))
		part->workspace = part->outer;
	read_names(part);
	bool narrows_tests = part_grep(part, "{pyproject.toml,setup.cfg,tox.ini,pytest.ini}",
				       "^(?:testpaths|norecursedirs)|--ignore");
	part->sweeps = narrows_tests ? LINT_SWEEPS : LINT_SWEEPS "|" TEST_SWEEPS;

	enum manager manager = manager_of(part);
	const char *environment = find_environment(part);
	part_label(part, "Python");
	part_label(part, WORDS("pip", "uv", "Poetry")[manager]);
	part->exec = WORDS("", "uv run --no-sync ", "poetry run ")[manager];
	if (manager != PIP) {
		part->activate = str_format(part->arena, "%senv ", part->exec);
	} else if (environment) {
		part->exec = str_format(part->arena, "%s/bin/", environment);
		part->activate = str_format(part->arena, "PATH=\"$PWD/%s/bin:$PATH\" ", environment);
	}
	return true;
}

static const char *python_of(const struct part *part)
{
	return *part->exec ? str_format(part->arena, "%spython", part->exec) : "python3";
}

/* The extras or dependency groups in `table` that hold a project's tools. */
static struct strings tool_groups(const struct part *part, const char *table)
{
	const char *pattern = str_format(part->arena, "^\\[%s\\].*\\n((?:(?!\\[).*\\n?)*+)", table);
	struct strings bodies = part_captures(part, pattern, part_read(part, "pyproject.toml"));
	return part_captures(
		part, "^(dev|tests?|testing|lint|typing)\\s*=", str_of(bodies.len ? bodies.items[0] : NULL));
}

static const char *pip_arguments(const struct part *part)
{
	struct buf arguments = { .arena = part->arena };
	struct strings lists = part_find(
		part,
		"{requirements.txt,requirements{-,_,/}{dev,test,tests}.txt,{dev,test}{-,_}requirements.txt}");
	vec_each(list, &lists)
		buf_printf(&arguments, " -r %s", *list);
	struct strings extras = tool_groups(part, "project\\.optional-dependencies");
	if (extras.len)
		buf_printf(&arguments, " -e '.[%s]'", strings_join(part->arena, &extras, ","));
	else if (part_shows(part, "^setup\\.py$|^\\[(?:project|build-system)\\]"))
		buf_puts(&arguments, " -e .");
	struct strings groups = tool_groups(part, "dependency-groups");
	vec_each(group, &groups)
		buf_printf(&arguments, " --group %s", *group);
	return buf_cstr(&arguments);
}

static const char *setup_line(const struct part *part)
{
	struct buf line = { .arena = part->arena };
	if (manager_of(part) == POETRY)
		return "poetry install --no-interaction";
	if (manager_of(part) == UV) {
		buf_printf(&line, "uv sync%s%s", part_has(part, "uv.lock") ? " --locked" : "",
			   part_shows(part, "^\\[tool\\.uv\\.workspace\\]") ? " --all-packages" : "");
		struct strings extras = tool_groups(part, "project\\.optional-dependencies");
		struct strings groups = tool_groups(part, "dependency-groups");
		vec_each(extra, &extras)
			buf_printf(&line, " --extra %s", *extra);
		vec_each(group, &groups)
			if (!same(*group, "dev"))
				buf_printf(&line, " --group %s", *group);
		return buf_cstr(&line);
	}
	const char *arguments = pip_arguments(part), *environment = find_environment(part);
	if (environment)
		buf_printf(&line, "python3 -m venv %s && ", environment);
	buf_printf(&line, "%s -m pip install%s", python_of(part), arguments);
	return *arguments ? buf_cstr(&line) : NULL;
}

/* A type checker reads the settings of the folder where it starts, so a member needs its own. */
static bool has_own_types(const struct part *part)
{
	if (part->workspace)
		return part_grep(part, "{pyproject.toml,mypy.ini,pyrightconfig.json}", "mypy|pyright|\\A\\{");
	return !part_shows(part, "^\\[tool\\.uv\\.workspace\\]") ||
	       part_shows(part, "^\\[(?:tool\\.)?(?:mypy|(?:based)?pyright)\\]") ||
	       part_find(part, "src/**/*.py").len;
}

static void propose_typecheck(struct part *part)
{
	bool has_mypy_settings = part_shows(part, "^\\[(?:tool\\.)?mypy\\]");
	if (part_shows(part,
		       "^\\[tool\\.(?:based)?pyright\\]|^pyrightconfig\\.json$|" USES("(?:based)?pyright")) &&
	    !has_mypy_settings) {
		const char *tool = part_shows(part, "basedpyright") ? "basedpyright" : "pyright";
		part_propose(part, "typecheck", str_format(part->arena, "%s%s", part->exec, tool));
	} else if (has_mypy_settings || part_shows(part, USES("mypy"))) {
		bool names_files = part_grep(
			part, "{pyproject.toml,setup.cfg,mypy.ini,.mypy.ini}",
			"^\\[(?:tool\\.)?mypy\\].*\\n(?:(?!\\[).*\\n)*?(?:files|packages|modules)\\s*=");
		const char *target = part_find(part, "src/**/*.py").len ? " src" : " .";
		part_propose(part, "typecheck",
			     str_format(part->arena, "%smypy%s", part->exec, names_files ? "" : target));
	}
}

/* Leaves out the projects further down, whose tests are theirs to run. False if no test file remains. */
static bool exclude_inner_projects(const struct part *part, struct buf *options)
{
	struct strings tests = part_find(part, TEST_FILES);
	size_t own = tests.len;
	vec_each(inner, &part->survey->parts) {
		size_t theirs = (*inner)->outer == part ? part_find(*inner, TEST_FILES).len : 0;
		if (theirs)
			buf_printf(options, " --ignore=%s",
				   text_shell_quote(part->arena, path_inside(part->path, (*inner)->path)));
		own -= theirs;
	}
	return own > 0;
}

static const char *unittest_arguments(const struct part *part)
{
	for (const char *const *folder = WORDS("tests", "test"); *folder; folder++)
		if (part_find(part, str_format(part->arena, "%s/test*.py", *folder)).len &&
		    !part_has(part, path_join(part->arena, *folder, "__init__.py")))
			return str_format(part->arena, " -s %s", *folder);
	return "";
}

static void propose_tests(struct part *part)
{
	struct buf options = { .arena = part->arena };
	bool has_tests = exclude_inner_projects(part, &options);
	bool uses_pytest = part_shows(part, "\\bpytest\\b|^conftest\\.py$") ||
			   part_grep(part, TEST_FILES, "^(?:import pytest|from pytest|(?:async )?def test)");
	if (!part_wants_test(part, has_tests) || (!has_tests && !uses_pytest))
		return;
	const char *python = python_of(part), *run, *one;
	if (uses_pytest) {
		run = str_format(part->arena, "-m pytest%s", buf_cstr(&options));
		one = "-m pytest FILE::NAME";
	} else if (part_has(part, "manage.py")) {
		run = "manage.py test --noinput";
		one = "manage.py test MODULE.CLASS.NAME";
	} else {
		run = str_format(part->arena, "-m unittest discover%s", unittest_arguments(part));
		one = str_format(part->arena, "%s -k NAME", run);
	}
	const char *no_bytecode = part_ignores(part, "__pycache__/module.pyc") ? "" : " -B";
	part_propose(part, "test", str_format(part->arena, "%s%s %s", python, no_bytecode, run));
	part->one_test = str_format(part->arena, "%s %s", python, one);
}

static void propose_python(struct part *part)
{
	const char *setup = part->workspace ? NULL : setup_line(part);
	if (setup)
		part_propose(part, "setup", setup);
	part_propose_recipes(part, recipes);
	if (has_own_types(part))
		propose_typecheck(part);
	propose_tests(part);
}

const struct stack stack_python = {
	.name = "python",
	.manifests =
		"{pyproject.toml,setup.py,setup.cfg,requirements.txt,requirements-dev.txt,pytest.ini,manage.py}",
	.root_files = "{,test/,tests/}test_*.py",
	.read = read_python,
	.propose = propose_python,
	.tools = "\\b(?:python3?|pytest|uv|poetry|tox|nox|ruff|black|flake8|pylint|mypy|pyright|coverage)\\b",
};
