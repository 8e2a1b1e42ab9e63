#include "base/date.h"

#include "base/clock.h"

bool date_parse(struct str text, int64_t *time)
{
	int64_t start;
	if (text.len != strlen("2026-01-31") || !clock_parse(text, &start) || start < 0)
		return false;
	*time = start;
	return true;
}

const char *date_day(struct arena *arena, int64_t time)
{
	struct str day;
	str_cut(str_of(clock_format(arena, time)), "T", &day, NULL);
	return str_dup(arena, day);
}

const char *date_minute(struct arena *arena, int64_t time)
{
	struct str day, time_of_day;
	str_cut(str_of(clock_format(arena, time)), "T", &day, &time_of_day);
	return str_format(arena, "%.*s %.5s", STR_ARG(day), time_of_day.ptr);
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
