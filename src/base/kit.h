/* The files under kit/, which the build embeds. */
#ifndef REIN_BASE_KIT_H
#define REIN_BASE_KIT_H

#include "base/str.h"

struct kit_entry {
	const char *name; /* the path below kit/ */
	struct str content; /* followed by a NUL */
};

/* Sorted by name; ends with a NULL name. */
extern const struct kit_entry kit_entries[];

/* The file must exist. */
struct str kit_file(const char *name);

#endif
