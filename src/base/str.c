#include "base/str.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>

bool str_equal(struct str a, struct str b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

bool str_is(struct str s, const char *text)
{
	return str_equal(s, str_of(text));
}

bool str_starts(struct str s, const char *prefix)
{
	return str_is(str_take(s, strlen(prefix)), prefix);
}

bool str_ends(struct str s, const char *suffix)
{
	size_t len = strlen(suffix);
	return s.len >= len && str_is(str_drop(s, s.len - len), suffix);
}

bool str_contains(struct str s, const char *needle)
{
	return str_cut(s, needle, NULL, NULL);
}

bool str_among(struct str s, const char *words)
{
	for (const char *word = words; s.len && s.ptr[0] && (word = strchr(word, s.ptr[0])); word++) {
		bool is_start = word == words || word[-1] == ' ';
		if (is_start && strcspn(word, " ") == s.len && memcmp(word, s.ptr, s.len) == 0)
			return true;
	}
	return false;
}

struct str str_take(struct str s, size_t count)
{
	return (struct str){ s.ptr, count < s.len ? count : s.len };
}

struct str str_drop(struct str s, size_t count)
{
	if (count > s.len)
		count = s.len;
	return count ? (struct str){ s.ptr + count, s.len - count } : s;
}

struct str str_trim(struct str s)
{
	while (s.len && isspace((unsigned char)s.ptr[0]))
		s = str_drop(s, 1);
	while (s.len && isspace((unsigned char)s.ptr[s.len - 1]))
		s.len--;
	return s;
}

struct str str_without_bom(struct str s)
{
	str_skip(&s, "\xEF\xBB\xBF");
	return s;
}

bool str_skip(struct str *s, const char *prefix)
{
	if (!str_starts(*s, prefix))
		return false;
	*s = str_drop(*s, strlen(prefix));
	return true;
}

bool str_cut(struct str s, const char *separator, struct str *before, struct str *after)
{
	size_t len = strlen(separator);
	const char *found = s.len ? memmem(s.ptr, s.len, separator, len) : NULL;
	size_t at = found ? (size_t)(found - s.ptr) : s.len;
	if (before)
		*before = str_take(s, at);
	if (after)
		*after = str_drop(s, at + len);
	return found != NULL;
}

bool str_next(struct str *rest, char separator, struct str *field)
{
	if (!rest->len)
		return false;
	const char *found = memchr(rest->ptr, separator, rest->len);
	*field = found ? str_take(*rest, (size_t)(found - rest->ptr)) : *rest;
	*rest = str_drop(*rest, field->len + 1);
	return true;
}

bool str_next_line(struct str *rest, struct str *line)
{
	if (!str_next(rest, '\n', line))
		return false;
	if (line->len && line->ptr[line->len - 1] == '\r')
		line->len--;
	return true;
}

bool str_to_long(struct str s, long *value)
{
	bool negative = str_skip(&s, "-");
	long sum = 0;
	for (size_t i = 0; i < s.len; i++)
		if (!isdigit((unsigned char)s.ptr[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, s.ptr[i] - '0', &sum))
			return false;
	if (s.len)
		*value = negative ? -sum : sum;
	return s.len > 0;
}

char *str_dup(struct arena *arena, struct str s)
{
	char *copy = arena_alloc(arena, s.len + 1, 1);
	return s.len ? memcpy(copy, s.ptr, s.len) : copy;
}

char *str_vformat(struct arena *arena, const char *format, va_list args)
{
	char small[256];
	va_list again;
	va_copy(again, args);
	int len = vsnprintf(small, sizeof small, format, args);
	assert(len >= 0);
	char *text = arena_alloc(arena, (size_t)len + 1, 1);
	if ((size_t)len < sizeof small)
		memcpy(text, small, (size_t)len);
	else
		vsnprintf(text, (size_t)len + 1, format, again);
	va_end(again);
	return text;
}

char *str_format(struct arena *arena, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	char *text = str_vformat(arena, format, args);
	va_end(args);
	return text;
}
