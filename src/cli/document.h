/* Where `report` and `dossier` put what they make. */
#ifndef REIN_CLI_DOCUMENT_H
#define REIN_CLI_DOCUMENT_H

#include "cli/cli.h"

struct document {
	const char *path; /* absolute; NULL for standard output */
	const char *kind; /* of the files that it may replace, such as "an earlier report" */
	bool (*may_replace)(struct str content);
};

/* Takes the path from --output, if given; "-" is standard output. False after printing why not. */
bool document_choose(const struct call *call, struct document *document);

/* False after printing why it could not. */
bool document_write(struct arena *arena, const struct document *document, struct str content);

#endif
