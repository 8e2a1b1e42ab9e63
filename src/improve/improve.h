/* Improving a harness on the task in hand, with code as the judge. See docs/improving.md. */
#ifndef REIN_IMPROVE_IMPROVE_H
#define REIN_IMPROVE_IMPROVE_H

#include "improve/choose.h"
#include "improve/library.h"
#include "records/experiment.h"

#define IMPROVE_MAX_K 16

struct improve_plan {
	struct lab *lab;
	const struct tasks *tasks;
	const struct harness *base; /* which every task starts from */
	size_t k;
	bool sequential;
	bool full; /* no pass is skipped */
	bool no_control;
};

enum arm {
	ARM_BASE, /* the first base run */
	ARM_IMPROVED, /* the run that was selected */
	ARM_CONTROL, /* the best of as many plain retries */
	ARMS,
};

/* What came of one task. */
struct improvement {
	const struct task *task;
	struct passes passes; /* without those of the control */
	struct edits edits; /* all that were proposed */
	struct edits records; /* of the kept ones, with the evidence of other tasks too */
	struct strings notes;
	const struct pass *arms[ARMS]; /* the control may be NULL */
	struct reward rewards[ARMS];
	const char *reason; /* for the selection, as a clause */
	struct lesson_learned lesson;
	const char *experience; /* the path of its EXPERIENCE.md, or NULL */
	bool is_informed; /* its editors were given lessons of earlier tasks */
};

struct improvements {
	struct improvement *items;
	size_t len, cap;
};

/* The runs of an agent that the plan takes at least and at most: passes, editors, reflectors and controls. */
void improve_estimate(const struct improve_plan *plan, size_t *least, size_t *most);

/*
 * Takes the tasks in order, and appends each that it finishes. False, with the reason, if it had to stop;
 * called again, it goes on and repeats no run.
 */
bool improve_run(const struct improve_plan *plan, struct improvements *done, struct finding *stall);

/* The verdict on the selected runs, with a finding for each that is not known to be good. */
enum verdict improve_judge(struct arena *arena, const struct improvements *done, struct findings *findings);

/* The record for `rein report`, less its subject and verdict. */
struct experiment improve_record(const struct improve_plan *plan, const struct improvements *done);

/* The same for one edit. `record` has its whole evidence if it was kept, and is else NULL. */
struct experiment_edit improve_record_edit(struct arena *arena, const struct edit *edit,
					   const struct edit *record);

/* NULL unless the edit was kept. */
const struct edit *improvement_record_of(const struct improvement *improvement, const struct edit *edit);

#endif
