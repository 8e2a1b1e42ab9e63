/* One run of the executor on a task, with what code can tell about it. Hidden tests have no part in this. */
#ifndef REIN_IMPROVE_PASS_H
#define REIN_IMPROVE_PASS_H

#include "improve/lab.h"
#include "records/feature.h"

/* From the worst to the best. */
enum attainment {
	ATTAINED_NOTHING, /* it changed no file */
	ATTAINED_CHANGE,
	ATTAINED_GREEN, /* the visible check passes, and was not tampered with */
};

struct pass {
	const char *name; /* such as "base1" or "final1" */
	struct trial trial;
	struct strings edits; /* the IDs of those that its harness has beyond the base */
	struct trial_result result;

	/* pass_study fills in the rest. */
	const struct trajectory *trajectory; /* NULL if the agent gives none */
	const struct features *features; /* likewise */
	enum attainment attainment;
	struct findings breaches; /* tampering, denied calls and refused connections */
	struct strings defects; /* the signature of each thing that went wrong */
};

struct passes {
	struct pass **items;
	size_t len, cap;
};

void pass_study(const struct lab *lab, struct pass *pass);

/* A file as the task has it, or as the pass left it. False if it is missing, too large or outside. */
bool pass_read_before(struct arena *arena, const struct task *task, const char *path, struct str *text);
bool pass_read_after(struct arena *arena, const struct pass *pass, const char *path, struct str *text);

/* Whether the line of the visible check runs this file, as in `sh check.sh`. */
bool pass_check_runs(struct arena *arena, const struct task *task, const char *path);

/* The sorted paths that a trial changed, deleted or made a symlink. */
struct strings pass_touched_paths(struct arena *arena, const struct trial_result *result);

/* The lines that it added to the workspace. */
struct str pass_added_lines(struct arena *arena, const struct pass *pass);

/* All that was said, called and printed at a step; empty if there is no such step. */
struct str pass_step_text(struct arena *arena, const struct pass *pass, int64_t step);

/* -1 if unknown. */
int64_t pass_tokens(const struct pass *pass);

/* Whether it passed the check and showed no defect, so that there is nothing to learn from it. */
bool pass_is_clean(const struct pass *pass);

/* Such as "check failed, 2 defects". */
const char *pass_summary(struct arena *arena, const struct pass *pass);

#endif
