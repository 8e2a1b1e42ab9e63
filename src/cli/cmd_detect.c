#include <stdio.h>

#include "base/file.h"
#include "cli/cli.h"
#include "core/schema.h"
#include "setup/config_text.h"
#include "setup/detect.h"
#include "setup/install.h"

static void put_command(json_object *commands, const struct command *command)
{
	json_object *entry = json_put_object(commands, command->name);
	json_put_string(entry, "run", command->run);
	json_object *stages = json_put_array(entry, "stages");
	for (unsigned stage = 0; stage_names[stage]; stage++)
		if (command->stages & STAGE_BIT(stage))
			json_put_string(stages, NULL, stage_names[stage]);
	json_put_strings(entry, "files", &command->files);
	json_put_strings(entry, "junit", &command->junit);
}

static void print_json(struct arena *arena, const struct detection *detection, enum verdict verdict,
		       bool written)
{
	json_object *report = cli_json_report(arena, verdict, NULL);
	json_object *components = json_put_object(report, "components");
	vec_each(component, &detection->config.components) {
		json_object *entry = json_put_object(components, component->name);
		json_put_string(entry, "path", component->path);
		json_put_string(entry, "stack", component->stack);
		json_put_strings(entry, "needs", &component->needs);
		json_object *commands = json_put_object(entry, "commands");
		vec_each(command, &component->commands)
			put_command(commands, command);
	}
	json_put_strings(report, "notes", &detection->notes);
	json_put_bool(report, "written", written);
	cli_print_json(arena, report);
}

static bool write_config(struct arena *arena, const struct repo *repo, const struct config *config,
			 struct error *err)
{
	const char *path = repo_path(arena, repo, config->file);
	if (repo->config_file || file_exists(path))
		return error_fail(
			err, "%s exists and was left as it is; compare it with the output of 'rein detect'",
			repo->config_file ? repo->config_file : config->file);
	const char *schema = repo_path(arena, repo, INSTALL_SCHEMA_FILE);
	return (file_exists(schema) || file_replace(schema, str_of(schema_json(arena)), 0666, err)) &&
	       file_replace(path, str_of(config_text(arena, config)), 0666, err);
}

static int run(struct call *call)
{
	const struct repo *repo = cli_repo(call);
	if (!repo)
		return EXIT_USAGE;
	struct detection detection;
	struct error err;
	bool writes = cli_flag(call, "write");
	if (!detect_project(call->arena, repo, &detection, &err) ||
	    (writes && !write_config(call->arena, repo, &detection.config, &err)))
		return cli_usage_error("%s", err.message);

	enum verdict verdict = detection.config.components.len ? APPROVE : ABSTAIN;
	if (cli_flag(call, "json")) {
		print_json(call->arena, &detection, verdict, writes);
		return verdict_exit_status(verdict);
	}
	if (writes)
		printf("Wrote %s. Try it with 'rein check'.\n", detection.config.file);
	else
		fputs(config_text(call->arena, &detection.config), stdout);
	fflush(stdout);
	vec_each(note, &detection.notes)
		fprintf(stderr, "note: %s\n", *note);
	return verdict_exit_status(verdict);
}

const struct cli_command command_detect = {
	.name = "detect",
	.run = run,
	.summary = "print the config that this project's files suggest",
	.details =
		"Finds the components and their commands, and executes none of them. Notes on what was left\n"
		"out go to standard error. Exits with 3 if no stack is recognised.",
	.example = "rein detect --write",
	.options = (const struct option[]){ { "write", NULL,
					      "write .harness/config.yaml, unless there is a config" },
					    OPTION_JSON,
					    { 0 } },
};
