#include "setup/detect_hazard.h"

#include "base/file.h"

#define CHANGES "changes files"
#define WAITS "watches or waits for a person"
#define DOWNLOADS "downloads tools"
#define CANNOT_FAIL "cannot fail"

/* A program's name, alone or at the end of a path. */
#define PROGRAM(names) "(?<![\\w.=-]|profile |which |command -v )(?:" names ")(?![\\w./:=-])"

static const struct hazard {
	const char *pattern, *reason;
} hazards[] = {
	{ "\\s--(?:write|fix|fix-only|fix-layout|apply|apply-unsafe|in-place|auto-?correct(?:-all)?|bless"
	  "|update-?[sS]napshots?|snapshot-update)(?![\\w-]|[= ]false)",
	  CHANGES },
	{ PROGRAM("prettier|gofmt|gofumpt|goimports|shfmt") ".*\\s-[ls]*w\\b", CHANGES },
	{ PROGRAM("clang-format(?:-\\d+)?|sed|yapf|autopep8") ".*\\s-r?i", CHANGES },
	{ PROGRAM("rubocop") ".*\\s-[aAx]\\b", CHANGES },
	{ PROGRAM("jest|vitest|ava") ".*\\s(?:-u|--update)\\b", CHANGES },
	{ PROGRAM("black|isort|ruff format|cargo(?: \\+\\S+)? fmt|rustfmt|dotnet format|pint|rector|oxfmt"
		  "|(?:dprint|deno|terraform|taplo|golangci-lint) fmt|php-cs-fixer(?:\\.phar)? fix|mdformat") //
	  "(?!.*\\s(?:--?check|--diff|--dry-run|--verify-no-changes|--test|--version|-c\\b))",
	  CHANGES },
	{ PROGRAM("go (?:fmt|fix|generate|mod tidy(?!.*-diff))|cargo fix|phpcbf|pyupgrade|lint-staged"
		  "|pre-commit run|prek run|spotless:apply|spotlessApply|ktlintFormat"),
	  CHANGES },
	{ PROGRAM("git (?:add|checkout|clean|commit|push|reset|restore|stash|tag)"),
	  "changes the repository" },
	{ PROGRAM("(?:npm|pnpm|yarn|cargo|poetry|uv) publish(?!.*--dry-run)|twine upload|sudo|codecov|coveralls"),
	  "acts outside the project" },
	{ "\\s--(?:watch(?:All|-all)?|ui|interactive|pdb|looponfail|inspect-brk)(?![\\w-]|[= ]false)",
	  WAITS },
	{ PROGRAM("tsc|rollup|mocha|webpack|vitest|ava") ".*\\s-w\\b", WAITS },
	{ PROGRAM("ng test") "(?!.*--(?:watch[= ]false|no-watch))", WAITS },
	{ PROGRAM("nodemon|watchexec|ptw|(?:vitest|cargo|dotnet) (?:watch|dev)|cypress open|read -p|xdg-open"
		  "|go tool cover -html(?!.* -o)\\S*"),
	  WAITS },
	{ PROGRAM("(?:pnpm|yarn) dlx|pnpx|uvx|uv tool|pipx|curl|wget|go run \\S+@\\S+|go get|go install \\S+\\.\\w+/\\S+"
		  "|(?:pip3?|cargo|gem|brew|apt|apt-get|playwright|npm|pnpm|yarn|bun) install|npm (?:i|ci)"
		  "|rustup (?:component|toolchain|target) (?:add|install)"),
	  DOWNLOADS },
	{ PROGRAM("(?:docker|podman)(?: compose|-compose)? (?:run|build|buildx|up|exec|-f)"),
	  "needs containers" },
};

/* npx and bunx fetch whatever is not installed. */
static bool fetches_package(const struct part *part, const char *step)
{
	struct strings tools = part_captures(
		part, "\\b(?:npx|bunx)\\s+(?!--no)(?:-\\S+\\s+)*([\\w@/.-]{1,214})", str_of(step));
	vec_each(tool, &tools) {
		const char *package = same(*tool, "tsc") ? "typescript" : *tool;
		const char *declared = str_format(part->arena, "[\"@/]\\Q%s\\E(?:/[\\w-]+)?\"\\s*:", package);
		const char *installed = str_format(part->arena, "node_modules/.bin/%s", *tool);
		if (!part_shows(part, declared) && !part_grep(part, "package.json", declared) &&
		    !file_exists(part_disk_path(part, installed)))
			return true;
	}
	return false;
}

static const char *find_hazard(const struct part *part, const char *step, const char *accepted)
{
	for (size_t i = 0; i < COUNT_OF(hazards); i++)
		if (!same(hazards[i].reason, accepted) && part_matches(part, hazards[i].pattern, step))
			return hazards[i].reason;
	return fetches_package(part, step) ? DOWNLOADS : NULL;
}

const char *hazard_of_step(const struct part *part, const char *step)
{
	return find_hazard(part, step, NULL);
}

const char *hazard_of_fixing_step(const struct part *part, const char *step)
{
	return find_hazard(part, step, CHANGES);
}

bool hazard_only_checks(const struct part *part, const char *task, const char *script)
{
	return part_matches(part, "check|verify", task) ||
	       part_matches(part,
			    "(?i)check|--(?:list-different|diff|dry-run|verify|test)|\\s-[cl]\\b"
			    "|biome (?:format|ci)|phpcs",
			    script);
}

const char *hazard_of_script(const struct part *part, const char *name, const char *task, const char *script)
{
	if (part_matches(
		    part,
		    "(?:\\|\\|\\s*(?:true|:|exit 0|echo [^&;\\n]*)|;\\s*(?:true|exit 0)|--exit-zero.*)\\s*\\z",
		    script))
		return CANNOT_FAIL;
	bool only_lists = part_matches(
		part, PROGRAM("gofmt|gofumpt|goimports") "|" PROGRAM("black|isort") "(?!.*--check)", script);
	bool judges = part_matches(part, "\\b(?:exit|false|diff -u)\\b|(?:test|\\[) +!? *-[zn]|(?:^|\\s)! ",
				   script);
	if (!same(name, "format") || judges)
		return NULL;
	if (only_lists)
		return CANNOT_FAIL;
	return hazard_only_checks(part, task, script) ? NULL
						      : "does not look like a formatter's checking mode";
}

const char *hazard_remedy(const struct part *part, const char *script)
{
	if (part_matches(part,
			 PROGRAM("vitest") "(?!.*\\s(?:--)?run\\b)|" PROGRAM(
				 "(?:react-scripts|craco|react-app-rewired) test"),
			 script))
		return "CI=true ";
	if (part_matches(part, PROGRAM("go test") "(?!.*\\s-(?:v|json)\\b)", script))
		return "GOFLAGS=\"$GOFLAGS -v\" ";
	return "";
}
