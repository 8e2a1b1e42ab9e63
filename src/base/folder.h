/* A new folder of a user's, whose files appear together. */
#ifndef REIN_BASE_FOLDER_H
#define REIN_BASE_FOLDER_H

#include "base/file.h"

struct folder_file {
	const char *name;
	struct str content;
};

struct folder {
	struct folder_file *items;
	size_t len, cap;
};

/* As file_replace: whole or not at all, with missing parents. It replaces nothing but an empty folder. */
bool folder_create(const char *path, const struct folder *files, struct error *err);

#endif
