/* PHP, under Composer. */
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
	{ "lint-file", "php -l {file}", .files = "*.php" },
	{ "typecheck", "{exec}phpstan analyse --no-progress", "^phpstan(?:\\.dist)?\\.neon",
	  "/(?:php|lara)stan" },
	{ "typecheck", "{exec}psalm --no-progress", "^psalm\\.xml", REQUIRES("vimeo/psalm") },
	{ "arch", "{exec}deptrac analyse --no-progress", "^deptrac\\.", "/deptrac" },
	{ "test", "{exec}pest", PEST },
	{ "test", "{exec}phpunit", PHPUNIT },
	{ "test", "{exec}phpunit tests", REQUIRES("phpunit/phpunit") },
	{ "test-one", "{exec}pest FILE --filter NAME", PEST },
	{ "test-one", "{exec}phpunit FILE --filter NAME", "phpunit" },
	{ "e2e", "php artisan dusk", REQUIRES("laravel/dusk") },
	{ "mutation", "{exec}infection --no-interaction", REQUIRES("infection/infection") },
	{ "audit", "composer audit" },
	{ "dead-code", "{exec}composer-unused", REQUIRES("icanhazstring/composer-unused") },
	{ 0 },
};

static bool read_php(struct part *part)
{
	/* Those of a split repository's packages and of isolated tools are installed from the top. */
	if (part->outer && !part_find(part, "phpunit*.xml*").len)
		return false;
	json_object *manifest = part_read_json(part, "composer.json");
	if (!manifest)
		return false;
	part_add_evidence(part, "composer.json");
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

static void propose_php(struct part *part)
{
	task_propose_all(part);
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
