#include "core/tier.h"

#include <stddef.h>

const char *const tier_names[] = { "READ_ONLY", "WRITE_SAFE", "WRITE_DANGEROUS", "IRREVERSIBLE", NULL };
