/* Why a call failed. Functions that take a `struct error *` accept NULL from a caller that does not care. */
#ifndef REIN_BASE_ERROR_H
#define REIN_BASE_ERROR_H

#include <errno.h>

#include "base/str.h"

struct error {
	int code; /* errno if the system refused, else 0 */
	char message[1024];
};

void error_set(struct error *err, int code, const char *format, ...) PRINTF(3, 4);

/* The disk, or the user's share of it, is full. */
bool error_is_no_room(const struct error *err);

/* Both are false, so that a failure is one statement: `return error_fail(err, "...")`. */
#define error_fail(err, ...) (error_set(err, 0, __VA_ARGS__), false)
#define error_errno(err, ...) (error_set(err, errno, __VA_ARGS__), false) /* appends errno's text */

#endif
