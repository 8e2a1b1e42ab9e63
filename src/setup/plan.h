/* Changes to a project's files: worked out first, so that they can be shown, and then made in order. */
#ifndef REIN_SETUP_PLAN_H
#define REIN_SETUP_PLAN_H

#include "core/finding.h"
#include "core/repo.h"

enum action {
	ACTION_CREATE,
	ACTION_CHANGE,
	ACTION_DELETE,
};

struct step {
	enum action action;
	const char *path; /* from the root; absolute for a git folder that lies elsewhere */
	const char *purpose; /* NULL for bookkeeping, which is not shown */
	struct str content;
	bool executable;
	const char *group; /* a pattern under which it is shown together with its like; may be NULL */
};

struct plan {
	struct arena *arena;
	const struct repo *repo;
	VEC(struct step) steps;
	struct strings folders; /* to remove, if they end up empty */
	struct findings left; /* what a person must do by hand */
	struct strings additions; /* the keys that a step adds to the config, to be shown */
	struct strings notes;
};

/* A file as it is now. */
struct target {
	const char *path; /* from the root, after following symlinks */
	bool exists;
	struct str text;
};

const char *plan_action_name(enum action action);

/* Fails if the file cannot be read, or lies outside the work tree or in git's folder. */
bool plan_read(struct arena *arena, const struct repo *repo, const char *path, struct target *target,
	       struct error *err);

/* The text of a file that rein only looks at; empty if it cannot be read. */
struct str plan_peek(struct arena *arena, const struct repo *repo, const char *path);

/* Adds nothing if the file has that content already. */
void plan_write(struct plan *plan, const struct target *target, struct str content, const char *purpose);

void plan_delete(struct plan *plan, const char *path, const char *purpose);
void plan_leave(struct plan *plan, const char *path, const char *why, const char *fix);
void plan_note(struct plan *plan, const char *format, ...) PRINTF(2, 3);

/* Waits for any other rein that is changing this work tree, and holds others off until we exit. */
void plan_lock(const struct repo *repo);

/* Each step is whole or not made at all; the first that fails ends the run. */
bool plan_apply(const struct plan *plan, struct error *err);

#endif
