/* rein's marked block in a text file of the user's. block_put and block_remove undo each other. */
#ifndef REIN_SETUP_BLOCK_H
#define REIN_SETUP_BLOCK_H

#include "base/error.h"

enum block_syntax {
	BLOCK_MARKDOWN,
	BLOCK_PATH_LIST, /* an ignore file, or CODEOWNERS */
};

struct block {
	enum block_syntax syntax;
	bool found;
	size_t start, end; /* from the opening marker to the end of the closing one */
	struct str body; /* with LF line ends, and without blank lines around it */
};

/* Fails if the markers are damaged, or if a block added to `text` could not be found again. */
bool block_find(struct arena *arena, struct str text, enum block_syntax syntax, struct block *block,
		struct error *err);

/* Replaces the block, or adds one at the end. Line ends follow the file's. */
struct str block_put(struct arena *arena, struct str text, const struct block *block, struct str body);

struct str block_remove(struct arena *arena, struct str text, const struct block *block);

/* Whether Markdown `text` has `@NAME` where an agent would follow it. */
bool block_imports(struct arena *arena, struct str text, const char *name);

#endif
