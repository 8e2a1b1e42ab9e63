/* Path arithmetic. Only path_resolve and path_find_program look at the disk. */
#ifndef REIN_BASE_PATH_H
#define REIN_BASE_PATH_H

#include "base/str.h"

/* `name` itself if it is absolute or `dir` is "."; `dir` itself if `name` is ".". */
const char *path_join(struct arena *arena, const char *dir, const char *name);

const char *path_parent(struct arena *arena, const char *path); /* "." for a bare name */
const char *path_name(const char *path);
const char *path_extension(const char *path); /* with its dot; "" if there is none */

/* Removes ".", repeated slashes and each "NAME/..", without regard to symlinks. */
const char *path_normalize(struct arena *arena, const char *path);

/* Where a write to the absolute `path` would land: follows symlinks, dangling ones too. It need not exist. */
const char *path_resolve(struct arena *arena, const char *path);

/* `path` relative to `dir`, "." if they are equal, or NULL if it is outside. Both must be normal. */
const char *path_inside(const char *dir, const char *path);

/* The executable that a shell would start for `name`, or NULL. */
const char *path_find_program(struct arena *arena, const char *name);

#endif
