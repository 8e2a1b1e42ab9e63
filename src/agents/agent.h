/* The coding agents that rein knows. Outside this folder, nothing depends on which one it is talking to. */
#ifndef REIN_AGENTS_AGENT_H
#define REIN_AGENTS_AGENT_H

#include "base/list.h"

enum agent_id {
	AGENT_CLAUDE,
	AGENT_CODEX,
	AGENT_GEMINI,
	AGENT_OPENCODE,
	AGENT_COUNT,
};

struct agent {
	enum agent_id id;
	const char *name; /* on rein's command line, and also the name of its program */
	const char *title;
	const char *shell_mark; /* a variable that it sets for the commands that it runs */
};

extern const struct agent agents[AGENT_COUNT];

/* The files, in a project or a home folder, through which hooks can be switched off: patterns,
 * space-separated. */
extern const char agent_settings_files[];

/* The same, but only those that a person keeps out of git: paths from the root. Ends with NULL. */
extern const char *const agent_personal_files[];

/* The instructions that agents load in every session: paths from the root. Ends with NULL. */
extern const char *const agent_map_files[];

/* By name, in any letter case; NULL if there is none. */
const struct agent *agent_find(const char *name);

/* The agent that started this process, going by the environment; NULL if there is no sign of one. */
const struct agent *agent_above(void);

struct strings agent_names(struct arena *arena);

#endif
