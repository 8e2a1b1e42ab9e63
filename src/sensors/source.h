/* One version of a file, with its code told from its comments and strings. */
#ifndef REIN_SENSORS_SOURCE_H
#define REIN_SENSORS_SOURCE_H

#include "sensors/dialect.h"
#include "sensors/patterns.h"

/* The three views have the same length, so a place in one is the same place in the others. */
struct source {
	const char *path;
	const struct dialect *dialect; /* may be NULL */
	struct str text; /* without a BOM or carriage returns */
	struct str bare; /* comments are blank */
	struct str code; /* and strings are masked, as dialect.h says */
	VEC(struct str) comments; /* slices of `text` */
	VEC(size_t) line_ends;
};

struct source source_read(struct patterns *patterns, const char *path, struct str bytes);

/* Both take a slice of any view. */
struct str source_view(const struct source *source, struct str view, struct str slice);
int source_line(const struct source *source, struct str slice);

size_t source_offset(const struct source *source, struct str slice);

/* The offsets at which the line around `offset` starts and ends. */
size_t line_start(struct str text, size_t offset);
size_t line_end(struct str text, size_t offset);

static inline struct str str_between(struct str text, size_t start, size_t end)
{
	return str_drop(str_take(text, end), start);
}

#endif
