#include "spec/create.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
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

bool spec_create_change(struct arena *arena, const char *root, const char *name, const char *track,
			struct error *err)
{
	const char *folder = path_join(arena, SPEC_CHANGES_DIR, name);
	if (!spec_check_change_name(arena, name, err) ||
	    !dir_make(path_join(arena, root, SPEC_CHANGES_DIR), err))
		return false;
	/* An empty folder, as a kill just after the mkdir leaves, is no change. */
	const char *dir = path_join(arena, root, folder);
	dir_sweep(dir);
	rmdir(dir);
	if (mkdir(dir, 0777) != 0)
		return errno == EEXIST ? error_fail(err, "%s exists already; choose another name", folder)
				       : error_errno(err, "cannot make %s", folder);

	const struct spec_project *project = spec_open(arena, root);
	struct buf text = { .arena = arena };
	buf_printf(&text, "schema: %s\ncreated: %s\n",
		   node_quote(arena, project ? project->schema : SPEC_DEFAULT_SCHEMA), spec_today(arena));
	if (track)
		buf_printf(&text, SPEC_TRACK_KEY ": %s\n", node_quote(arena, track));
	if (file_replace(path_join(arena, dir, SPEC_METADATA), buf_str(&text), 0666, err))
		return true;
	rmdir(dir);
	return false;
}
