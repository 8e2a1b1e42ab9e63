/* Events as each agent would send them, to try its hooks without starting it. */
#ifndef REIN_AGENTS_WIRING_SAMPLE_H
#define REIN_AGENTS_WIRING_SAMPLE_H

#include "agents/wiring.h"

/* An event in the folder `dir`. If it is about a tool, that tool writes `file`, an absolute path. */
const char *wiring_sample(struct arena *arena, const struct agent *agent, const struct wired_event *event,
			  const char *dir, const char *file);

/* What the agent would make of a hook's output. Either text is NULL if the reply has none. */
struct sample_reply {
	bool understood;
	const char *refusal;
	const char *context;
};

struct sample_reply wiring_sample_reply(struct arena *arena, struct str output);

/* What the agent adds to a hook's environment in the project `root`, for `proc_spec.env`. */
struct strings wiring_sample_env(struct arena *arena, const struct agent *agent, const char *root);

#endif
