/*
 * Path patterns. `*`, `?` and `[a-z]` stay inside one segment and match a leading dot; a segment of two
 * stars stands for any number of segments; `{a,b}` is either; a backslash quotes the next character.
 */
#ifndef REIN_BASE_GLOB_H
#define REIN_BASE_GLOB_H

#include "base/list.h"

/* Whether `pattern` matches the whole of `path`. */
bool glob_match(const char *pattern, const char *path);

/*
 * Whether `pattern` takes in `path` as a line of .gitignore would: a pattern without an inner slash
 * applies at any depth, and one that names a folder covers all that is in it.
 */
bool glob_covers(const char *pattern, const char *path);

/* The same for a list, in which the last match wins and a leading `!` excludes. */
bool glob_list_covers(const struct strings *patterns, const char *path);

/* Patterns made ready for glob_covers on many paths. Zeroed, it is empty. */
struct glob_set {
	struct prepared_glob *items;
	size_t len, cap;
};

void glob_set_add(struct arena *arena, struct glob_set *set, struct str pattern);
bool glob_set_covers(const struct glob_set *set, const char *path);

/* What is wrong with `pattern`, or NULL. */
const char *glob_problem(const char *pattern);

#endif
