/* PHP, under Composer. */
#include "base/path.h"
#include "base/text.h"
#include "setup/detect_task.h"

#define REQUIRES(package) "\"" package "\"\\s*:"
#define PINT REQUIRES("laravel/pint")
#define FIXER REQUIRES("(?:friendsofphp/php-cs-fixer|php-cs-fixer/shim)"), "^\\.php-cs-fixer\\."
#define PEST REQUIRES("pestphp/pest")
#define PHPUNIT "^phpunit(?:\\.dist)?\\.xml"

static const struct recipe recipes[] = {
	{ "setup", "composer install --no-interaction" },
	{ "format", "{exec}pint --test", PINT, .fix = "{exec}pint" },
	{ "format-file", "{exec}pint --test {file}", PINT, .files = "*.php" },
	{ "format", "{exec}php-cs-fixer fix --dry-run --diff --using-cache=no", FIXER,
	  .fix = "{exec}php-cs-fixer fix --using-cache=no" },
	{ "lint", "{exec}phpcs", "^\\.?phpcs\\.xml" },
	{ "typecheck", "{exec}phpstan analyse --no-progress", "^phpstan(?:\\.dist)?\\.neon",
	  "/(?:php|lara)stan" },
	{ "typecheck", "{exec}psalm --no-progress", "^psalm\\.xml", REQUIRES("vimeo/psalm") },
	{ "arch", "{exec}deptrac analyse --no-progress", "^deptrac\\.", "/deptrac" },
	{ "e2e", "php artisan dusk", REQUIRES("laravel/dusk") },
	{ "mutation", "{exec}infection --no-interaction", REQUIRES("infection/infection") },
	{ "audit", "composer audit" },
	{ "dead-code", "{exec}composer-unused", REQUIRES("icanhazstring/composer-unused") },
	{ 0 },
};

static const struct recipe file_recipes[] = { { "lint-file", "php -l {file}", .files = "*.php" }, { 0 } };

/* The part above whose autoloader loads this one's code, and which so installs for it; else NULL. */
static struct part *split_from(const struct part *part)
{
	struct part *top = part->outer && part->outer->workspace ? part->outer->workspace : part->outer;
	if (!top)
		return NULL;
	const char *inside = path_inside(top->path, part->path);
	vec_each(folder, &top->members)
		if (path_inside(*folder, inside) || path_inside(inside, *folder))
			return top;
	return NULL;
}

static void read_autoloaded_folders(struct part *part, json_object *manifest)
{
	json_object *map = json_get(json_get(manifest, "autoload"), "psr-4");
	struct strings prefixes = json_keys(part->arena, map);
	vec_each(prefix, &prefixes) {
		struct strings folders = json_get_strings(part->arena, map, *prefix);
		if (json_get_string(map, *prefix))
			strings_add(part->arena, &folders, json_get_string(map, *prefix));
		vec_each(folder, &folders)
			if (**folder && !same(path_normalize(part->arena, *folder), "."))
				strings_add(part->arena, &part->members,
					    path_normalize(part->arena, *folder));
	}
}

static bool read_php(struct part *part)
{
	/* Those of a split repository's packages and of isolated tools are installed from the top. */
	if (part->outer && !part_find(part, "phpunit*.xml*").len)
		return false;
	json_object *manifest = part_read_json(part, "composer.json");
	if (!manifest)
		return false;
	part_add_evidence(part, "composer.json");
	part->workspace = split_from(part);
	read_autoloaded_folders(part, manifest);
	json_object *scripts = json_get(manifest, "scripts");
	struct strings names = json_keys(part->arena, scripts);
	vec_each(name, &names) {
		struct strings lines = json_get_strings(part->arena, scripts, *name);
		const char *line = json_get_string(scripts, *name);
		vec_push(part->arena, &part->tasks,
			 { *name, line ? line : strings_join(part->arena, &lines, "\n") });
	}
	part->package = json_get_string(manifest, "name");
	part->depends = json_keys(part->arena, json_get(manifest, "require"));
	part->run_task = "composer --no-interaction run-script ";
	part->exec = "vendor/bin/";
	part_label(part, "PHP");
	part_label(part, "Composer");
	return true;
}

/* The program that runs the tests, from the part's folder. */
static const char *test_runner(const struct part *part)
{
	if (part_shows(part, PEST))
		return "vendor/bin/pest";
	if (part_has(part, "phpunit"))
		return "php phpunit";
	if (part_shows(part, REQUIRES("symfony/phpunit-bridge")) &&
	    !part_shows(part, REQUIRES("phpunit/phpunit")))
		return "vendor/bin/simple-phpunit";
	return "vendor/bin/phpunit";
}

static bool is_in_inner_package(const struct part *part, const char *file)
{
	vec_each(inner, &part->survey->parts)
		if ((*inner)->stack == part->stack && part_holds(part, *inner) &&
		    path_inside((*inner)->path, file))
			return true;
	return false;
}

/* Whether the part has tests, and all are in packages that run their own. */
static bool has_only_inner_tests(const struct part *part)
{
	struct strings tests = part_find(part, "**/*Test.php");
	vec_each(test, &tests)
		if (!is_in_inner_package(part, part_file(part, *test)))
			return false;
	return tests.len;
}

static void propose_tests(struct part *part)
{
	bool has_settings = part_shows(part, PEST) || part_shows(part, PHPUNIT);
	if (has_settings || part_shows(part, "phpunit"))
		part->one_test = str_format(part->arena, "%s FILE --filter NAME", test_runner(part));
	if ((has_settings || part_shows(part, REQUIRES("phpunit/phpunit"))) && !has_only_inner_tests(part))
		part_propose(
			part, "test",
			str_format(part->arena, "%s%s", test_runner(part), has_settings ? "" : " tests"));
}

/* A package of a split repository has no vendor folder: its tests run from the top. */
static void propose_member(struct part *part)
{
	struct arena *arena = part->arena;
	const char *runner = str_format(arena, "cd %s && %s", path_normalize(arena, part_way_up(part)),
					test_runner(part->workspace));
	part->one_test = str_format(arena, "%s FILE --filter NAME", runner);
	if (part_find(part, "**/*Test.php").len)
		part_propose(
			part, "test",
			str_format(arena, "%s %s", runner,
				   text_shell_quote(arena, path_inside(part->workspace->path, part->path))));
}

static void propose_php(struct part *part)
{
	part_propose_recipes(part, file_recipes);
	if (part->workspace) {
		propose_member(part);
		return;
	}
	task_propose_all(part);
	propose_tests(part);
	part_propose_recipes(part, recipes);
}

const struct stack stack_php = {
	.name = "php",
	.manifests = "composer.json",
	.read = read_php,
	.propose = propose_php,
	.tools = "\\b(?:php|composer|phpunit|pest|phpstan|psalm|phpcs|pint)\\b",
	.calls = "(?:^@|\\bcomposer\\s+(?:run(?:-script)?\\s+)?)(\\S+)",
};
