/* Keeping credentials out of what rein stores. */
#ifndef REIN_CORE_SECRET_H
#define REIN_CORE_SECRET_H

#include "base/str.h"

/*
 * `text` with "***" in place of passwords in URLs, values of secret-sounding variables, flags and headers,
 * private keys, and tokens with a well-known prefix. A secret with no such mark is not found.
 */
struct str secret_mask(struct arena *arena, struct str text);

#endif
