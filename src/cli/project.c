/* Finding the project that a command is about, and reporting on it. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/cli.h"

#define MAX_CONFIG_ERRORS 100

const char *cli_current_dir(struct arena *arena)
{
	char *dir = getcwd(NULL, 0);
	arena_defer(arena, free, dir);
	return dir ? dir : "/";
}

const struct repo *cli_repo(const struct call *call)
{
	const char *dir = cli_current_dir(call->arena);
	const struct repo *repo = repo_find(call->arena, dir);
	if (!repo)
		cli_usage_error(
			"%s is not in a git repository; run 'git init' first, or name one with -C DIR", dir);
	return repo;
}

const struct repo *cli_harnessed_repo(const struct call *call)
{
	const struct repo *repo = repo_find_harnessed(call->arena, cli_current_dir(call->arena));
	const struct repo *plain = repo ? NULL : cli_repo(call);
	if (plain)
		cli_usage_error("%s has no .harness/config.yaml; run 'rein init' first", plain->root);
	return repo;
}

const struct repo *cli_state_repo(const struct call *call)
{
	const struct repo *repo = repo_find_harnessed(call->arena, cli_current_dir(call->arena));
	return repo ? repo : cli_repo(call);
}

bool cli_config(const struct call *call, const struct repo *repo, struct config *config)
{
	struct findings errors = { 0 };
	if (config_load(call->arena, repo, config, &errors))
		return true;
	struct buf text = { .arena = call->arena };
	findings_format(&text, &errors, MAX_CONFIG_ERRORS);
	fputs(buf_cstr(&text), stderr);
	if (cli_flag(call, "json") || same(cli_value(call, "format"), "json"))
		cli_print_json(call->arena, cli_json_report(call->arena, ABSTAIN, &errors));
	return false;
}

bool cli_config_if_any(const struct call *call, const struct repo *repo, struct config *config)
{
	*config = (struct config){ 0 };
	return !repo->config_file || cli_config(call, repo, config);
}

static const char *repo_file(const struct call *call, const struct repo *repo, const char *typed)
{
	struct arena *arena = call->arena;
	const char *absolute = path_normalize(arena, path_join(arena, cli_current_dir(arena), typed));
	/* A symlink is a file of the project in its own right, so only the folders above it are followed. */
	const char *real =
		path_join(arena, path_resolve(arena, path_parent(arena, absolute)), path_name(absolute));
	const char *inside = path_inside(repo->root, real);
	if (!inside)
		cli_usage_error("%s is outside the repository %s", typed, repo->root);
	return inside;
}

bool cli_files(const struct call *call, const struct repo *repo, struct strings *files)
{
	*files = cli_values(call, "file");
	vec_each(file, files) {
		/* The rerun lines that rein prints are from the root, and must work from any folder. */
		if (!file_exists(*file) && file_exists(repo_path(call->arena, repo, *file)))
			*file = repo_path(call->arena, repo, *file);
		if (!(*file = repo_file(call, repo, *file)))
			return false;
	}
	return true;
}

bool cli_components(const struct call *call, const struct config *config, struct strings *names)
{
	struct strings valid = { 0 };
	vec_each(component, &config->components)
		strings_add(call->arena, &valid, component->name);
	*names = cli_values(call, "component");
	vec_each(name, names) {
		if (strings_have(&valid, *name))
			continue;
		cli_unknown(call->arena, "component", *name, &valid);
		return false;
	}
	return true;
}

json_object *cli_json_report(struct arena *arena, enum verdict verdict, const struct findings *findings)
{
	json_object *report = json_new(arena);
	json_put_string(report, "verdict", verdict_name(verdict));
	findings_to_json(report, findings ? findings : &(struct findings){ 0 });
	return report;
}

void cli_print_json(struct arena *arena, json_object *report)
{
	puts(json_pretty(arena, report));
}
