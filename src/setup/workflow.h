/* What `init --workflow` adds: the kit of skills, agents and rules, and two files for the forge. */
#ifndef REIN_SETUP_WORKFLOW_H
#define REIN_SETUP_WORKFLOW_H

#include "setup/map.h"
#include "setup/piece.h"

/* For every agent of the manifest. What an earlier kit had, and this one has not, is taken out. */
void workflow_add_kit(struct pieces *pieces);

/* map_render, and in the root's map a section on the kit if the manifest has one. */
struct maps workflow_maps(struct arena *arena, const struct repo *repo, const struct config *config,
			  const struct manifest *manifest);

/* CODEOWNERS and Dependabot, unless the project has its own. `owner` is the one asked for, or NULL. */
void workflow_add_owners(struct pieces *pieces, const char *owner);
void workflow_add_dependabot(struct pieces *pieces, const struct config *config);

/* Whether CODEOWNERS would take it: @user, @org/team or an e-mail address. */
bool workflow_is_owner(struct arena *arena, const char *owner);

#endif
