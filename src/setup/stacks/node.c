/* JavaScript and TypeScript, under npm, pnpm, yarn or bun. */
#include "base/node.h"
#include "base/glob.h"
#include "base/path.h"
#include "setup/detect_hazard.h"
#include "setup/detect_task.h"

#define DEPENDS_ON(package) "\"" package "\"\\s*:\\s*\"(?:[~^<>=*\\d]|latest|next|catalog:|workspace:|npm:)"
#define SCRIPTS "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"
#define SOURCES "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,css,scss}"
#define ESLINT_CONFIG "^(?:eslint\\.config\\.|\\.eslintrc)|\"eslintConfig\""
#define PRETTIER_IN_USE "^(?:\\.prettier|prettier\\.config\\.)|\"prettier\"\\s*:\\s*[{]|prettier +-"
#define BIOME DEPENDS_ON("@biomejs/biome"), "^biome\\.jsonc?$"

/* Steps that take in a whole tree: a linter that is given "." or nothing, a runner that finds its own tests.
 */
#define ONLY_OPTIONS "(?:\\s+--(?!project|dir|config)\\S+)*$"
#define LINT_SWEEPS \
	"\\b(?:eslint|prettier|biome|oxlint|oxfmt)\\b.*\\s[\"']?(?:\\./?|(?:\\./)?\\*\\*/\\S*)[\"']?(?:\\s|$)" \
	"|\\b(?:eslint|oxlint|oxfmt|biome \\w+)" ONLY_OPTIONS "|\\btsc (?:-b|--build)\\b"
#define TEST_SWEEPS "\\b(?:vitest(?: run)?|jest|bun test|node --test)" ONLY_OPTIONS

#define NPX "npx --no-install "

/* `exec` must start the tool even if a script has its name, which `yarn run prettier` would not. */
static const struct manager {
	const char *name;
	const char *declared, *locked; /* regular expressions for the evidence */
	const char *install, *install_locked, *run, *exec, *audit;
} managers[] = {
	{ "pnpm", "\"packageManager\"\\s*:\\s*\"pnpm@", "^pnpm-lock\\.yaml$", "pnpm install",
	  "pnpm install --frozen-lockfile", "pnpm run ", "pnpm exec ", "pnpm audit" },
	{ "yarn", "\"packageManager\"\\s*:\\s*\"yarn@(?!1\\.)", "^__metadata:", "yarn install",
	  "yarn install --immutable", "yarn run ", "yarn run -B ", "yarn npm audit --all" },
	{ "yarn", "\"packageManager\"\\s*:\\s*\"yarn@1\\.", "^yarn\\.lock$", "yarn install",
	  "yarn install --frozen-lockfile", "yarn run ", NPX, "yarn audit" },
	{ "bun", "\"packageManager\"\\s*:\\s*\"bun@", "^bun\\.lockb?$", "bun install",
	  "bun install --frozen-lockfile", "bun run ", "bunx --no-install ", "bun audit" },
	{ "npm", "\"packageManager\"\\s*:\\s*\"npm@", "^(?:package-lock|npm-shrinkwrap)\\.json$",
	  "npm install --no-package-lock", "npm ci", "npm run ", NPX, "npm audit" },
};

/* For the whole tree, so not for the members of a workspace. */
static const struct recipe tree_recipes[] = {
	{ "format", "{exec}biome format .", BIOME, .fix = "{exec}biome format --write ." },
	{ "format", "{exec}prettier --check .", DEPENDS_ON("prettier"), PRETTIER_IN_USE,
	  .fix = "{exec}prettier --write ." },
	{ "format-file", "{exec}oxfmt --check --no-error-on-unmatched-pattern {file}", DEPENDS_ON("oxfmt"),
	  .files = SCRIPTS },
	{ "lint", "{exec}eslint .", DEPENDS_ON("eslint"), ESLINT_CONFIG },
	{ "lint", "{exec}biome lint .", BIOME },
	{ "lint", "{exec}oxlint", DEPENDS_ON("oxlint") },
	{ "arch", "{exec}depcruise .", DEPENDS_ON("dependency-cruiser"), "^\\.dependency-cruiser\\." },
	{ "e2e", "{exec}playwright test", DEPENDS_ON("@playwright/test"), "^playwright\\.config\\." },
	{ "e2e", "{exec}cypress run", DEPENDS_ON("cypress"), "^cypress\\.config\\." },
	{ "mutation", "{exec}stryker run", DEPENDS_ON("@stryker-mutator/core") },
	{ "dead-code", "{exec}knip", DEPENDS_ON("knip") },
	{ 0 },
};

