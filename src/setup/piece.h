/*
 * The three ways in which rein takes a share in a file: all of it, a marked block, or hooks in settings.
 * Each adds the step that is needed, if any, and records the share. None overwrites what a person wrote.
 */
#ifndef REIN_SETUP_PIECE_H
#define REIN_SETUP_PIECE_H

#include "agents/agent.h"
#include "setup/block.h"
#include "setup/manifest.h"
#include "setup/plan.h"

#define KIT_PREFIX "rein-" /* of each name that the kit installs */

struct pieces {
	struct plan *plan;
	struct manifest manifest; /* as it will be */
	struct strings seen; /* through symlinks, two names may be one file; the first use wins */
	bool updating; /* a person's edits are merged with rein's, and what they deleted stays away */
	bool workflow_is_new;
};

void piece_file(struct pieces *pieces, const char *path, struct str content, const char *purpose);
void piece_kit_file(struct pieces *pieces, const char *folder, const char *name, struct str content,
		    const char *purpose);
/* One that becomes the project's own, or that a program makes: it is never merged. */
void piece_whole_file(struct pieces *pieces, const char *path, struct str content, const char *purpose);
void piece_block(struct pieces *pieces, const char *path, const char *body, const char *purpose);
void piece_hooks(struct pieces *pieces, const struct agent *agent, long stop_budget, const char *purpose);

/* A line for an ignore file: the record's path, or for one of the kit, it and its like. */
const char *piece_pattern(struct arena *arena, const struct record *record);

/* Reads a file, and finds rein's block in the syntax that goes with its name. */
bool piece_find_block(struct plan *plan, const char *path, struct target *target, struct block *block,
		      struct error *err);

/* Plans the removal of a share, and keeps whatever a person has written since. */
void piece_remove(struct plan *plan, const struct record *record);

/* Takes out the files of an earlier kit that this one has not asked for. */
void piece_retire_kit(struct pieces *pieces);

#endif
