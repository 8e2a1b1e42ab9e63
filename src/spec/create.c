#include "spec/create.h"

#include "base/path.h"
#include "base/text.h"
#include "spec/metadata.h"

#define MAX_NAME 200

bool spec_check_change_name(struct arena *arena, const char *name, struct error *err)
{
	if (spec_is_kebab(name) && strlen(name) <= MAX_NAME && !same(name, "archive"))
		return true;
	return error_fail(err, "'%s' cannot name a change; use lower-case words and dashes, as in add-login",
			  text_line(arena, str_of(name), MAX_NAME));
}

bool spec_create_change(struct arena *arena, const char *root, const char *name,
			const struct spec_start *start, struct error *err)
{
	if (!spec_check_change_name(arena, name, err))
		return false;
	const char *folder = path_join(arena, SPEC_CHANGES_DIR, name), *dir = path_join(arena, root, folder);
	if (file_exists(dir) && (!file_is_real_dir(dir) || dir_list(arena, dir).len))
		return error_fail(err, "%s exists already; choose another name", folder);

	const struct spec_project *project = spec_open(arena, root);
	struct buf text = { .arena = arena };
	buf_printf(&text, "schema: %s\ncreated: %s\n",
		   node_quote(arena, project ? project->schema : SPEC_DEFAULT_SCHEMA), spec_today(arena));
	if (start->track)
		buf_printf(&text, SPEC_TRACK_KEY ": %s\n", node_quote(arena, start->track));
	if (start->skips_specs)
		buf_puts(&text, "skip_specs: true\n");

	struct folder files = { 0 };
	vec_push(arena, &files, { SPEC_METADATA, buf_str(&text) });
	vec_each(file, &start->files)
		vec_push(arena, &files, { file->name, file->content });
	return folder_create(dir, &files, err);
}
