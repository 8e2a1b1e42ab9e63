#include "improve/phrases.h"

#include <ctype.h>

/* The last words read, newest last. */
struct window {
	struct str rest;
	struct str words[PHRASE_MAX_WORDS];
	uint64_t hashes[PHRASE_MAX_WORDS];
	size_t len;
};

static bool slide(struct window *window)
{
	struct str rest = window->rest;
	while (rest.len && !is_word_char(rest.ptr[0]))
		rest = str_drop(rest, 1);
	uint64_t hash = 0;
	size_t length = 0;
	for (; length < rest.len && is_word_char(rest.ptr[length]); length++)
		hash = hash * 1099511628211U + (uint64_t)tolower((unsigned char)rest.ptr[length]);
	window->rest = str_drop(rest, length);
	if (!length)
		return false;
	if (window->len == PHRASE_MAX_WORDS) {
		window->len--;
		memmove(window->words, window->words + 1, window->len * sizeof *window->words);
		memmove(window->hashes, window->hashes + 1, window->len * sizeof *window->hashes);
	}
	window->words[window->len] = str_take(rest, length);
	window->hashes[window->len++] = hash;
	return true;
}

static struct str key_of(const struct window *window, size_t count)
{
	return (struct str){ (const char *)(window->hashes + window->len - count), count * sizeof(uint64_t) };
}

static void add_run(struct phrases *set, const struct window *window, size_t count)
{
	struct str key = key_of(window, count);
	key.ptr = str_dup(set->arena, key);
	*table_put(set->arena, &set->runs, key) = set;
	set->lengths |= 1U << count;
}

static bool has_run(const struct phrases *set, const struct window *window, size_t count)
{
	return (set->lengths & 1U << count) && table_get(&set->runs, key_of(window, count));
}

static void add_runs(struct phrases *set, struct str text, size_t fewest, size_t count)
{
	struct window window = { text };
	while (slide(&window))
		if (window.len >= count)
			add_run(set, &window, count);
	if (window.len >= fewest && window.len < count)
		add_run(set, &window, window.len);
}

void phrases_add(struct phrases *set, struct str text, size_t count)
{
	add_runs(set, text, count, count);
}

void phrases_add_lines(struct phrases *set, struct str text, size_t fewest, size_t count)
{
	for (struct str line; str_next_line(&text, &line);)
		add_runs(set, line, fewest, count);
}

void phrases_drop(struct phrases *set, struct str text)
{
	for (struct window window = { text }; slide(&window);)
		for (size_t count = 1; count <= window.len; count++)
			if (has_run(set, &window, count))
				*table_put(set->arena, &set->runs, key_of(&window, count)) = NULL;
}

struct str phrases_find(const struct phrases *set, struct str text)
{
	for (struct window window = { text }; slide(&window);)
		for (size_t count = 1; count <= window.len; count++)
			if (has_run(set, &window, count)) {
				const char *start = window.words[window.len - count].ptr;
				return (struct str){ start, (size_t)(window.rest.ptr - start) };
			}
	return str_of("");
}
