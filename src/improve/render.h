/* A harness in the form in which one agent reads it. See docs/reference/trials.md. */
#ifndef REIN_IMPROVE_RENDER_H
#define REIN_IMPROVE_RENDER_H

#include "improve/harness.h"

/* The folders of a rendering: what goes into the workspace, into the home, and the harness as it is. */
#define RENDER_WORKSPACE "workspace"
#define RENDER_HOME "home"
#define RENDER_NEUTRAL "neutral"

struct rendering {
	struct harness files; /* not sorted */
	const char *hash;
};

/* `agent` is NULL for a command under `agents:`. */
struct rendering render(struct arena *arena, const struct harness *harness, const struct agent *agent);

/* A file of a skill or a subagent, at the path and in the form in which a project keeps it for `agent`. */
struct harness_file render_for_project(struct arena *arena, const struct harness_file *file,
				       const struct agent *agent);

bool render_write(struct arena *arena, const struct rendering *rendering, const char *dir, struct error *err);

#endif
