/*
 * Content is a `struct str`, a slice that need not end in NUL. Names and paths, which end up in system
 * calls, are C strings. A slice borrows from what it was cut from.
 */
#ifndef REIN_BASE_STR_H
#define REIN_BASE_STR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/arena.h"

#define PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

struct str {
	const char *ptr;
	size_t len;
};

/* The arguments for "%.*s". */
#define STR_ARG(s) (int)(s).len, ((s).ptr ? (s).ptr : "")

/* NULL gives the empty slice. */
static inline struct str str_of(const char *text)
{
	return (struct str){ text ? text : "", text ? strlen(text) : 0 };
}

/* A letter, a digit or an underscore of ASCII. */
static inline bool is_name_char(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/* The same, or any byte of a character beyond ASCII. */
static inline bool is_word_char(char c)
{
	return is_name_char(c) || (unsigned char)c >= 0x80;
}

bool str_equal(struct str a, struct str b);
bool str_is(struct str s, const char *text);
bool str_starts(struct str s, const char *prefix);
bool str_ends(struct str s, const char *suffix);
bool str_contains(struct str s, const char *needle);

/* Whether `s` is one of `words`, which single spaces separate. */
bool str_among(struct str s, const char *words);

/* Both clamp `count` to the slice. */
struct str str_take(struct str s, size_t count);
struct str str_drop(struct str s, size_t count);

struct str str_trim(struct str s);
struct str str_without_bom(struct str s);

/* Removes `prefix` from `*s` if it is there. */
bool str_skip(struct str *s, const char *prefix);

/* Cuts at the first `separator`; without one, `*before` is all of `s`. Either result may be NULL. */
bool str_cut(struct str s, const char *separator, struct str *before, struct str *after);

/* Take the next field or line off `*rest`; false once it is empty. Lines lose their LF or CRLF. */
bool str_next(struct str *rest, char separator, struct str *field);
bool str_next_line(struct str *rest, struct str *line);

/* True only if all of `s` is a decimal integer that fits. */
bool str_to_long(struct str s, long *value);

char *str_dup(struct arena *arena, struct str s) __attribute__((returns_nonnull));
char *str_format(struct arena *arena, const char *format, ...) PRINTF(2, 3) __attribute__((returns_nonnull));
char *str_vformat(struct arena *arena, const char *format, va_list args) PRINTF(2, 0)
	__attribute__((returns_nonnull));

/* Equality of C strings, either of which may be NULL. */
static inline bool same(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

#endif
