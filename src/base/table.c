#include "base/table.h"

struct table_slot {
	const char *key; /* NULL if the slot is free */
	uint32_t len, hash;
	void *value;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9E3779B97F4A7C15;
	return hash ^ hash >> 32;
}

uint64_t table_hash(struct str key)
{
	uint64_t hash = key.len, word;
	size_t at = 0;
	for (; at + sizeof word <= key.len; at += sizeof word) {
		memcpy(&word, key.ptr + at, sizeof word);
		hash = mix(hash, word);
	}
	for (word = 0; at < key.len; at++)
		word = word << 8 | (unsigned char)key.ptr[at];
	return mix(mix(hash, word), 0);
}

static struct table_slot *find(const struct table *table, struct str key, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct table_slot *slot = &table->slots[i & (table->cap - 1)];
		if (!slot->key ||
		    (slot->hash == hash && str_equal((struct str){ slot->key, slot->len }, key)))
			return slot;
	}
}

void table_reserve(struct arena *arena, struct table *table, size_t count)
{
	if (count * 5 < table->cap * 4)
		return;
	struct table old = *table;
	for (table->cap = 8; count * 5 >= table->cap * 4;)
		table->cap *= 2;
	table->slots = arena_alloc(arena, table->cap, sizeof *table->slots);
	for (size_t i = 0; i < old.cap; i++) {
		const struct table_slot *slot = &old.slots[i];
		if (slot->key)
			*find(table, (struct str){ slot->key, slot->len }, slot->hash) = *slot;
	}
}

void *table_get(const struct table *table, struct str key)
{
	return table->len ? find(table, key, (uint32_t)table_hash(key))->value : NULL;
}

void **table_put(struct arena *arena, struct table *table, struct str key)
{
	table_reserve(arena, table, table->len + 1);
	uint32_t hash = (uint32_t)table_hash(key);
	struct table_slot *slot = find(table, key, hash);
	if (!slot->key) {
		*slot = (struct table_slot){ key.ptr ? key.ptr : "", (uint32_t)key.len, hash };
		table->len++;
	}
	return &slot->value;
}
