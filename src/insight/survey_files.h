/* The files that a survey reads. */
#ifndef REIN_INSIGHT_SURVEY_FILES_H
#define REIN_INSIGHT_SURVEY_FILES_H

#include "insight/survey.h"

struct survey_file {
	const char *path;
	int64_t size, written;
	bool is_named; /* by the person, who will want to know if it is no transcript */
	bool is_shared; /* as for a transcript_place */
};

struct survey_files {
	struct survey_file *items;
	size_t len, cap;
};

/* The project's work trees, and those that its runs once had. */
struct strings survey_roots(struct arena *arena, const char *root);

/* The largest first. What cannot be looked at goes to `unread`. */
struct survey_files survey_find(struct arena *arena, const struct survey_request *request,
				const struct strings *roots, struct findings *unread);

void survey_note_unread(struct arena *arena, struct findings *unread, const char *path,
			const struct error *err);

#endif
