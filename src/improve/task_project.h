/* A task made of a prompt and the project as it is now. */
#ifndef REIN_IMPROVE_TASK_PROJECT_H
#define REIN_IMPROVE_TASK_PROJECT_H

#include "core/config.h"
#include "improve/task.h"

struct task_request {
	const char *prompt;
	const char *check; /* NULL takes the tests of all components */
	struct strings extras; /* ignored files and folders that the work needs, from the root */
};

/* The workspace is a copy that lives as long as `arena`: what git does not ignore, and the dependencies. */
bool task_of_project(struct arena *arena, const struct repo *repo, const struct config *config,
		     const struct task_request *request, struct task *task, struct error *err);

/* Copies what `path`, from the root, names or links to into `workspace`, which has no symlink above it. */
bool task_copy_extra(struct arena *arena, const struct repo *repo, const char *path, const char *workspace,
		     struct error *err);

/* A shell line that runs the component's tests from the root; NULL if it has none. */
const char *task_test_line(struct arena *arena, const struct component *component);

#endif
