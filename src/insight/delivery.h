/* The five DORA measures, estimated from version tags. See docs/reference/measures.md. */
#ifndef REIN_INSIGHT_DELIVERY_H
#define REIN_INSIGHT_DELIVERY_H

#include "insight/history.h"
#include "insight/measure.h"

enum delivery_measure {
	DELIVERY_LEAD_TIME,
	DELIVERY_FREQUENCY,
	DELIVERY_RECOVERY_TIME,
	DELIVERY_FAIL_RATE,
	DELIVERY_REWORK_RATE,
	DELIVERY_MEASURES,
};

struct release {
	struct tag tag;
	const struct release *mended_by; /* NULL unless it failed */
	const char *repairs; /* why it is taken for a repair of the release before it; else NULL */
};

struct delivery {
	struct measure measures[DELIVERY_MEASURES];
	VEC(const struct release *) releases; /* those from `since` on, oldest first */
};

struct delivery delivery_of(struct arena *arena, const struct history *history, int64_t since, int64_t now);

#endif
