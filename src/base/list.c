#include "base/list.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/buf.h"

#define LONGEST_NAME 64

bool words_have(const char *const *words, const char *word)
{
	for (; *words; words++)
		if (same(*words, word))
			return true;
	return false;
}

void strings_add(struct arena *arena, struct strings *list, const char *text)
{
	vec_push(arena, list, text);
}

void strings_add_new(struct arena *arena, struct strings *list, const char *text)
{
	if (!strings_have(list, text))
		strings_add(arena, list, text);
}

void strings_add_all(struct arena *arena, struct strings *list, const struct strings *more)
{
	vec_each(text, more)
		strings_add(arena, list, *text);
}

struct strings strings_of(struct arena *arena, const char *const *words)
{
	struct strings list = { 0 };
	for (; *words; words++)
		strings_add(arena, &list, *words);
	return list;
}

bool strings_have(const struct strings *list, const char *text)
{
	vec_each(item, list)
		if (same(*item, text))
			return true;
	return false;
}

static int compare(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *list)
{
	if (!list->len)
		return;
	qsort(list->items, list->len, sizeof *list->items, compare);
	size_t kept = 1;
	for (size_t i = 1; i < list->len; i++)
		if (!same(list->items[i], list->items[kept - 1]))
			list->items[kept++] = list->items[i];
	list->len = kept;
}

bool strings_have_sorted(const struct strings *list, const char *text)
{
	return list->len && bsearch(&text, list->items, list->len, sizeof *list->items, compare);
}

static const char *join(struct arena *arena, const struct strings *list, const char *separator,
			const char *last_separator)
{
	struct buf out = { .arena = arena };
	for (size_t i = 0; i < list->len; i++) {
		if (i)
			buf_puts(&out, i + 1 == list->len ? last_separator : separator);
		buf_puts(&out, list->items[i]);
	}
	return buf_cstr(&out);
}

const char *strings_join(struct arena *arena, const struct strings *list, const char *separator)
{
	return join(arena, list, separator, separator);
}

const char *strings_prose(struct arena *arena, const struct strings *list, const char *conjunction)
{
	return join(arena, list, ", ", str_format(arena, " %s ", conjunction));
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

static bool alike(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(struct str a, struct str b)
{
	if (a.len > LONGEST_NAME || b.len > LONGEST_NAME)
		return SIZE_MAX;
	size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = { 0 };
	for (size_t i = 0; i <= a.len; i++) {
		for (size_t j = 0; j <= b.len; j++) {
			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
					     cost[i - 1][j - 1] + !alike(a.ptr[i - 1], b.ptr[j - 1]));
			if (i > 1 && j > 1 && alike(a.ptr[i - 1], b.ptr[j - 2]) &&
			    alike(a.ptr[i - 2], b.ptr[j - 1]))
				cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	}
	return cost[a.len][b.len];
}

const char *strings_nearest(const struct strings *list, const char *word)
{
	const char *nearest = NULL;
	size_t best = 2 + strlen(word) / 4;
	vec_each(item, list) {
		size_t distance = edit_distance(str_of(word), str_of(*item));
		if (distance < best) {
			best = distance;
			nearest = *item;
		}
	}
	return nearest;
}
