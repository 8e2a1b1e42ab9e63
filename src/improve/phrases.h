/* Noticing that one text copies from another, whatever became of its case, spacing and punctuation. */
#ifndef REIN_IMPROVE_PHRASES_H
#define REIN_IMPROVE_PHRASES_H

#include "base/table.h"

#define PHRASE_MAX_WORDS 12

/* Runs of words. Start with `struct phrases set = { arena }`. */
struct phrases {
	struct arena *arena;
	struct table runs;
	unsigned lengths; /* a bit for each length of run that it holds */
};

/* Adds each run of `count` words, across lines. */
void phrases_add(struct phrases *set, struct str text, size_t count);

/* The same within each line. A shorter line is one run, if it has at least `fewest` words. */
void phrases_add_lines(struct phrases *set, struct str text, size_t fewest, size_t count);

/* Takes out the runs that `text` has. */
void phrases_drop(struct phrases *set, struct str text);

/* The first part of `text` that is a run of the set; empty if there is none. */
struct str phrases_find(const struct phrases *set, struct str text);

#endif
