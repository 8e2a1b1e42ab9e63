/* Making tasks from commits that changed both code and tests. See docs/reference/evaluation.md. */
#ifndef REIN_IMPROVE_HARVEST_H
#define REIN_IMPROVE_HARVEST_H

#include "improve/lab.h"

enum crop_state {
	CROP_UNTRIED,
	CROP_MADE,
	CROP_KNOWN, /* its folder was there already, and is left alone */
	CROP_DROPPED,
};

/* A commit that may make a task. */
struct crop {
	const char *commit, *subject;
	const char *dir; /* of the task */
	struct strings tests, others; /* the files that it changed */
	enum crop_state state;
	const char *why; /* it was dropped */
};

struct harvest {
	struct arena *arena;
	const struct repo *repo;
	const struct config *config;
	const char *output; /* an absolute path */
	const char *test; /* a shell line; NULL takes the `test` of each component whose tests changed */
	struct strings extras; /* paths from the root that git lacks, to copy into each workspace */
	size_t commits; /* in the range, without merges */
	VEC(struct crop) crops; /* oldest first */
};

/* Fills in `commits` and `crops`, and writes nothing. */
bool harvest_find(struct harvest *harvest, const char *range, struct error *err);

/* Sets up a lab, not yet open, whose agent changes nothing and whose store lasts as long as its arena. */
bool harvest_prepare_lab(struct lab *lab, struct error *err);

/*
 * Makes each untried crop whose tests fail before its commit and pass after. A task appears whole or not at
 * all. False, with the reason, if it ended early.
 */
bool harvest_run(struct harvest *harvest, struct lab *lab, struct finding *stall);

size_t harvest_count(const struct harvest *harvest, enum crop_state state);

/* Why each dropped commit was, or that the range had none to try. */
struct findings harvest_findings(const struct harvest *harvest);

/* APPROVE if the range has given a task, now or before. */
enum verdict harvest_verdict(const struct harvest *harvest);

#endif
