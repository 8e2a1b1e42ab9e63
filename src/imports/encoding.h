/* Source files and manifests, as Windows tools save them. */
#ifndef REIN_IMPORTS_ENCODING_H
#define REIN_IMPORTS_ENCODING_H

#include "base/str.h"

/* Without a BOM, and as UTF-8 if that was one of UTF-16. If a NUL follows `bytes`, one follows the result. */
struct str encoding_decode(struct arena *arena, struct str bytes);

#endif
