/* A folder for one test, removed with all that is in it when the test's arena is freed. */
#ifndef REIN_TESTS_FOLDER_H
#define REIN_TESTS_FOLDER_H

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "unit.h"

static inline int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
	(void)info, (void)kind, (void)walk;
	return remove(path);
}

static inline void remove_folder(void *path)
{
	nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* Absolute, and free of symlinks. */
static inline const char *new_folder(void)
{
	const char *base = getenv("TMPDIR");
	char *path =
		str_format(arena, "%s/rein-unit.XXXXXX", path_resolve(arena, base && *base ? base : "/tmp"));
	assert_non_null(mkdtemp(path));
	arena_defer(arena, remove_folder, path);
	return path;
}

/* Returns the file's path. */
static inline const char *put_file(const char *folder, const char *name, const char *content)
{
	const char *path = path_join(arena, folder, name);
	assert_true(file_store(path, str_of(content), NULL));
	return path;
}

#endif
