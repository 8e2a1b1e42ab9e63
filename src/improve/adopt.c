#include "improve/adopt.h"

#include "agents/outfit.h"
#include "agents/wiring.h"
#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "improve/render.h"
#include "records/lesson.h"

#define MAX_FILE (16 * MB)

struct planner {
	struct arena *arena;
	const struct repo *repo;
	struct harness *files;
	struct error *err;
};

/* `*text` is empty if there is no such file. */
static bool read_own(const struct planner *planner, const char *path, struct str *text)
{
	const char *root = path_resolve(planner->arena, planner->repo->root);
	const char *real = path_resolve(planner->arena, path_join(planner->arena, root, path));
	*text = str_of("");
	if (!path_inside(root, real))
		return error_fail(planner->err, "%s leads out of the project", path);
	return !file_exists(real) || file_read(planner->arena, real, MAX_FILE, text, planner->err);
}

static bool add_new(const struct planner *planner, const char *path, struct str text)
{
	struct str old;
	if (!read_own(planner, path, &old))
		return false;
	if (old.len && !str_equal(old, text))
		return error_fail(planner->err, "the project has another %s; rename or delete that first",
				  path);
	if (!old.len && !harness_find(planner->files, path))
		*planner->files = harness_with(planner->arena, planner->files, path, &text);
	return true;
}

/* Each gets a section of its own, so that `rein prune` can test it and a person can delete it. */
static bool add_prose(const struct planner *planner, const struct edit *edit)
{
	static const char *const titles[] = { "Way of working", "Guardrails", "Memory", "Tools" };
	struct arena *arena = planner->arena;
	struct buf added = { .arena = arena };
	struct str map;
	vec_each(file, &edit->files)
		if (edit_is_prose(file->path))
			buf_printf(&added, "\n## %s (%s)\n\n%.*s", titles[harness_part_of(file->path)],
				   edit->id, STR_ARG(file->text));
	if (!added.len)
		return true;
	if (!read_own(planner, LESSON_MAP_FILE, &map))
		return false;
	if (memchr(map.ptr, '\0', map.len))
		return error_fail(planner->err, LESSON_MAP_FILE " is not UTF-8 text; save it as UTF-8");
	if (str_contains(map, str_format(arena, "(%s)", edit->id)))
		return true;
	struct str more = str_of(str_format(arena, "%s%s", map.len && !str_ends(map, "\n") ? "\n" : "",
					    buf_cstr(&added) + !map.len));
	if (str_contains(map, "\r\n"))
		more = regex_replace(arena, regex_builtin(arena, "\\n"), more, "\r\n");
	map = str_of(str_format(arena, "%s%s", map.ptr, more.ptr));
	*planner->files = harness_with(arena, planner->files, LESSON_MAP_FILE, &map);
	return true;
}

static bool add_for_agent(const struct planner *planner, const struct agent *agent,
			  const struct harness_file *file)
{
	struct harness_file own = render_for_project(planner->arena, file, agent);
	return add_new(planner, own.path, own.text);
}

static bool add_part(const struct planner *planner, const struct harness_file *file)
{
	struct arena *arena = planner->arena;
	enum harness_part part = harness_part_of(file->path);
	bool is_placed = false;
	for (const struct agent *agent = agents; agent < agents + AGENT_COUNT; agent++) {
		if ((part != PART_SKILL && part != PART_AGENT) ||
		    !file_exists(repo_path(arena, planner->repo, wiring_of(agent)->file)))
			continue;
		if (!add_for_agent(planner, agent, file))
			return false;
		is_placed = true;
	}
	if (part == PART_SCRIPT && !add_new(planner, file->path, file->text))
		return false;
	return is_placed || add_new(planner, path_join(arena, HARNESS_ADOPTED_DIR, file->path), file->text);
}

bool adopt_plan(const struct library *library, const struct edit *edit, struct adoption *adoption,
		struct error *err)
{
	struct arena *arena = library->arena;
	const struct planner *planner = &(struct planner){ arena, library->repo, &adoption->files, err };
	const char *record = str_format(arena, LIBRARY_DIR "/edits/%s.json", edit->id);
	*adoption = (struct adoption){ .is_done = file_exists(repo_path(arena, library->repo, record)) };
	if (adoption->is_done)
		return true;
	if (!add_prose(planner, edit))
		return false;
	vec_each(file, &edit->files)
		if (!edit_is_prose(file->path) && !add_part(planner, file))
			return false;
	const char *entry = str_format(arena, LIBRARY_DIR "/experience/%s/" LIBRARY_FILE, edit->experience);
	struct str text;
	if (!file_exists(repo_path(arena, library->repo, entry)) &&
	    file_read(arena, library_entry_path(library, edit->experience), MB, &text, NULL) &&
	    !add_new(planner, entry, text))
		return false;
	vec_push(arena, &adoption->files, { record, str_of(json_pretty(arena, edit_to_json(arena, edit))) });
	return read_own(planner, record, &text);
}

bool adopt_apply(const struct library *library, const struct adoption *adoption, struct error *err)
{
	vec_each(file, &adoption->files)
		if (!file_replace(repo_path(library->arena, library->repo, file->path), file->text,
				  str_starts(file->text, "#!") ? 0777 : 0666, err))
			return false;
	return true;
}
