/* Time. */
#ifndef REIN_BASE_CLOCK_H
#define REIN_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#include "base/str.h"

/* Milliseconds on a clock that only goes forward; for durations and deadlines. */
int64_t clock_ms(void);

/* Milliseconds since 1970, to compare with the times of files. */
int64_t clock_wall_ms(void);
int64_t clock_ms_of(struct timespec time);

/* Now, as "2026-01-31T09:05:00.123Z". */
const char *clock_timestamp(struct arena *arena);
const char *clock_format(struct arena *arena, int64_t ms); /* the same for any time since 1970 */

/* Reads that form back. The time of day, its seconds and the zone, which may be an offset, are optional. */
bool clock_parse(struct str text, int64_t *ms);

/* "40 ms", "1.2 s" or "3 min 5 s". */
const char *clock_duration(struct arena *arena, int64_t ms);

#endif
