#include "core/config.h"

#include <strings.h>

#include "base/glob.h"
#include "base/path.h"

const char *const stage_names[] = { "edit", "commit", "stop", "ci", "scheduled", NULL };

bool stage_parse(const char *name, enum stage *stage)
{
	for (enum stage candidate = STAGE_EDIT; stage_names[candidate]; candidate++) {
		if (strcasecmp(stage_names[candidate], name) == 0) {
			*stage = candidate;
			return true;
		}
	}
	return false;
}

unsigned stage_defaults(const char *command_name)
{
	if (words_have(WORDS("format-file", "lint-file"), command_name))
		return STAGE_BIT(STAGE_EDIT);
	if (words_have(WORDS("format", "lint", "typecheck", "arch"), command_name))
		return STAGE_BIT(STAGE_COMMIT) | STAGE_BIT(STAGE_STOP) | STAGE_BIT(STAGE_CI);
	if (words_have(WORDS("build", "test"), command_name))
		return STAGE_BIT(STAGE_STOP) | STAGE_BIT(STAGE_CI);
	return 0;
}

const struct component *config_component(const struct config *config, const char *name)
{
	vec_each(component, &config->components)
		if (same(component->name, name))
			return component;
	return NULL;
}

const struct command *component_command(const struct component *component, const char *name)
{
	vec_each(command, &component->commands)
		if (same(command->name, name))
			return command;
	return NULL;
}

bool config_owns(const struct config *config, const struct component *component, const char *file)
{
	if (!path_inside(component->path, file))
		return false;
	vec_each(other, &config->components)
		if (!same(other->path, component->path) && path_inside(component->path, other->path) &&
		    path_inside(other->path, file))
			return false;
	return true;
}

bool command_reads(const struct component *component, const struct command *command, const char *file)
{
	const char *inside = path_inside(component->path, file);
	for (size_t i = command->inputs.len; i-- > 0;) {
		bool excludes = command->inputs.items[i][0] == '!';
		const char *pattern = command->inputs.items[i] + excludes;
		const char *subject = pattern[0] == '/' ? file : inside;
		if (subject && glob_covers(pattern, subject))
			return !excludes;
	}
	return !command->inputs.len;
}

const char *const *command_argv(struct arena *arena, const char *shell_line)
{
	const char **argv = arena_alloc(arena, 4, sizeof *argv);
	argv[0] = "/bin/sh";
	argv[1] = str_contains(str_trim(str_of(shell_line)), "\n") ? "-ec" : "-c";
	argv[2] = shell_line;
	return argv;
}

bool command_takes_files(const struct command *command)
{
	for (const char *at = command->run; (at = strstr(at, "{file")); at++) {
		bool shell_variable = at > command->run && at[-1] == '$';
		if (!shell_variable &&
		    (str_starts(str_of(at), "{file}") || str_starts(str_of(at), "{files}")))
			return true;
	}
	return false;
}

bool command_is_test(const struct command *command)
{
	struct str name = str_of(command->name);
	return command->junit.len || str_is(name, "test") || str_is(name, "e2e") ||
	       str_starts(name, "test-") || str_starts(name, "test:");
}
