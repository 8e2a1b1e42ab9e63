/* Where a long job says how far it has come. */
#ifndef REIN_RECORDS_PROGRESS_H
#define REIN_RECORDS_PROGRESS_H

#include "base/str.h"

/* Zeroed, it reports nowhere. */
struct progress {
	/* A line that stays, or else one that the next replaces. */
	void (*show)(const char *text, bool stays, void *context);
	void *context;
};

void progress_say(const struct progress *progress, const char *format, ...) PRINTF(2, 3); /* it stays */
void progress_doing(const struct progress *progress, const char *format, ...) PRINTF(2, 3);

#endif
