/*
 * What earlier tasks have left: the edits that were kept, and an EXPERIENCE.md each. Only editors read the
 * latter. `home` is a folder of rein's state; what a person has adopted is in the project too.
 */
#ifndef REIN_IMPROVE_LIBRARY_H
#define REIN_IMPROVE_LIBRARY_H

#include "improve/edit.h"

#define LIBRARY_VERSION 1
#define LIBRARY_DIR ".harness/lessons"
#define LIBRARY_FILE "EXPERIENCE.md"

struct library {
	struct arena *arena;
	const char *home;
	const struct repo *repo; /* may be NULL */
};

struct library library_of_repo(struct arena *arena, const struct repo *repo);
struct library library_of_lab(const struct lab *lab);

/* What a reflector made of a task. */
struct lesson_learned {
	const char *cue, *text; /* NULL if there is none */
	const char *edit; /* the ID of the kept edit that it rests on */
};

/* The table of an EXPERIENCE.md. */
const char *library_table(struct arena *arena, const struct edits *edits);

/* Writes an EXPERIENCE.md under `key`, and retires entries beyond the cap. Returns its path, or NULL. */
const char *library_add(const struct library *library, const char *key, const struct task *task,
			const struct strings *defects, const struct edits *edits,
			const struct lesson_learned *lesson, struct error *err);

/* The few entries of other tasks that share the domain or a defect, as text for an editor; maybe empty. */
bool library_recall(const struct library *library, const char *key, const struct task *task,
		    const struct strings *defects, struct str *lessons, struct error *err);

const char *library_entry_path(const struct library *library, const char *key);

/* Adds what this run has shown to the edit's record, and returns the whole of that; NULL on an error. */
struct edit *library_keep_edit(const struct library *library, const struct edit *edit, struct error *err);

/* Whether `id`, as a person typed it, has the form of an edit's. */
bool library_is_edit_id(const char *id);

/* Fails with the code ENOENT if there is no such edit. */
bool library_find_edit(const struct library *library, const char *id, struct edit *edit, struct error *err);

#endif
