/* What a command of the config comes down to: the scripts, targets and shell files that it calls. */
#ifndef REIN_SENSORS_TAMPER_TASKS_H
#define REIN_SENSORS_TAMPER_TASKS_H

#include "sensors/tamper_scan.h"

struct task {
	const char *path; /* of the file that defines it */
	const char *name; /* NULL for a whole shell file */
	int line;
	struct str needs; /* the prerequisites of a target */
	struct str body; /* without comments */
};

struct tasks {
	struct task *items;
	size_t len, cap;
};

/* Reads each file once. Start with `{ scan, side }`. */
struct task_reader {
	struct scan *scan;
	enum side side;
	VEC(struct task_file {
		const char *path;
		struct tasks tasks;
	}) files;
};

/* Whether a change to this file can change what a command does. */
bool tasks_may_define(const char *path);

/* `start`, which runs in `folder`, and then all that it calls. */
struct tasks tasks_reached(struct task_reader *reader, const char *folder, struct task start);

#endif
