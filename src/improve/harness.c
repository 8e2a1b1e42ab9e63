#include "improve/harness.h"

#include <unistd.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/hash.h"
#include "base/path.h"
#include "improve/harness_hook.h"
#include "improve/saved_text.h"

#define MAX_FILE (16 * MB)
#define MAX_FILES 2000

static const char *const layout[PART_NONE] = {
	[PART_SYSTEM] = "system.md",  [PART_GUARDRAILS] = "guardrails.md", [PART_MEMORY] = "memory.md",
	[PART_TOOLS] = "tools.md",    [PART_SKILL] = "skills/*/**",	   [PART_AGENT] = "agents/?*.md",
	[PART_SCRIPT] = "scripts/**", [PART_HOOK] = "hooks/?*.json",
};

static bool is_plain_path(const char *path)
{
	struct str rest = str_of(path);
	for (struct str segment; str_next(&rest, '/', &segment);)
		if (!segment.len || str_among(segment, ". .. .git"))
			return false;
	return !str_ends(str_of(path), "/");
}

enum harness_part harness_part_of(const char *path)
{
	enum harness_part part = 0;
	while (part < PART_NONE && !glob_match(layout[part], path))
		part++;
	return is_plain_path(path) ? part : PART_NONE;
}

const struct harness_file *harness_find(const struct harness *harness, const char *path)
{
	vec_each(file, harness)
		if (same(file->path, path))
			return file;
	return NULL;
}

static void put(struct arena *arena, struct harness *harness, const char *path, struct str text)
{
	vec_each(file, harness)
		if (same(file->path, path)) {
			file->text = text;
			return;
		}
	vec_push(arena, harness, { 0 });
	struct harness_file *slot = harness->items + harness->len - 1;
	for (; slot > harness->items && strcmp(slot[-1].path, path) > 0; slot--)
		slot[0] = slot[-1];
	*slot = (struct harness_file){ path, text };
}

struct harness harness_with(struct arena *arena, const struct harness *harness, const char *path,
			    const struct str *text)
{
	struct harness copy = { 0 };
	vec_each(file, harness)
		if (!path_inside(path, file->path))
			vec_push(arena, &copy, *file);
	if (text)
		put(arena, &copy, path, *text);
	return copy;
}

const char *harness_hash(struct arena *arena, const struct harness *harness)
{
	struct hasher hasher;
	hasher_start(&hasher);
	vec_each(file, harness) {
		hasher_add(&hasher, str_of(file->path));
		hasher_add(&hasher, file->text);
	}
	return hasher_finish(arena, &hasher);
}

static bool add_file(struct arena *arena, const char *source, const char *path, struct harness *harness,
		     struct error *err)
{
	if (harness_part_of(path) == PART_NONE)
		return error_fail(
			err,
			"%s is no part of a harness, which has system.md, guardrails.md, memory.md, tools.md, skills/NAME/, agents/NAME.md, scripts/NAME and hooks/NAME.json",
			source);
	if (harness->len >= MAX_FILES)
		return error_fail(err, "%s: a harness has at most %d files", source, MAX_FILES);
	struct str text;
	struct error why;
	if (str_among(str_of(path_extension(path)), ".md .json")
		    ? !saved_text_read(arena, source, &text, err)
		    : !file_read(arena, source, MAX_FILE, &text, err))
		return false;
	/* It would never fire, and the harness be scored as if it had. */
	if (harness_part_of(path) == PART_HOOK &&
	    !harness_hook_read(arena, text, &(struct harness_hook){ 0 }, &why))
		return error_fail(err, "%s is no hook: %.600s", source, why.message);
	put(arena, harness, path, text);
	return true;
}

bool harness_add_folder(struct arena *arena, const char *dir, const char *prefix, struct harness *harness,
			struct error *err)
{
	if (access(dir, R_OK | X_OK))
		return error_errno(err, "cannot read %s", dir);
	struct strings names = dir_list(arena, dir);
	vec_each(name, &names) {
		const char *source = path_join(arena, dir, *name), *path = path_join(arena, prefix, *name);
		char target;
		if (**name == '.' || same(path, "README.md") || same(*name, "__pycache__"))
			continue;
		if (readlink(source, &target, 1) > 0)
			return error_fail(
				err,
				"%s is a symlink, which a harness may not hold; put the file itself there",
				source);
		if (!(file_is_dir(source) ? harness_add_folder : add_file)(arena, source, path, harness, err))
			return false;
	}
	return true;
}

bool harness_read(struct arena *arena, const char *dir, struct harness *harness, struct error *err)
{
	*harness = (struct harness){ 0 };
	if (!file_is_dir(dir))
		return error_fail(err, "%s is not a folder; a harness is one, with files such as system.md",
				  dir);
	return harness_add_folder(arena, dir, ".", harness, err);
}