static const struct recipe file_recipes[] = {
	{ "format-file", "{exec}biome format --no-errors-on-unmatched {file}", BIOME, .files = SCRIPTS },
	{ "lint-file", "{exec}eslint {file}", DEPENDS_ON("eslint"), ESLINT_CONFIG, .files = SCRIPTS },
	{ "lint-file", "{exec}biome lint --no-errors-on-unmatched {file}", BIOME, .files = SCRIPTS },
	{ "lint-file", "{exec}oxlint {file}", DEPENDS_ON("oxlint"), .files = SCRIPTS },
	{ 0 },
};

static const struct recipe test_recipes[] = {
	{ "test", "{exec}ng test --watch=false", DEPENDS_ON("@angular/cli") },
	{ "test", "{exec}vitest run", DEPENDS_ON("vitest") },
	{ "test", "{exec}jest --ci", DEPENDS_ON("jest") },
	{ "test", "{exec}mocha", DEPENDS_ON("mocha") },
	{ "test", "{exec}ava", DEPENDS_ON("ava") },
	{ 0 },
};

/* By what the test command runs. */
static const struct runner {
	const char *pattern, *one_test;
	bool is_package;
} runners[] = {
	{ "\\bvitest\\b", "vitest run FILE -t NAME", true },
	{ "\\bjest\\b", "jest FILE -t NAME", true },
	{ "\\bmocha\\b", "mocha FILE -g NAME", true },
	{ "\\bava\\b", "ava FILE -m NAME", true },
	{ "\\btap\\b", "tap FILE", true },
	{ "\\breact-scripts test\\b", "react-scripts test --watchAll=false FILE", true },
	{ "\\bng test\\b", "ng test --watch=false --include FILE", true },
	{ "\\btsx .*--test\\b", "tsx --test FILE", true },
	{ "\\bbun test\\b", "bun test FILE -t NAME", false },
	{ "\\bnode .*--test\\b", "node --test FILE", false },
};

static const struct manager *manager_of(const struct part *part)
{
	const struct part *top = part->workspace ? part->workspace : part;
	for (size_t i = 0; i < COUNT_OF(managers); i++)
		if (part_shows(top, managers[i].declared))
			return &managers[i];
	for (size_t i = 0; i < COUNT_OF(managers); i++)
		if (part_shows(top, managers[i].locked))
			return &managers[i];
	return part_has(top, "pnpm-workspace.yaml") ? &managers[0] : &managers[COUNT_OF(managers) - 1];
}

static struct strings read_member_patterns(struct part *part, json_object *manifest)
{
	struct node_error err;
	const struct node *pnpm = node_parse(part->arena, part_read(part, "pnpm-workspace.yaml"), &err);
	if (!pnpm && part_has(part, "pnpm-workspace.yaml"))
		part_note(part, "pnpm-workspace.yaml was left out: line %d: %s", err.line, err.message);
	struct strings patterns = node_strings(part->arena, node_get(pnpm, "packages"));
	if (!patterns.len)
		patterns = json_get_strings(part->arena, manifest, "workspaces");
	if (!patterns.len)
		patterns = json_get_strings(part->arena, json_get(manifest, "workspaces"), "packages");
	return patterns;
}

static bool is_member_of(const struct part *part, const struct part *top)
{
	bool listed = false;
	vec_each(pattern, &top->members) {
		bool excludes = **pattern == '!';
		if (!glob_match(path_normalize(part->arena, *pattern + excludes),
				path_inside(top->path, part->path)))
			continue;
		if (excludes)
			return false;
		listed = true;
	}
	return listed;
}

