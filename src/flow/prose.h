/* What a framing or a request says in words. */
#ifndef REIN_FLOW_PROSE_H
#define REIN_FLOW_PROSE_H

#include "records/framing.h"

struct document {
	const char *path; /* from the root */
	struct str text;
};

struct documents {
	struct document *items;
	size_t len, cap;
};

/* The files of a change's folder that a person approves, then the decision records that they cite. */
struct documents prose_of_change(struct arena *arena, const struct spec_project *project, const char *folder);

/* The words of `text` that may be paths or patterns, since they have a slash or an inner dot. A folder loses
 * its last slash. */
struct strings prose_paths(struct arena *arena, struct str text);

#endif
