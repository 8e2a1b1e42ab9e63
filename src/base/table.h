/* A hash table from text to pointers. Zeroed, it is empty. It copies no key. */
#ifndef REIN_BASE_TABLE_H
#define REIN_BASE_TABLE_H

#include <stdint.h>

#include "base/str.h"

struct table {
	struct table_slot *slots;
	size_t len, cap;
};

void *table_get(const struct table *table, struct str key); /* NULL if it is not there */

/* Where the key's value is kept, NULL for a new key. Valid until the next call. */
void **table_put(struct arena *arena, struct table *table, struct str key);

/* Makes room for `count` keys in all, which saves growing step by step. */
void table_reserve(struct arena *arena, struct table *table, size_t count);

/* Fast, and good against accidents only. */
uint64_t table_hash(struct str key);

#endif