static void read_scripts(struct part *part, json_object *scripts)
{
	struct strings names = json_keys(part->arena, scripts);
	vec_each(name, &names) {
		struct task task = { *name, json_get_string(scripts, *name) };
		strings_add(part->arena, &task.also, str_format(part->arena, "pre%s", *name));
		strings_add(part->arena, &task.also, str_format(part->arena, "post%s", *name));
		vec_push(part->arena, &part->tasks, task);
	}
}

static const char *exec_prefix(const struct part *part, const struct manager *manager)
{
	/* npx costs a tenth of a second, and asks the registry about a tool that is missing. */
	if (same(manager->exec, NPX) && !part->workspace)
		return "node_modules/.bin/";
	/* Since version 2, yarn shows a member only the tools that it declares itself. */
	if (part->workspace && same(manager->exec, "yarn run -B ") &&
	    part_shows(part->workspace, DEPENDS_ON("(?:typescript|eslint|prettier)")))
		return "yarn run -TB ";
	return manager->exec;
}

/* Whether a test runner started here may leave the members' tests out. */
static bool narrows_tests(const struct part *part)
{
	const char *settings = "{{vite,vitest,jest}.{config,workspace}.*,bunfig.toml,package.json}";
	return part_grep(
		       part, settings,
		       "\\b(?:include|exclude|roots?|rootDir|test(?:Match|Regex|PathIgnorePatterns))\"?\\s*[:=]") &&
	       !part_grep(part, settings, "\\bprojects\"?\\s*:") &&
	       !part_find(part, "vitest.workspace.*").len;
}

/* A project in JavaScript may have a tsconfig too, for its declarations and their tests. */
static bool is_typescript(const struct part *part)
{
	if (!part_find(part, "tsconfig*.json").len)
		return false;
	struct strings files = part_find(part, "**/*.{ts,tsx,mts,cts,vue,svelte}");
	vec_each(file, &files)
		if (!part_matches(part, "[.-]d\\.[mc]?ts$|^(?:tests?|examples?)/", *file))
			return true;
	return !files.len;
}

static bool read_node(struct part *part)
{
	json_object *manifest = part_read_json(part, "package.json");
	if (!manifest)
		return false;
	part_add_evidence(part, "package.json");
	if (part_has(part, ".yarnrc.yml") && part_has(part, "yarn.lock"))
		buf_puts(&part->evidence, "__metadata:\n");
	else
		buf_add_indented(&part->evidence, "", str_take(part_read(part, "yarn.lock"), 400));
	part->members = read_member_patterns(part, manifest);
	part->sweeps = part->members.len && narrows_tests(part) ? LINT_SWEEPS : LINT_SWEEPS "|" TEST_SWEEPS;
	for (struct part *top = part->outer; top && !part->workspace; top = top->outer)
		if (is_member_of(part, top))
			part->workspace = top;
	part->package = json_get_string(manifest, "name");
	for (const char *const *key =
		     WORDS("dependencies", "devDependencies", "peerDependencies", "optionalDependencies");
	     *key; key++) {
		struct strings names = json_keys(part->arena, json_get(manifest, *key));
		strings_add_all(part->arena, &part->depends, &names);
	}
	read_scripts(part, json_get(manifest, "scripts"));

	const struct manager *manager = manager_of(part);
	part->run_task = manager->run;
	if (!same(manager->name, "bun")) /* whose own runner has that name */
		part->run_test = str_format(part->arena, "%s test", manager->name);
	part->exec = exec_prefix(part, manager);
	part_label(part, is_typescript(part) ? "TypeScript" : "JavaScript");
	part_label(part, manager->name);
	return true;
}

/* A script that is one call of a fixer names the files that the project wants checked. */
static void propose_without_fixing(struct part *part, const char *name, const char *tool, const char *instead)
{
	const struct task *task = task_find(part, name);
	if (!task || !part_matches(part, tool, task->body) || strpbrk(task->body, "&|;\n$`"))
		return;
	struct regex *fixing = part_regex(part, " (?:--write|--fix|-w)(?= |$)");
	const char *run = regex_replace(part->arena, fixing, str_of(task->body), instead).ptr;
	if (same(run, task->body) || hazard_of_step(part, run))
		return;
	struct proposal *proposal =
		part_propose(part, name, str_format(part->arena, "%s%s", part->exec, run));
	if (proposal && same(name, "format"))
		proposal->fix = str_format(part->arena, "%s%s", part->exec, task->body);
}

