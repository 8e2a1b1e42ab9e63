/* A change on its way from request to pull request: what all of its steps share. See docs/workflow.md. */
#ifndef REIN_FLOW_FLOW_H
#define REIN_FLOW_FLOW_H

#include "flow/outcome.h"
#include "records/ask.h"
#include "records/framing.h"
#include "records/run.h"

struct flow {
	struct arena *arena;
	const struct repo *repo; /* the work tree that holds the change now */
	struct config config; /* the base commit's, once there is a worktree */
	struct run run;
	struct framing framing;
	struct asker asker; /* it also has the progress callback and the deadline */
	int64_t counted_tokens, counted_calls; /* what of the asker's spending the run has taken in */
	int lock; /* -1 if the run was only read */
	const char *config_commit; /* from which `config` was read; NULL if from the disk */
	const struct spec_project *specs; /* what flow_glance was given */
};

/* The rule of the outcome where rein's state cannot be written, as inside Codex's sandbox. */
#define FLOW_READ_ONLY_RULE "state-read-only"

enum flow_access {
	FLOW_READ,
	FLOW_WRITE, /* refused while another rein drives the change, or rein is halted */
};

/*
 * Finds the change from any work tree of the repository. One that has a folder and no record yet gets a
 * new, unsaved run. `flow` must not move afterwards.
 */
struct outcome flow_open(struct arena *arena, const struct repo *from, const char *change,
			 enum flow_access access, struct flow *flow);
void flow_close(struct flow *flow);

/* As with FLOW_READ, for one of many changes. A work tree whose `specs` are given is not read again. */
struct outcome flow_glance(struct arena *arena, const struct repo *from, const char *change,
			   const struct spec_project *specs, struct flow *flow);

/* Reads the config and the framing again, in the work tree that the run now names. */
struct outcome flow_refresh(struct flow *flow);

/* The checkpoint; it adds what the asker has spent. `rule` names the step in the journal. STALL if the state
 * cannot be written. */
struct outcome flow_save(struct flow *flow, const char *rule, enum verdict verdict, const char *message);
struct outcome flow_save_approval(struct flow *flow,
				  const char *message); /* the same, in the person's name */

/* The changes of all work trees that are active or have a record, sorted. */
struct strings flow_changes(struct arena *arena, const struct repo *from);

/* The same, less those that were shipped or dropped and have left nothing but their record. */
struct strings flow_open_changes(struct arena *arena, const struct repo *from);

struct outcome flow_halted(struct arena *arena);

/* Whether the framing is the one that the person approved. */
bool flow_is_approved(const struct flow *flow);

/* git_line, in the work tree that holds the change. */
const char *flow_git(const struct flow *flow, const char *const *args);

/* A commit counts as its own ancestor. False too if git cannot tell. */
bool flow_is_ancestor(const struct flow *flow, const char *commit, const char *of);

/*
 * Commits all that is uncommitted, if anything is, and makes HEAD the run's `head`. It does not save. `type`
 * is for a project that takes only Conventional Commits. REVISE if a hook refuses the content, and STALL if
 * the message, which no agent could mend.
 */
struct outcome flow_commit(struct flow *flow, const char *type, const char *subject, const char *body);

/* The absolute path of a file in the change's folder. */
const char *flow_path(const struct flow *flow, const char *name);

#endif
