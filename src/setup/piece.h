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

struct pieces {
	struct plan *plan;
	struct manifest manifest; /* as it will be */
	struct strings seen; /* through symlinks, two names may be one file; the first use wins */
};

void piece_file(struct pieces *pieces, const char *path, struct str content, const char *purpose);
void piece_block(struct pieces *pieces, const char *path, const char *body, const char *purpose);
void piece_hooks(struct pieces *pieces, const struct agent *agent, long stop_budget, const char *purpose);

/* Plans the removal of a share, and keeps whatever a person has written since. */
void piece_remove(struct plan *plan, const struct record *record);

#endif