/* A member without such a script leaves that check to the root's. */
static bool is_left_to_root(const struct part *part, const char *name)
{
	const struct proposal *root = part->workspace ? part_proposal(part->workspace, name) : NULL;
	return root && root->from_task;
}

static void propose_typecheck(struct part *part)
{
	if (!part_has(part, "tsconfig.json") || !part_shows(part, DEPENDS_ON("typescript")) ||
	    part->members.len || is_left_to_root(part, "typecheck"))
		return;
	/* Without --build, tsc checks nothing of the projects that a config refers to, and passes. */
	bool refers = part_grep(part, "tsconfig.json", "\"files\"\\s*:\\s*\\[\\s*\\]");
	const char *tool = part_shows(part, DEPENDS_ON("vue-tsc")) ? "vue-tsc" : "tsc";
	bool incremental = part_grep(part, "tsconfig.json", "\"incremental\"\\s*:\\s*true") &&
			   !part_ignores(part, "tsconfig.tsbuildinfo");
	if (part_shows(part, DEPENDS_ON("(?:svelte-check|@astrojs/check)")))
		task_propose(part, "typecheck", "check");
	if (!refers)
		part_propose(part, "typecheck",
			     str_format(part->arena, "%s%s --noEmit%s", part->exec, tool,
					incremental ? " --incremental false" : ""));
	else if (part_grep(part, "tsconfig.*.json", "\"noEmit\"\\s*:\\s*true"))
		part_propose(part, "typecheck", str_format(part->arena, "%s%s --build", part->exec, tool));
}

/* A `test` script that only drives a browser is too slow for a stop. */
static void move_browser_tests(struct part *part)
{
	const struct proposal *test = part_proposal(part, "test");
	if (!test || test->steps.len != 1 ||
	    !part_matches(part, "\\b(?:playwright test|cypress run)\\b", test->steps.items[0]))
		return;
	part_withdraw(part, "test");
	task_propose(part, "e2e", "test");
}

/* Only where the tests are the bare runner, so that the stand-in has the same settings. */
static void propose_stand_in(struct part *part, const char *steps)
{
	const char *run = NULL;
	if (part_matches(part, "\\A(?:\\S*/)?vitest(?: (?:--)?run)?\\z", steps))
		run = "vitest related --run {files}";
	else if (part_matches(part, "\\A(?:\\S*/)?jest(?: --ci)?\\z", steps))
		run = "jest --ci --findRelatedTests {files}";
	if (run)
		strings_add(
			part->arena,
			&part_propose(part, "test-changed", str_format(part->arena, "%s%s", part->exec, run))
				 ->command.files,
			SCRIPTS);
}

static void propose_tests(struct part *part)
{
	const char *test_files = "{**/*.{test,spec}.*,**/__tests__/**,test/**,tests/**,test.*}";
	move_browser_tests(part);
	bool has_tests =
		!part->members.len && !is_left_to_root(part, "test") && part_find(part, test_files).len;
	if (has_tests && part_grep(part, test_files, "['\"]bun:test['\"]"))
		part_propose(part, "test", "bun test");
	if (has_tests)
		part_propose_recipes(part, test_recipes);
	if (has_tests && part_grep(part, test_files, "['\"]node:test['\"]"))
		part_propose(part, "test", "node --test");
	const struct proposal *test = part_proposal(part, "test");
	const char *steps = test ? strings_join(part->arena, &test->steps, "\n") : NULL;
	propose_stand_in(part, steps);
	for (size_t i = 0; i < COUNT_OF(runners) && !part->one_test; i++)
		if (part_matches(part, runners[i].pattern, steps))
			part->one_test =
				str_format(part->arena, "%s%s", runners[i].is_package ? part->exec : "",
					   runners[i].one_test);
}

