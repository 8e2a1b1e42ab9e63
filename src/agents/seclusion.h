/* What an agent needs to reach its model, and nothing else, from a fresh home. */
#ifndef REIN_AGENTS_SECLUSION_H
#define REIN_AGENTS_SECLUSION_H

#include "agents/agent.h"
#include "base/error.h"

struct seclusion {
	struct strings endpoints; /* URLs */
	struct strings variables; /* the names of ours that it needs */
	const char *settings_file, *settings; /* a path from its home, and the text; both may be NULL */
	const char *key_help; /* NULL unless none of the variables that can hold its key is set */
};

/* From our environment and the user's settings. `models` are those that the config names. */
bool seclusion_find(struct arena *arena, const struct agent *agent, const struct strings *models,
		    struct seclusion *seclusion, struct error *err);

struct secluded_run {
	const char *workspace; /* as the agent sees it */
	const char *model; /* may be NULL */
	bool isolated; /* so that it needs no sandbox of its own */
};

/* The arguments of a run without the provider's search and fetch. Appends its variables to `env`. */
struct strings seclusion_command(struct arena *arena, const struct agent *agent,
				 const struct secluded_run *run, struct strings *env);

/* Whether an agent would take instructions, tools or settings from this path in a project. */
bool seclusion_is_guide(const char *path);

/* Those paths, as the lines of a .gitignore. */
const char *seclusion_guide_patterns(struct arena *arena);

/* The folder, from the home, where it takes subagents from without asking; NULL if the project's will do. */
const char *seclusion_subagents(const struct agent *agent);

#endif
