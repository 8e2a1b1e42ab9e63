/* Is the harness really on? Looks for each way in which it can be off without a sign. Changes nothing. */
#ifndef REIN_SETUP_DOCTOR_H
#define REIN_SETUP_DOCTOR_H

#include "agents/agent.h"
#include "check/check.h"
#include "setup/manifest.h"

struct agent_health {
	const struct agent *agent;
	size_t hooks, answered; /* those that it should have, and those that gave the right answer */
	bool sound; /* there is no finding about it */
};

struct doctor {
	struct arena *arena;
	const struct repo *repo;
	const struct config *config;

	struct manifest manifest;
	struct findings findings; /* each has a fix */
	struct strings notes;
	VEC(struct agent_health) agents;
	size_t briefing_bytes; /* what a session start adds; 0 if no hook gave any */
	size_t map_bytes; /* of rein's block in the root's AGENTS.md */
	size_t map_end; /* the offset at which that block ends; 0 if there is none */
};

/* The installed files, the map and the commands' stages. This goes first. */
void doctor_examine_files(struct doctor *doctor);

/* The agents in `names`, or if that is NULL, those that are wired or were meant to be. */
void doctor_examine_agents(struct doctor *doctor, const struct strings *names);

/* Takes in the result of running the checks. */
void doctor_examine_checks(struct doctor *doctor, const struct check_report *report);

/* Whether the agent's settings call rein at all. */
bool doctor_finds_hook(const struct doctor *doctor, const struct agent *agent);

void doctor_report(struct doctor *doctor, const char *rule, const char *file, const char *fix,
		   const char *format, ...) PRINTF(5, 6);

#endif
