#include "base/date.h"

#include <ctype.h>
#include <time.h>

#include "base/clock.h"

static int number_at(struct str text, size_t at, size_t len)
{
	int number = 0;
	for (size_t i = at; i < at + len && number >= 0; i++)
		number = isdigit((unsigned char)text.ptr[i]) ? number * 10 + text.ptr[i] - '0' : -1;
	return number;
}

bool date_parse(struct str text, int64_t *time)
{
	if (text.len != 10 || text.ptr[4] != '-' || text.ptr[7] != '-')
		return false;
	int year = number_at(text, 0, 4), month = number_at(text, 5, 2), day = number_at(text, 8, 2);
	struct tm utc = { .tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day };
	int64_t seconds = timegm(&utc);
	/* timegm turns the 30th of February into a day of March. */
	if (year < 1970 || utc.tm_mon != month - 1 || utc.tm_mday != day)
		return false;
	*time = seconds * 1000;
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
