/* What in a harness has gone stale, and the repairs that need no judgement. See docs/reference/gc.md. */
#ifndef REIN_INSIGHT_GC_H
#define REIN_INSIGHT_GC_H

#include "insight/survey.h"
#include "sensors/sensor.h"

#define GC_NAME "gc"

enum gc_repair {
	GC_BY_HAND,
	GC_DROP_BASELINE_LINES,
	GC_REMOVE_WORKTREE,
	GC_DELETE_STATE,
};

struct gc_item {
	struct finding finding;
	bool advice; /* nothing is wrong, so it does not bear on the verdict */
	enum gc_repair repair;
	struct strings targets; /* of the repair: lines or absolute paths */
};

/* A rule, skill or subagent that has had its chances and never fired. Safety rules are never among them. */
struct gc_quiet {
	const char *name;
	const char *file; /* from the root */
	int line; /* of a rule; 0 for a skill or a subagent, which is the whole file */
	int64_t sessions, days;
};

struct gc {
	enum verdict verdict;
	VEC(struct gc_item) items; /* faults first, then advice */
	VEC(struct gc_quiet) quiet; /* also those that make no item, such as a rule that holds */
	struct strings notes; /* what could not be judged yet, and why */
	const char *gap; /* what should have been judged and was not: ABSTAIN, unless there is a fault */
};

/*
 * Changes nothing. `config` is zeroed if the project is not harnessed. `survey` is that of the project's
 * sessions; without one, skills and models are not judged.
 */
struct gc gc_find(struct arena *arena, const struct repo *repo, const struct config *config,
		  const struct survey *survey);

/* The findings of all items, in their order. */
struct findings gc_findings(struct arena *arena, const struct gc *gc);

/* Appends a finding for each skill or subagent in `quiet`, which takes in those of the kit. */
void gc_add_unused_skills(struct arena *arena, const struct gc *gc, struct findings *findings);

/* The faults alone, as a sensor of the `scheduled` stage. */
struct sensor_result gc_sense(struct arena *arena, const struct sensor_input *input);

/*
 * Makes and journals each repair that needs no judgement, takes its item out of `gc`, and returns its
 * finding. One that fails becomes a fault.
 */
struct findings gc_fix(struct arena *arena, const struct repo *repo, struct gc *gc);

/* Journals that a person has just reviewed the instructions. What never fired is counted afresh from now. */
bool gc_mark_reviewed(struct arena *arena, const struct repo *repo, struct error *err);

#endif
