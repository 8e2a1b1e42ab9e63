/* The agents' tools: what each does, and where its input says so. */
#ifndef REIN_AGENTS_TOOL_H
#define REIN_AGENTS_TOOL_H

#include "agents/event.h"

struct tool {
	enum agent_id agent;
	char name[28];
	enum tool_kind kind;
	char key[16]; /* where its input holds the command, the path or the patch */
	char dir_key[12]; /* where it may name a folder to run in */
	bool is_patch, replaces;
	bool has_other_uses; /* in which its input lacks the key */
};

/* By its name in a hook's event. NULL if rein does not know it. */
const struct tool *tool_find(const struct agent *agent, struct str name);

/* By its name in a transcript of any agent, in which older tools occur too. */
const struct tool *tool_find_recorded(struct str name);

/* Takes the next file off a patch; false once there is none. */
bool tool_next_patched(struct str *patch, struct str *path, bool *replaced);

#endif
