/* The words of a text as a multiset of hashes: what stays the same when code is reformatted or moved. */
#ifndef REIN_SENSORS_BAG_H
#define REIN_SENSORS_BAG_H

#include <stdint.h>

#include "base/table.h"

/* Sorted, with repeats. */
struct bag {
	uint64_t *items;
	size_t len, cap;
};

/* Takes the next run of letters, digits and underscores off `*rest`. */
bool word_next(struct str *rest, struct str *word);
/* A hash of the words in order, whatever stands between them. */
uint64_t words_hash(struct str text);
uint64_t hash_pair(uint64_t a, uint64_t b);

struct bag bag_of(struct arena *arena, struct str text);

/* After either of these, or a plain push, call bag_sort before asking anything. */
void bag_add_words(struct arena *arena, struct bag *bag, struct str text);
void bag_add_all(struct arena *arena, struct bag *bag, const struct bag *more);
void bag_sort(struct bag *bag);

size_t bag_count(const struct bag *bag, uint64_t word);
struct bag bag_distinct(struct arena *arena, const struct bag *bag);

/* What `a` has more often than `b`. */
struct bag bag_minus(struct arena *arena, const struct bag *a, const struct bag *b);

#endif
