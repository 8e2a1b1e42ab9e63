/* A run's confidence, for people. */
#ifndef REIN_CLI_CONFIDENCE_VIEW_H
#define REIN_CLI_CONFIDENCE_VIEW_H

#include "records/confidence.h"

/* The score, then each exclusion and deduction with its way out. It ends in a newline. */
const char *confidence_text(struct arena *arena, const struct config *config,
			    const struct confidence *confidence);

#endif
