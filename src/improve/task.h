/* One piece of work that a harness is tried on. See docs/reference/evaluation.md. */
#ifndef REIN_IMPROVE_TASK_H
#define REIN_IMPROVE_TASK_H

#include <stdint.h>

#include "base/file.h"

#define TASK_DEFAULT_DOMAIN "general"
#define TASK_MAX_SCRIPT (4 * MB)

/* Paths are absolute. */
struct task {
	const char *name;
	const char *domain; /* tasks of one domain share their lessons; any text, so not fit for a path */
	const char *instruction;
	const char *workspace; /* the folder that each trial gets a copy of, less any git history */
	const char *check; /* the visible check, a shell line; NULL if there is none */
	const char *tests; /* the folder of the hidden test.sh; NULL if there is none */
	int64_t agent_seconds, verifier_seconds; /* 0 leaves it to the config */
	struct strings caveats; /* what of the task rein cannot honour, such as a Dockerfile */
	const char *hash; /* of the instruction, the check and the workspace's content */
	const char *tests_hash;
};

struct tasks {
	struct task *items;
	size_t len, cap;
};

/* Appends the task at `path`, in Harbor's layout, or else all those below it. No two get one name. */
bool tasks_read(struct arena *arena, const char *path, struct tasks *tasks, struct error *err);

/* One line for each kind of caveat, which names the tasks that have it. */
struct strings tasks_caveats(struct arena *arena, const struct tasks *tasks);

/* Fills in the two hashes of a task that was made by hand. */
bool task_identify(struct arena *arena, struct task *task, struct error *err);

#endif
