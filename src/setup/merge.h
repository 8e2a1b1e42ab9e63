/* Bringing what rein has changed in a text into the copy that a person has edited. */
#ifndef REIN_SETUP_MERGE_H
#define REIN_SETUP_MERGE_H

#include "base/error.h"

/* Of the file that holds a merge with conflicts, beside one that a program must still be able to read. */
#define MERGE_ASIDE ".conflict"

/* Where the two disagree, `*merged` holds both between git's markers. Its line ends are those of `yours`. */
bool merge_texts(struct arena *arena, struct str yours, struct str original, struct str reins,
		 struct str *merged, struct error *err);

/* The line of the first conflict marker, or 0. */
int merge_marker_line(struct str text);

#endif
