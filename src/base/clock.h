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

/* "40 ms", "1.2 s" or "3 min 5 s". */
const char *clock_duration(struct arena *arena, int64_t ms);

#endif
