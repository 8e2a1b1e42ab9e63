#include "base/clock.h"

#include <time.h>

int64_t clock_ms_of(struct timespec time)
{
	return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

int64_t clock_wall_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return clock_ms_of(now);
}

int64_t clock_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

const char *clock_timestamp(struct arena *arena)
{
	struct timespec now;
	struct tm utc;
	clock_gettime(CLOCK_REALTIME, &now);
	gmtime_r(&now.tv_sec, &utc);
	return str_format(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%03ldZ", utc.tm_year + 1900, utc.tm_mon + 1,
			  utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec, now.tv_nsec / 1000000);
}

const char *clock_duration(struct arena *arena, int64_t ms)
{
	if (ms < 1000)
		return str_format(arena, "%d ms", (int)ms);
	if (ms < 60000)
		return str_format(arena, "%.1f s", (double)ms / 1000);
	return str_format(arena, "%d min %d s", (int)(ms / 60000), (int)(ms / 1000 % 60));
}
