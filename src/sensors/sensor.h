/* The built-in checks. Each looks at the work tree and changes nothing. */
#ifndef REIN_SENSORS_SENSOR_H
#define REIN_SENSORS_SENSOR_H

#include "core/config.h"

/* One case of the JUnit reports that this run's tests wrote. */
struct test_result {
	const char *name; /* with its class or suite */
	const char *file; /* from the root; NULL if the report does not say */
	bool passed;
	bool skipped;
};

struct test_results {
	struct test_result *items;
	size_t len, cap;
	VEC(const struct command *) commands; /* whose reports these are */
};

struct sensor_input {
	const struct repo *repo;
	const struct config *config;
	const struct strings
		*files; /* every path that git tracks or does not ignore, sorted; NULL after an edit */
	const struct strings
		*edited; /* after an edit, only what concerns these sorted paths is wanted; else NULL */
	const struct test_results *tests; /* NULL if no test ran in this check */
	const char *base; /* the commit at which the branch starts; NULL for its merge base */
};

struct sensor_result {
	bool applies; /* false if the project, or the edit, has nothing for it to look at */
	struct findings
		findings; /* each fails the check. A message holds no line number, so it can be baselined */
	struct findings warnings; /* shown, but fail nothing */
	const char
		*gap; /* if set, why it could not judge all that it should: ABSTAIN, unless it has findings */
};

struct sensor {
	const char *name;
	struct sensor_result (*sense)(struct arena *arena, const struct sensor_input *input);
};

/* Whether a guide or page at this path from the root is about another project. */
bool sensor_is_foreign(const char *path);

/* OpenSpec's validation, rein's stricter findings, and the rules of tracks and archives. */
struct sensor_result sensor_specs(struct arena *arena, const struct sensor_input *input);

/* Every scenario has a test. */
struct sensor_result sensor_trace(struct arena *arena, const struct sensor_input *input);

/* The agents' instruction, rule, skill and agent files. */
struct sensor_result sensor_guides(struct arena *arena, const struct sensor_input *input);

/* The pages for people that name what the project once had. It is part of gc, and of no other check. */
struct sensor_result sensor_docs(struct arena *arena, const struct sensor_input *input);

#endif
