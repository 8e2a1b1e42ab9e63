#include "sensors/bag.h"

#include <stdlib.h>

#define FNV_BASIS 0xcbf29ce484222325U
#define FNV_PRIME 0x100000001b3U

bool word_next(struct str *rest, struct str *word)
{
	size_t start = 0;
	while (start < rest->len && !is_word_char(rest->ptr[start]))
		start++;
	size_t end = start;
	while (end < rest->len && is_word_char(rest->ptr[end]))
		end++;
	*word = str_drop(str_take(*rest, end), start);
	*rest = str_drop(*rest, end);
	return word->len > 0;
}

uint64_t hash_pair(uint64_t a, uint64_t b)
{
	return ((a << 7 | a >> 57) ^ b) * FNV_PRIME;
}

uint64_t words_hash(struct str text)
{
	uint64_t hash = FNV_BASIS;
	for (struct str word; word_next(&text, &word);)
		hash = hash_pair(hash, table_hash(word));
	return hash;
}

void bag_add_words(struct arena *arena, struct bag *bag, struct str text)
{
	for (struct str word; word_next(&text, &word);)
		vec_push(arena, bag, table_hash(word));
}

void bag_add_all(struct arena *arena, struct bag *bag, const struct bag *more)
{
	vec_each(word, more)
		vec_push(arena, bag, *word);
}

static int by_value(const void *a, const void *b)
{
	uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
	return (x > y) - (x < y);
}

void bag_sort(struct bag *bag)
{
	if (bag->len)
		qsort(bag->items, bag->len, sizeof *bag->items, by_value);
}

struct bag bag_of(struct arena *arena, struct str text)
{
	struct bag bag = { 0 };
	bag_add_words(arena, &bag, text);
	bag_sort(&bag);
	return bag;
}

static size_t count_below(const struct bag *bag, uint64_t word, bool or_equal)
{
	size_t low = 0, high = bag->len;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (bag->items[middle] < word || (or_equal && bag->items[middle] == word))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

size_t bag_count(const struct bag *bag, uint64_t word)
{
	return count_below(bag, word, true) - count_below(bag, word, false);
}

struct bag bag_distinct(struct arena *arena, const struct bag *bag)
{
	struct bag distinct = { 0 };
	vec_each(word, bag)
		if (word == bag->items || *word != word[-1])
			vec_push(arena, &distinct, *word);
	return distinct;
}

struct bag bag_minus(struct arena *arena, const struct bag *a, const struct bag *b)
{
	struct bag rest = { 0 };
	size_t next = 0;
	vec_each(word, a) {
		while (next < b->len && b->items[next] < *word)
			next++;
		if (next < b->len && b->items[next] == *word)
			next++;
		else
			vec_push(arena, &rest, *word);
	}
	return rest;
}
