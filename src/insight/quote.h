/* Showing what a transcript, the journal or a commit says. */
#ifndef REIN_INSIGHT_QUOTE_H
#define REIN_INSIGHT_QUOTE_H

#include "base/str.h"

/* One line of at most `max` bytes, plain and free of secrets. NULL gives "". */
const char *quote_line(struct arena *arena, const char *text, size_t max);

#endif
