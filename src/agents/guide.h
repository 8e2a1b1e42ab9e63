/* The Markdown files that agents read, and the front matter without which they ignore one. */
#ifndef REIN_AGENTS_GUIDE_H
#define REIN_AGENTS_GUIDE_H

#include "base/node.h"
#include "core/finding.h"

enum guide_role {
	GUIDE_INSTRUCTIONS,
	GUIDE_RULE,
	GUIDE_SKILL,
	GUIDE_AGENT,
};

struct guide_kind {
	const char *files; /* a glob, at any depth */
	const char *needs; /* the keys of its front matter, space-separated */
	enum guide_role role;
	bool forgiving; /* its reader takes a repeated key, and any one-line value that lacks quotes */
	const char *bom_stops; /* the agent that cannot read it after a byte order mark, or NULL */
};

/* NULL if no agent reads the file at this path from the root. */
const struct guide_kind *guide_kind_of(const char *path);

/* Whether the agent that loads rules reads the instructions of this file name. */
bool guide_goes_with_rules(const char *name);

struct guide_text {
	struct str body; /* what follows the front matter */
	int lines_before; /* the body */
	struct finding flaw; /* why an agent would drop the front matter; without a message if none would */
	const struct node *keys; /* of the front matter; may be NULL */
};

/* Accepts any bytes. The flaw's rule and file are left to the caller. */
struct guide_text guide_read(struct arena *arena, const struct guide_kind *kind, struct str bytes);

#endif
