/* The settings, a user's own included, by which an agent silently skips a project's hooks or its map. */
#ifndef REIN_AGENTS_TRUST_H
#define REIN_AGENTS_TRUST_H

#include "agents/agent.h"
#include "core/finding.h"
#include "core/repo.h"

/* Appends a finding for each. Only reads: trust is for a person to give. */
void trust_check_hooks(struct arena *arena, const struct repo *repo, const struct agent *agent,
		       struct findings *findings);

/* The root of the main checkout, which for a linked worktree is not its own. */
const char *trust_main_checkout(struct arena *arena, const struct repo *repo);

/*
 * Whether Gemini CLI must be told to trust this worktree, and may be: the person has trusted the main
 * checkout, has said nothing of this folder, and both have the same settings. The others do as much by
 * themselves.
 */
bool trust_is_inherited(struct arena *arena, const struct repo *repo, const struct agent *agent);

/* `map_end` is the offset in the root's AGENTS.md at which the map ends. */
void trust_check_map(struct arena *arena, const struct repo *repo, const struct agent *agent, size_t map_end,
		     struct findings *findings);

#endif
