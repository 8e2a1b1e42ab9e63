/* The records of a JSON or JSON Lines file, one at a time, in bounded memory. */
#ifndef REIN_BASE_JSONL_H
#define REIN_BASE_JSONL_H

#include "base/file.h"

#define JSONL_LONG_LINE (8 * MB)
#define JSONL_MAX (128 * MB)

struct jsonl_window {
	char *ptr;
	size_t len, cap;
};

/* Start with `struct jsonl file = { fd, max_string }`. */
struct jsonl {
	int fd;
	size_t max_string; /* in a long line or a record of many lines, strings are cut to this */
	int error; /* errno, if a read failed */
	struct jsonl_window input, gathered;
	size_t at;
	bool ended;
};

struct jsonl_record {
	struct str text; /* valid until the next call; it stops at JSONL_MAX */
	bool has_long_line;
};

/* A record is a line that is not blank, or the lines from a lone opening bracket to its partner. */
bool jsonl_next(struct jsonl *file, struct jsonl_record *record);
void jsonl_free(struct jsonl *file);

#endif
