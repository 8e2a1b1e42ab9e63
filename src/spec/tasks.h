/* The checkboxes of a change's task files. */
#ifndef REIN_SPEC_TASKS_H
#define REIN_SPEC_TASKS_H

#include "spec/spec.h"

/* Sets the change's task files and counts. Its metadata must be read. */
void spec_tasks_count(struct arena *arena, const struct spec_project *project, struct spec_change *change);

/* Adds OpenSpec's warnings: a list without checkboxes, and task numbers that are repeated or misplaced. */
void spec_tasks_validate(struct arena *arena, const struct spec_project *project,
			 const struct spec_change *change, struct findings *findings);

#endif
