/* Finding and reading the files of an openspec/ folder. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "spec/metadata.h"
#include "spec/tasks.h"

#define MAX_DELTA_ENTRIES 1000 /* each is compared with every other */

typedef struct spec_file spec_parser(struct arena *, const char *, const char *, struct str);

bool spec_read(struct arena *arena, const struct spec_project *project, const char *path, struct str *text,
	       struct error *err)
{
	return file_read(arena, path_join(arena, project->root, path), SPEC_MAX_SIZE, text, err);
}

const char *spec_why_unreadable(struct str text, const struct error *err)
{
	if (err)
		return err->code == EFBIG ? "it is larger than 4 MB" : strerror(err->code);
	return str_starts(text, "\xFF\xFE") || str_starts(text, "\xFE\xFF") ? "it is UTF-16, not UTF-8"
									    : NULL;
}

struct strings spec_list_folders(struct arena *arena, const struct spec_project *project, const char *path)
{
	const char *dir = path_join(arena, project->root, path);
	struct strings names = dir_list(arena, dir), folders = { 0 };
	vec_each(name, &names)
		if (**name != '.' && file_is_real_dir(path_join(arena, dir, *name)))
			strings_add(arena, &folders, path_join(arena, path, *name));
	return folders;
}

struct strings spec_list_files(struct arena *arena, const struct spec_project *project, const char *path)
{
	struct strings files = { 0 }, folders = strings_of(arena, WORDS(path));
	for (size_t i = 0; i < folders.len; i++) {
		const char *dir = path_join(arena, project->root, folders.items[i]);
		struct strings names = dir_list(arena, dir);
		/* A folder that is closed to us must not pass for an empty one. */
		if (!names.len && access(dir, R_OK | X_OK) != 0 && errno == EACCES)
			strings_add(arena, &files, path_join(arena, folders.items[i], "spec.md"));
		vec_each(name, &names)
			if (**name != '.')
				strings_add(arena,
					    file_is_real_dir(path_join(arena, dir, *name)) ? &folders
											   : &files,
					    path_join(arena, folders.items[i], *name));
	}
	return files;
}

static bool links_out_of(struct arena *arena, const char *dir, const char *path)
{
	struct stat info;
	if (lstat(path, &info) != 0 || !S_ISLNK(info.st_mode))
		return false;
	const char *target = path_resolve(arena, path);
	return !path_inside(path_resolve(arena, dir), target) &&
	       !path_inside(path_resolve(arena, path_parent(arena, path)), target);
}

/* False if there is no such file. */
static bool load_file(struct arena *arena, const struct spec_project *project, const char *dir,
		      const char *capability, spec_parser *parse, struct spec_file *file)
{
	const char *path = str_format(arena, "%s/%s/spec.md", dir, capability), *unreadable = NULL;
	struct str source = { 0 };
	struct error err;
	if (!spec_read(arena, project, path, &source, &err)) {
		if (err.code == ENOENT || err.code == ENOTDIR)
			return false;
		unreadable = spec_why_unreadable(source, &err);
	} else if (links_out_of(arena, path_join(arena, project->root, dir),
				path_join(arena, project->root, path))) {
		unreadable = "it is a link that leaves its specs folder";
	} else {
		unreadable = spec_why_unreadable(source, NULL);
	}
	*file = parse(arena, capability, path, unreadable ? str_of("") : source);
	if (parse == spec_parse_delta && file->requirements.len > MAX_DELTA_ENTRIES) {
		unreadable = str_format(arena, "it has more than %d requirements; split the change",
					MAX_DELTA_ENTRIES);
		*file = parse(arena, capability, path, str_of(""));
	}
	file->unreadable = unreadable;
	return true;
}

static int by_capability(const void *a, const void *b)
{
	return strcmp(((const struct spec_file *)a)->capability, ((const struct spec_file *)b)->capability);
}

static struct spec_files load_files(struct arena *arena, const struct spec_project *project, const char *dir,
				    spec_parser *parse, struct strings *strays)
{
	struct strings paths = spec_list_files(arena, project, dir);
	struct spec_files files = { 0 };
	struct spec_file file;
	vec_each(path, &paths) {
		const char *capability = path_parent(arena, path_inside(dir, *path));
		if (same(path_name(*path), "spec.md") && !same(capability, ".") &&
		    load_file(arena, project, dir, capability, parse, &file))
			vec_push(arena, &files, file);
		else
			strings_add(arena, strays, *path);
	}
	if (files.len)
		qsort(files.items, files.len, sizeof *files.items, by_capability);
	return files;
}

struct spec_change spec_load_change(struct arena *arena, const struct spec_project *project, const char *path)
{
	struct spec_change change = { path_name(path), path,
				      .metadata = spec_metadata_read(arena, project, path) };
	change.deltas =
		load_files(arena, project, path_join(arena, path, "specs"), spec_parse_delta, &change.strays);
	spec_tasks_count(arena, project, &change);
	return change;
}

struct spec_project *spec_open(struct arena *arena, const char *root)
{
	if (!file_is_dir(path_join(arena, root, SPEC_DIR)))
		return NULL;
	struct spec_project *project = arena_new(arena, struct spec_project);
	project->root = root;
	project->schema = spec_project_schema(arena, project);
	return project;
}

static bool was_cut_short(struct arena *arena, const char *root)
{
	const char *undo = path_join(arena, root, SPEC_UNDO_DIR);
	if (!file_exists(undo))
		return false;
	int lock = file_lock(path_join(arena, root, SPEC_DIR), NULL);
	bool remains = file_exists(undo);
	if (lock >= 0)
		close(lock);
	return remains;
}

const struct spec_project *spec_load(struct arena *arena, const char *root)
{
	struct spec_project *project = spec_open(arena, root);
	if (!project)
		return NULL;
	project->cut_short = was_cut_short(arena, root);
	project->specs = load_files(arena, project, SPEC_MAIN_DIR, spec_parse_main, &(struct strings){ 0 });
	struct strings folders = spec_list_folders(arena, project, SPEC_CHANGES_DIR);
	vec_each(folder, &folders)
		if (!same(*folder, SPEC_ARCHIVE_DIR))
			vec_push(arena, &project->changes, spec_load_change(arena, project, *folder));
	return project;
}

const char *spec_main_path(struct arena *arena, const char *capability)
{
	return str_format(arena, SPEC_MAIN_DIR "/%s/spec.md", capability);
}

const struct spec_file *spec_load_target(struct arena *arena, const struct spec_project *project,
					 const char *capability)
{
	const struct spec_file *known = spec_find(&project->specs, capability);
	if (known)
		return known;
	struct spec_file *file = arena_new(arena, struct spec_file);
	return load_file(arena, project, SPEC_MAIN_DIR, capability, spec_parse_main, file) ? file : NULL;
}

const struct spec_file *spec_find(const struct spec_files *files, const char *capability)
{
	struct spec_file key = { capability };
	return files->len ? bsearch(&key, files->items, files->len, sizeof key, by_capability) : NULL;
}

const struct spec_change *spec_find_change(const struct spec_project *project, const char *name)
{
	vec_each(change, &project->changes)
		if (same(change->name, name))
			return change;
	return NULL;
}
