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
	return clock_ms_of(now);
}

const char *clock_format(struct arena *arena, int64_t ms)
{
	time_t seconds = (time_t)(ms / 1000);
	struct tm utc = { 0 };
	gmtime_r(&seconds, &utc);
	return str_format(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", utc.tm_year + 1900, utc.tm_mon + 1,
			  utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec, (int)(ms % 1000));
}

const char *clock_timestamp(struct arena *arena)
{
	return clock_format(arena, clock_wall_ms());
}

static bool take_char(struct str *text, char c)
{
	if (!text->len || text->ptr[0] != c)
		return false;
	*text = (struct str){ text->ptr + 1, text->len - 1 };
	return true;
}

static bool take_number(struct str *text, size_t digits, int64_t max, int64_t *number)
{
	int64_t value = 0;
	for (size_t i = 0; i < digits; i++) {
		if (i == text->len || text->ptr[i] < '0' || text->ptr[i] > '9')
			return false;
		value = value * 10 + (text->ptr[i] - '0');
	}
	*text = (struct str){ text->ptr + digits, text->len - digits };
	*number = value;
	return value <= max;
}

/* timegm would do, but it takes a lock that threads fight over. Years start in March here. */
static int64_t days_since_1970(int64_t year, int64_t month, int64_t day)
{
	year -= month <= 2;
	int64_t before_month = (153 * ((month + 9) % 12) + 2) / 5;
	return year * 365 + year / 4 - year / 100 + year / 400 + before_month + day - 719469;
}

static bool take_time_of_day(struct str *text, int64_t *ms)
{
	int64_t hour, minute, second = 0, digit;
	if (!take_number(text, 2, 23, &hour) || !take_char(text, ':') || !take_number(text, 2, 59, &minute) ||
	    (take_char(text, ':') && !take_number(text, 2, 60, &second)))
		return false;
	*ms = ((hour * 60 + minute) * 60 + second) * 1000;
	if (take_char(text, '.'))
		for (int64_t unit = 100; take_number(text, 1, 9, &digit); unit /= 10)
			*ms += digit * unit;
	return true;
}

/* "01:30", "0130" or "01". */
static bool take_offset(struct str *text, int64_t *ms)
{
	int64_t hours, minutes = 0;
	if (!take_number(text, 2, 23, &hours) ||
	    ((take_char(text, ':') || text->len) && !take_number(text, 2, 59, &minutes)))
		return false;
	*ms = (hours * 60 + minutes) * 60000;
	return true;
}

bool clock_parse(struct str text, int64_t *ms)
{
	int64_t year, month, day, time = 0, offset = 0;
	if (!take_number(&text, 4, 9999, &year) || !take_char(&text, '-') ||
	    !take_number(&text, 2, 12, &month) || !take_char(&text, '-') ||
	    !take_number(&text, 2, 31, &day) || !month || !day)
		return false;
	int64_t days = days_since_1970(year, month, day);
	if (days >= days_since_1970(year + month / 12, month % 12 + 1, 1) ||
	    ((take_char(&text, 'T') || take_char(&text, ' ')) && !take_time_of_day(&text, &time)))
		return false;
	bool is_behind = take_char(&text, '-');
	if ((is_behind || take_char(&text, '+')) && !take_offset(&text, &offset))
		return false;
	take_char(&text, 'Z');
	*ms = days * 86400000 + time + (is_behind ? offset : -offset);
	return !text.len;
}

const char *clock_duration(struct arena *arena, int64_t ms)
{
	if (ms < 1000)
		return str_format(arena, "%d ms", (int)ms);
	if (ms < 60000)
		return str_format(arena, "%.1f s", (double)ms / 1000);
	return str_format(arena, "%d min %d s", (int)(ms / 60000), (int)(ms / 1000 % 60));
}
