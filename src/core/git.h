/* Asking git. It is started without optional locks, so it never gets in the way of the user's own git. */
#ifndef REIN_CORE_GIT_H
#define REIN_CORE_GIT_H

#include "base/error.h"
#include "base/list.h"
#include "base/proc.h"

/*
 * Unsets what git exports to its hooks. Left in place, a test that runs git in a temporary folder would
 * act on the user's repository instead. For `proc_spec.env`.
 */
extern const char *const git_clean_env[];

/* The same and then `changes`, which may set one of those variables again. */
const char *const *git_clean_env_and(struct arena *arena, const char *const *changes);

/* The spec of `git ARGS` in `dir`, for a caller that needs input, the exit status or several at once. */
struct proc_spec git_spec(struct arena *arena, const char *dir, const char *const *args);

/* True if git succeeded; otherwise the error holds what it said. */
bool git_succeeded(struct arena *arena, const struct proc_result *result, struct error *err);

bool git_run(struct arena *arena, const char *dir, const char *const *args, struct str *out,
	     struct error *err);

/* The output without its final newline, or NULL if git failed. */
const char *git_line(struct arena *arena, const char *dir, const char *const *args);

/* Appends the NUL-separated names that git prints; `args` must hold "-z". */
bool git_names(struct arena *arena, const char *dir, const char *const *args, struct strings *names,
	       struct error *err);

/* Every tracked or untracked path that is not ignored, sorted. A tracked one may be missing from the disk. */
bool git_files(struct arena *arena, const char *root, struct strings *names, struct error *err);

#endif
