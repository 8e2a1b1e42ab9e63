#include "base/date.h"

#include <time.h>

#include "base/clock.h"

bool date_parse(struct str text, int64_t *time)
{
	int64_t start;
	if (text.len != strlen("2026-01-31") || !clock_parse(text, &start) || start < 0)
		return false;
	*time = start;
	return true;
}

const char *date_minute(struct arena *arena, int64_t time)
{
	struct tm utc = { 0 };
	gmtime_r(&(time_t){ time / 1000 }, &utc);
	return str_format(arena, "%04d-%02d-%02d %02d:%02d", utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday,
			  utc.tm_hour, utc.tm_min);
}

const char *date_day(struct arena *arena, int64_t time)
{
	struct str day;
	str_cut(str_of(date_minute(arena, time)), " ", &day, NULL);
	return str_dup(arena, day);
}

const char *date_span(struct arena *arena, int64_t ms)
{
	if (ms < 100000)
		return clock_duration(arena, ms);
	if (ms < 2 * HOUR_MS)
		return str_format(arena, "%.0f min", (double)ms / 60000);
	if (ms < 2 * DAY_MS)
		return str_format(arena, "%.1f hours", (double)ms / HOUR_MS);
	return str_format(arena, "%.1f days", (double)ms / DAY_MS);
}
