/* Writing one commit out as a task. */
#ifndef REIN_IMPROVE_HARVEST_TASK_H
#define REIN_IMPROVE_HARVEST_TASK_H

#include "improve/harvest.h"

/* Whether a path from the root belongs to the project's harness, which a task leaves to the trial. */
bool harvest_is_harness(struct arena *arena, const char *path);

bool harvest_is_test(const char *path);

/* Writes the task to `stage`/task, and the workspace as the commit left it to `stage`/solved. */
bool harvest_write(struct arena *arena, const struct harvest *harvest, const struct crop *crop,
		   const char *stage, struct error *err);

#endif
