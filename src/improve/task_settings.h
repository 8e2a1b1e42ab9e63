/* The few keys of a task.toml that rein reads. It looks for a table's header and a key, and is no parser. */
#ifndef REIN_IMPROVE_TASK_SETTINGS_H
#define REIN_IMPROVE_TASK_SETTINGS_H

#include "improve/task.h"

/* Sets the task's domain, check, limits and caveats from the file in `dir`, which may be missing. */
bool task_read_settings(struct arena *arena, const char *dir, struct task *task, struct error *err);

#endif
