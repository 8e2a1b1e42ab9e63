#include "check/select.h"

#include <strings.h>

#include "base/glob.h"
#include "base/path.h"

bool select_is_prose(const char *file)
{
	static const char extensions[][8] = { ".md",  ".mdx",  ".rst", ".adoc", ".png",
					      ".jpg", ".jpeg", ".gif", ".svg",	".pdf" };
	for (size_t i = 0; i < COUNT_OF(extensions); i++)
		if (strcasecmp(path_extension(file), extensions[i]) == 0)
			return true;
	return glob_match("{LICENSE,LICENCE,COPYING,NOTICE,AUTHORS,README,CHANGELOG}{,.txt}",
			  path_name(file));
}

bool select_is_unowned_source(const struct config *config, const char *file)
{
	vec_each(component, &config->components)
		if (path_inside(component->path, file))
			return false;
	return !select_is_prose(file);
}

static void select_dependents(const struct config *config, bool *selected, size_t index)
{
	selected[index] = true;
	for (size_t i = 0; i < config->components.len; i++)
		if (!selected[i] &&
		    strings_have(&config->components.items[i].needs, config->components.items[index].name))
			select_dependents(config, selected, i);
}

static bool is_touched(const struct config *config, const struct component *component,
		       const struct strings *files)
{
	vec_each(file, files) {
		if (config_owns(config, component, *file))
			return true;
		vec_each(command, &component->commands)
			if (command->inputs.len && command_reads(component, command, *file))
				return true;
	}
	return false;
}

bool *select_components(struct arena *arena, const struct config *config, const struct check_request *request,
			const struct strings *changed)
{
	bool at_edit = request->stage == STAGE_EDIT && !request->names.len;
	const struct strings *files = at_edit ? changed : &request->files;
	bool everything = !at_edit && !files->len;
	vec_each(file, files)
		everything = everything || (!at_edit && select_is_unowned_source(config, *file));

	bool *selected = arena_alloc(arena, config->components.len, sizeof *selected);
	for (size_t i = 0; i < config->components.len; i++) {
		if (everything || is_touched(config, &config->components.items[i], files)) {
			selected[i] = true;
			if (!everything && !at_edit)
				select_dependents(config, selected, i);
		}
	}
	for (size_t i = 0; i < config->components.len && request->components.len; i++)
		selected[i] &= strings_have(&request->components, config->components.items[i].name);
	return selected;
}
