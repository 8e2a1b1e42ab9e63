/* The components of a harness that can be taken out one at a time. */
#ifndef REIN_IMPROVE_PRUNABLE_H
#define REIN_IMPROVE_PRUNABLE_H

#include "core/finding.h"
#include "improve/harness.h"

struct prunable {
	const char *name; /* "skills/tdd", "system", "system/style" for a section, "rules/testing" */
	const char *path; /* the file or folder in the harness */
	enum harness_part part;
	struct str section; /* a slice of that file; with a NULL pointer, all of it */
	struct str text; /* the section or file; of a skill, its SKILL.md */
	size_t bytes;
	bool guards; /* it is or holds a safety rule, whose worth a pass rate does not show */
	struct findings findings; /* what speaks against it before any run */
};

struct prunables {
	struct prunable *items;
	size_t len, cap;
};

struct prunables prunables_of(struct arena *arena, const struct harness *harness);

/* By name or path, or by the last part of a name if only one has it; in any letter case. Else NULL. */
const struct prunable *prunables_find(const struct prunables *all, const char *typed);

/* Gives each finding about a file of the project to the smallest component that holds its place. */
void prunables_blame(struct arena *arena, const struct repo *repo, struct prunables *all,
		     const struct findings *findings);

/* The findings of a component and of its sections; with NULL, those of all. */
struct findings prunables_evidence(struct arena *arena, const struct prunables *all,
				   const struct prunable *component);

struct harness prunable_removed(struct arena *arena, const struct harness *harness,
				const struct prunable *component);

#endif
