/* One figure, or the reason why there is none. */
#ifndef REIN_INSIGHT_MEASURE_H
#define REIN_INSIGHT_MEASURE_H

#include "base/json.h"

enum unit {
	UNIT_COUNT,
	UNIT_PERCENT,
	UNIT_HOURS,
	UNIT_PER_WEEK,
};

struct measure {
	const char *key, *title;
	enum unit unit;
	bool is_estimate;
	bool measured;
	double value;
	const char *basis; /* what it rests on; or else why it is not measured */
};

void measure_set(struct measure *measure, double value, const char *basis);

/* "3.2 days", or "not measured". */
const char *measure_text(struct arena *arena, const struct measure *measure);

/* Puts it into `parent` under its key, and returns it. */
json_object *measure_to_json(struct arena *arena, json_object *parent, const struct measure *measure);

#endif
