/* Where an agent looks for skills, subagents and rules, and the form in which it reads a subagent. */
#ifndef REIN_AGENTS_OUTFIT_H
#define REIN_AGENTS_OUTFIT_H

#include "agents/agent.h"

/* No agent reads this folder by itself, so the map must point to it. */
#define OUTFIT_SHARED_RULES ".agents/rules"

struct subagent {
	const char *name, *description;
	const char *weakness; /* of models, for which it makes up; one line */
	bool writes;
	struct str instructions;
};

/* Folders are from the root. Several agents may share one. */
struct outfit {
	const char *skills, *rules, *subagents;
	const char *extension; /* of a subagent's file */
	const char *(*subagent_text)(struct arena *arena, const struct subagent *subagent);
	const char *first_use; /* what a person must do before it offers a subagent, or NULL */
	const char *ignore_file; /* that keeps paths out of the listing in its every request, or NULL */
};

const struct outfit *outfit_of(const struct agent *agent);

/* A subagent's file as Markdown with front matter, whatever form the agent keeps it in. */
struct str outfit_subagent_markdown(struct arena *arena, const struct outfit *outfit, const char *name,
				    struct str file);

#endif
