#include "base/hash.h"

#include <sodium/utils.h>

static void update(struct hasher *hasher, const void *bytes, size_t len)
{
	crypto_hash_sha256_update(&hasher->state, bytes, len);
}

void hasher_start(struct hasher *hasher)
{
	crypto_hash_sha256_init(&hasher->state);
}

void hasher_add(struct hasher *hasher, struct str part)
{
	/* Some of these hashes get committed, so they must not depend on the machine's byte order. */
	uint8_t len[4];
	for (size_t i = 0; i < sizeof len; i++)
		len[i] = (uint8_t)(part.len >> 8 * i);
	update(hasher, len, sizeof len);
	update(hasher, part.ptr, part.len);
}

const char *hasher_finish(struct arena *arena, struct hasher *hasher)
{
	unsigned char digest[crypto_hash_sha256_BYTES];
	crypto_hash_sha256_final(&hasher->state, digest);
	return sodium_bin2hex(arena_alloc(arena, HASH_HEX_LEN + 1, 1), HASH_HEX_LEN + 1, digest,
			      sizeof digest);
}

const char *hash_of(struct arena *arena, struct str bytes)
{
	struct hasher hasher;
	hasher_start(&hasher);
	update(&hasher, bytes.ptr, bytes.len);
	return hasher_finish(arena, &hasher);
}

const char *hash_words(struct arena *arena, const char *const *words)
{
	struct hasher hasher;
	hasher_start(&hasher);
	for (; *words; words++)
		hasher_add(&hasher, str_of(*words));
	return hasher_finish(arena, &hasher);
}
