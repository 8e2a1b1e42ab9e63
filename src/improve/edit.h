/* One proposed addition to a harness, with its claim and what runs have shown of it. */
#ifndef REIN_IMPROVE_EDIT_H
#define REIN_IMPROVE_EDIT_H

#include "improve/claim.h"

#define EDIT_VERSION 1
#define EDIT_ID_PREFIX "edit-"

enum level {
	LEVEL_NONE,
	LEVEL_OBSERVED,
	LEVEL_REPLICATED,
	LEVEL_CONFIRMED,
};

/* Indexed by level; the first is NULL. */
extern const char *const level_names[];

/* Where the need for an edit shows: at a step of a run, or in a file of the workspace or the "task". */
struct motive {
	const char *run, *file, *quote;
	int64_t step; /* 0 for none */
};

/* What one valid run showed about an edit. A member's name is its key in the stored form. */
struct sighting {
	const char *key, *run; /* of the trial, and of the pass */
	const char *task, *task_hash;
	bool with; /* its harness had the edit; if not, it is a run to compare with */
	bool known, holds; /* the claim */
	const char *reading;
	bool used;
	const char *use; /* as a clause; NULL unless `with` */
	const char *harm; /* NULL if there was none */
};

struct sightings {
	struct sighting *items;
	size_t len, cap;
};

struct ruling {
	const char *gate; /* "G1" to "G7" */
	enum verdict verdict;
	const char *detail;
};

struct edit {
	const char *id, *hash; /* of its files alone, so evidence from several tasks adds up */
	const char *name; /* the editor's */
	const char *scope; /* "invariant" or "domain" */
	const char *why;
	struct harness files; /* prose is appended to the harness's; any other file is new */
	struct motive motive;
	struct claim claim;
	const char *unreadable; /* why its folder could not be read as an edit, or NULL */
	struct strings strays; /* what its editor changed outside the folder for edits */

	VEC(struct ruling) rulings;
	struct sightings sightings;
	bool task_only; /* it repeats its task, or a run copied its result from it; never promoted */
	struct strings origins; /* the hashes of the tasks that it was proposed for */
	const char *experience; /* the library's key for the first of them */
	const char *test; /* KEEP, REMOVE or INCONCLUSIVE, from paired trials on other tasks; or NULL */
	const char *test_summary;
};

struct edits {
	struct edit **items;
	size_t len, cap;
};

/* Sets the ID and the hash. */
void edit_identify(struct arena *arena, struct edit *edit);

bool edit_is_prose(const char *path);

/* The name of the skill, subagent, script or hook that a path belongs to. */
const char *edit_part_name(struct arena *arena, const char *path);

/* Whether both make the same claim, or add a part of the same name. */
bool edit_conflicts(struct arena *arena, const struct edit *a, const struct edit *b);

size_t edit_size(const struct edit *edit);

/* The text of all its files. */
struct str edit_text(struct arena *arena, const struct edit *edit);

/* Its paths; and the kind of the one that matters most, such as "script". */
struct strings edit_paths(struct arena *arena, const struct edit *edit);
const char *edit_component(const struct edit *edit);

/* Each file under a heading, with a "+" before each line, and no control characters. */
void edit_add_listing(struct buf *out, const struct edit *edit);

struct harness edit_apply(struct arena *arena, const struct harness *harness, const struct edit *edit);

/* Whether the harness has one of its parts, or its prose in any file, as after an adoption. */
bool edit_is_in(struct arena *arena, const struct harness *harness, const struct edit *edit);

/* The first of its strictest rulings; if all approve, the last. It must have one. */
const struct ruling *edit_ruling(const struct edit *edit);

/* Whether it has passed all seven gates. */
bool edit_is_kept(const struct edit *edit);

/* Adds the sighting, unless that trial is among them. */
void edit_add_sighting(struct arena *arena, struct edit *edit, const struct sighting *sighting);

/* Of the runs with it. It `held` where it was used, and a run without it on that task broke the claim. */
struct edit_counts {
	size_t tried, used, held, harmed;
};

struct edit_counts edit_counts(const struct edit *edit);

/* By its evidence alone; the gates say whether it is kept. */
enum level edit_level(const struct edit *edit);

const char *edit_motive_text(struct arena *arena, const struct edit *edit);

/* One line for each sighting. */
struct strings edit_evidence(struct arena *arena, const struct edit *edit);

/* What the editor writes: the reason, the motive and the claim. */
void edit_read_statement(struct arena *arena, json_object *object, struct edit *edit);

/* The stored form has no rulings. Reading fails on a later version, or if the files were changed. */
json_object *edit_to_json(struct arena *arena, const struct edit *edit);
bool edit_from_json(struct arena *arena, json_object *object, struct edit *edit, struct error *err);

#endif
