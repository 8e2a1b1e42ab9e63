/* The project's own scripts and targets: which one is which check, and whether it is fit to be one. */
#ifndef REIN_SETUP_DETECT_TASK_H
#define REIN_SETUP_DETECT_TASK_H

#include "setup/detect_part.h"

/* A part with more tasks proposes none of them, so a reader may stop there. */
#define MAX_TASKS 5000

struct task *task_find(const struct part *part, const char *name);

/* The task of that name, which is added, empty, if there is none. Adding moves the other tasks. */
struct task *task_define(struct part *part, const char *name);

/* Appends a line of a recipe, as make and just write it: it may start with `@` or `-`. */
void task_add_line(struct part *part, const char *name, struct str line);

/* Whether a part with a language lies in the same folder as this makefile or justfile. */
bool task_runner_has_neighbour(const struct part *runner);

/* False for a makefile or justfile that is a piece of a project further up. */
bool task_runner_belongs(const struct part *runner);

/* For each kind of check, proposes the first task with a usual name that is fit; notes the unfit. */
void task_propose_all(struct part *part);

/* Proposes this task as the command `name`, if it exists and is fit. */
bool task_propose(struct part *part, const char *name, const char *task_name);

/* Whether `step` names `folder`, or a path in it, as a word. */
bool step_names_folder(const char *step, const char *folder);

/* Whether `step`, of a task of `part`, runs in the folder of `inner` or calls that part's tasks. */
bool step_enters(const struct part *part, const char *step, const struct part *inner);

#endif
