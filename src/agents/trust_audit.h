/* What the files behind trust.h share. */
#ifndef REIN_AGENTS_TRUST_AUDIT_H
#define REIN_AGENTS_TRUST_AUDIT_H

#include "agents/trust.h"

struct audit {
	struct arena *arena;
	const struct repo *repo;
	const struct agent *agent;
	struct findings *findings;
};

/* The path in the environment's `variable`, or else `usual`, which is taken from the home folder. */
const char *trust_user_path(struct arena *arena, const char *variable, const char *usual);

/* `file` is absolute, and `message` follows the agent's name. */
void trust_report(const struct audit *audit, const char *rule, const char *file, const char *message,
		  const char *fix);

void trust_codex_hooks(const struct audit *audit);
void trust_codex_map(const struct audit *audit, size_t map_end);

#endif
