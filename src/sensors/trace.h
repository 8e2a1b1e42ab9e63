/* Which scenarios of the specs have a test. See docs/reference/trace.md. */
#ifndef REIN_SENSORS_TRACE_H
#define REIN_SENSORS_TRACE_H

#include "sensors/sensor.h"

/* What a tag is worth, from the least to the most. */
enum proof {
	PROOF_NONE,
	PROOF_NO_TEST,
	PROOF_NOT_RUN,
	PROOF_SKIPPED,
	PROOF_FAILED,
	PROOF_TAGGED, /* there is no report to say more */
	PROOF_PASSED,
};

struct trace_tag {
	const char *id;
	const char *file;
	int line;
	enum proof proof;
};

struct trace_tags {
	struct trace_tag *items;
	size_t len, cap;
};

struct trace_scenario {
	const char *id; /* CAPABILITY/SLUG */
	const char *hx_id; /* the same with hx's slug, which has ASCII alone */
	const char *title, *requirement;
	const char *file;
	int line;
	const struct spec_change *change; /* that brings it in; NULL if a main spec has it */
	bool leaving; /* an active change takes it out, so it needs no test */
	struct trace_tags tags;
	struct trace_tag best;
};

struct trace {
	VEC(struct trace_scenario) scenarios; /* sorted by id */
	size_t total, covered; /* of those that the main specs have and keep */
	struct sensor_result result;
};

struct trace trace_run(struct arena *arena, const struct sensor_input *input);

double trace_coverage(const struct trace *trace); /* in percent */
const char *trace_proof_name(enum proof proof);

/* Those of `paths` in which a tag counts. */
struct strings trace_test_files(struct arena *arena, const struct config *config,
				const struct strings *paths);

/* The tags in these test files. One that cannot be read sets `*gap`. */
struct trace_tags trace_read_tags(struct arena *arena, const struct sensor_input *input,
				  const struct strings *files, const char **gap);

/* Lower case, without accents, with '-' between words. Empty if the title has no letter or digit. */
const char *trace_slug(struct arena *arena, struct str title, bool ascii_only);

/* The start of `text` that can be part of a tag. */
struct str trace_tag_head(struct str text);

#endif
