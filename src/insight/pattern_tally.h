/* What the files behind pattern.h share. */
#ifndef REIN_INSIGHT_PATTERN_TALLY_H
#define REIN_INSIGHT_PATTERN_TALLY_H

#include "base/table.h"
#include "insight/pattern.h"
#include "records/incident.h"

/* What is kept of a text: far more than is shown, so that a secret is not cut before it has been masked. */
#define PATTERN_MAX_TEXT 1000

/* An incident, copied out of its trajectory. Its secrets are masked only once it is shown. */
struct occurrence {
	uint64_t identity; /* the same in each copy of a transcript, as a resumed session makes */
	const char *session, *source;
	int64_t step, time, calls, tokens;
	const char *subject, *call, *line;
	const char *offence, *instead; /* may be NULL */
};

struct group {
	enum incident_kind kind;
	const char *key;
	VEC(struct occurrence) occurrences;
};

enum success_kind {
	SUCCESS_COMMAND = 'c', /* the first words of a command, as they were typed */
	SUCCESS_PATH = 'p',
};

/* Something that worked. */
struct success {
	const char *key; /* the kind's letter, then the text */
	VEC(uint64_t) identities;
};

struct tally {
	struct arena *arena;
	struct symptoms *symptoms;
	struct table group_index, success_index;
	VEC(struct group *) groups;
	VEC(struct success *) successes;
};

size_t tally_successes(struct arena *arena, const struct tally *tally, enum success_kind kind,
		       const char *text);

/*
 * Gives `pattern`, which has its counts, an ID, a title and a remedy. `group` has each occurrence once, the
 * latest first. False if it does not recur enough to be worth a remedy.
 */
bool pattern_prescribe(struct arena *arena, const struct tally *tally, const struct group *group,
		       struct pattern *pattern);

#endif
