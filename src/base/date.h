/* Days of the calendar, in UTC. A time is in milliseconds since 1970. */
#ifndef REIN_BASE_DATE_H
#define REIN_BASE_DATE_H

#include <stdint.h>

#include "base/str.h"

#define HOUR_MS ((int64_t)3600000)
#define DAY_MS (24 * HOUR_MS)

/* The start of the day that `text` names as "2026-01-31". False for any other text. */
bool date_parse(struct str text, int64_t *time);

const char *date_day(struct arena *arena, int64_t time); /* "2026-01-31" */
const char *date_minute(struct arena *arena, int64_t time); /* "2026-01-31 09:05" */

/* A length of time, roughly: "40 ms", "12 min", "5.5 hours" or "3.2 days". */
const char *date_span(struct arena *arena, int64_t ms);

#endif
