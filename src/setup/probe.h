/*
 * Firing an agent's hook lines for real. The events point at a throwaway repository whose checks fail, so the
 * right answers are known and the project's own journal and sessions stay as they are.
 */
#ifndef REIN_SETUP_PROBE_H
#define REIN_SETUP_PROBE_H

#include "agents/wiring.h"
#include "core/repo.h"

struct probe {
	struct arena *arena;
	const struct repo *project;
	const struct agent *agent;
	const char *dir;
};

/* Fills `dir`. Call probe_close whether or not this succeeds. */
bool probe_open(struct probe *probe, struct error *err);

/* Events must come in the order of the wiring's table. Returns what was wrong with the answer, or NULL. */
const char *probe_fire(const struct probe *probe, const struct wired_event *event, const char *line);

/* The bytes that a session start gives the agent under the project's own config. This goes last. */
size_t probe_measure_briefing(const struct probe *probe, const struct wired_event *event, const char *line);

void probe_close(const struct probe *probe);

#endif
