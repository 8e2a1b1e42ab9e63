/* The checkboxes of a change's task files. */
#ifndef REIN_SPEC_TASKS_H
#define REIN_SPEC_TASKS_H

#include "spec/spec.h"

struct spec_task {
	bool done;
	struct str box; /* what stands between the brackets */
	struct str text;
};

/* Whether the line is a task. The result borrows from it. */
bool spec_parse_task(struct str line, struct spec_task *task);

/* Sets the change's task files and counts. Its metadata must be read. */
void spec_tasks_count(struct arena *arena, const struct spec_project *project, struct spec_change *change);

/* Adds OpenSpec's warnings: a list without checkboxes, and task numbers that are repeated or misplaced. */
void spec_tasks_validate(struct arena *arena, const struct spec_project *project,
			 const struct spec_change *change, struct findings *findings);

#endif