static void propose_prettier_for_file(struct part *part)
{
	if (!part_shows(part, DEPENDS_ON("prettier")) || !part_shows(part, PRETTIER_IN_USE))
		return;
	/* Prettier looks for this file only in the folder where it starts. */
	bool borrows = part->workspace && part_has(part->workspace, ".prettierignore") &&
		       !part_has(part, ".prettierignore");
	const char *ignore =
		borrows ? str_format(part->arena, " --ignore-path %s.prettierignore", part_way_up(part)) : "";
	struct proposal *proposal =
		part_propose(part, "format-file",
			     str_format(part->arena, "%sprettier --check%s {file}", part->exec, ignore));
	if (proposal)
		strings_add(part->arena, &proposal->command.files, SOURCES);
}

static void keep_build_out_of_the_tree(struct part *part)
{
	struct proposal *build = part_proposal(part, "build");
	if (!build || part->members.len || build->command.stages == STAGE_BIT(STAGE_CI))
		return;
	struct strings outputs = { 0 };
	for (const char *const *folder =
		     WORDS("dist", "build", "lib", "out", ".next", ".output", ".svelte-kit");
	     *folder; folder++)
		strings_add(part->arena, &outputs, path_join(part->arena, *folder, "index.js"));
	struct strings named =
		part_captures(part, "\"(?:main|module|types)\"\\s*:\\s*\"(?:\\./)?([\\w.-]+/[^\"]*)\"",
			      part_read(part, "package.json"));
	strings_add_all(part->arena, &outputs, &named);
	vec_each(output, &outputs)
		if (!part_find(part, str_format(part->arena, "%s/**", path_parent(part->arena, *output)))
			     .len &&
		    part_ignores(part, *output))
			return;
	build->command.stages = STAGE_BIT(STAGE_CI);
	part_note(part, "'%s' runs only in CI: git does not seem to ignore what it writes",
		  build->command.run);
}

/* An app that exists for its browser tests is built where those run. A monorepo may have a hundred. */
static void build_fixture_in_ci(struct part *part)
{
	struct proposal *build = part_proposal(part, "build");
	if (build && part_proposal(part, "e2e") && !part_proposal(part, "test") &&
	    part_matches(part, "(?:^|/)e2e/", part->path))
		build->command.stages = STAGE_BIT(STAGE_CI);
}

static void propose_node(struct part *part)
{
	task_propose_all(part);
	propose_without_fixing(part, "format", "^prettier ", " --check");
	propose_without_fixing(part, "lint", "^(?:eslint|biome|oxlint|xo|standard|next lint) ", "");
	if (!part->workspace) {
		const struct manager *manager = manager_of(part);
		bool locked = part_shows(part, manager->locked);
		part_propose(part, "setup", locked ? manager->install_locked : manager->install);
		if (locked)
			part_propose(part, "audit", manager->audit);
		part_propose_recipes(part, tree_recipes);
	}
	part_propose_recipes(part, file_recipes);
	propose_prettier_for_file(part);
	propose_typecheck(part);
	propose_tests(part);
	build_fixture_in_ci(part);
	keep_build_out_of_the_tree(part);
}

const struct stack stack_node = {
	.name = "node",
	.manifests = "package.json",
	.read = read_node,
	.propose = propose_node,
	.tools =
		"\\b(?:npm|npx|pnpm|yarn|bun|node|eslint|prettier|biome|tsc|vitest|jest|mocha|node_modules)\\b",
	.calls =
		"(?|\\b(?:run-[sp]|npm-run-all2?|concurrently|turbo|nx|lerna)\\s(.*)"
		"|\\b(?:npm|pnpm|yarn|bun|nr|node(?= --run))\\s+(?:-\\S+\\s+)*(?:run(?:-script)?\\s+)?(?:-\\S+\\s+)*(\\S+))",
	.fans_out =
		"\\b(?:turbo|nx (?:run-many|affected)|lerna run|yarn workspaces)\\s"
		"|\\b(?:pnpm|npm|bun)\\s(?:.*\\s)?(?:-r|--recursive|--filter|-F|--workspaces|-ws|--ws)\\b",
};
