/* A draft of the EU AI Act's Annex IV documentation, in Markdown. See docs/reference/measures.md. */
#ifndef REIN_INSIGHT_DOSSIER_H
#define REIN_INSIGHT_DOSSIER_H

#include "insight/stats.h"

struct dossier_request {
	const struct repo *repo;
	const struct config *config;
	struct strings agents; /* those that `init` wired */
	struct progress progress;
};

struct dossier {
	struct str text;
	struct journal_audit audit; /* with findings, the text says so, and has no figure from the journal */
};

/* Fails only if the journal cannot be read. */
bool dossier_draft(struct arena *arena, const struct dossier_request *request, struct dossier *dossier,
		   struct error *err);

/* Whether `text` is a draft to which nobody has done anything, so that replacing it loses nothing. */
bool dossier_is_unedited(struct str text);

#endif
