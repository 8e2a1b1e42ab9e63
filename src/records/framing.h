/* What a person approves: a change's proposal, design, specs and the text of its tasks or features. */
#ifndef REIN_RECORDS_FRAMING_H
#define REIN_RECORDS_FRAMING_H

#include "base/table.h"
#include "spec/spec.h"

#define FRAMING_FEATURES "features.json"

/* One unit of work: a checkbox of a task file, or a feature. */
struct work_item {
	const char *key; /* stays the same while its text does */
	const char *title;
	const char *details; /* the indented lines under it; "" if there are none */
	const char *script; /* its `run:` command, or NULL */
	const char *acceptance; /* a feature's command; NULL for a task */
	bool ticked; /* in the file, which proves nothing */
	const char *file; /* from the root */
	size_t mark_at, mark_len; /* where that file says so */
};

struct framing {
	const struct spec_project *project; /* NULL if the folder does not exist */
	struct spec_change change;
	const char *track; /* NULL if it names none */
	bool has_proposal, has_design, has_features;
	VEC(struct work_item) items;
	struct table last_keys; /* while they are read */
	struct findings flaws; /* that keep the list of tasks or features from being read */

	/* The same whichever boxes are ticked, and whatever the line ends or the folder's name. */
	const char *hash;
};

/* `folder` is from `root`. */
struct framing framing_read(struct arena *arena, const char *root, const char *folder);

/* The same from what spec_load gave, which may be NULL. */
struct framing framing_read_in(struct arena *arena, const struct spec_project *project, const char *folder);

/* Ticks exactly the items whose keys are in `done`. Every other byte of the files stays. */
bool framing_tick(struct arena *arena, const struct framing *framing, const struct strings *done,
		  struct error *err);

/* The first item that is not in `done`, or NULL. */
const struct work_item *framing_next(const struct framing *framing, const struct strings *done);
size_t framing_count_done(const struct framing *framing, const struct strings *done);

/* Sets a top-level key of a change's .openspec.yaml, as text, keeping all else. A NULL `value` removes it. */
bool framing_set_key(struct arena *arena, const char *root, const char *folder, const char *key,
		     const char *value, struct error *err);

#endif
