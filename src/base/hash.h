/* SHA-256, in hexadecimal. */
#ifndef REIN_BASE_HASH_H
#define REIN_BASE_HASH_H

#include <sodium/crypto_hash_sha256.h>

#include "base/str.h"

#define HASH_HEX_LEN 64

const char *hash_of(struct arena *arena, struct str bytes);

/* A hash of several parts. Each is framed, so ("ab", "c") and ("a", "bc") differ. */
struct hasher {
	crypto_hash_sha256_state state;
};

void hasher_start(struct hasher *hasher);
void hasher_add(struct hasher *hasher, struct str part);
const char *hasher_finish(struct arena *arena, struct hasher *hasher);

/* The same in one call, for a NULL-terminated array. */
const char *hash_words(struct arena *arena, const char *const *words);

#endif
