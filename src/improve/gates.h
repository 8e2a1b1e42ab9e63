/* The seven gates of an edit. Each is a pure function; G1 to G3 cost no run. See docs/reference/edits.md. */
#ifndef REIN_IMPROVE_GATES_H
#define REIN_IMPROVE_GATES_H

#include "improve/edit.h"
#include "improve/phrases.h"

#define GATES_BEFORE 3 /* those that cost no run */
#define GATES_MAX_EDITS 3 /* of one editor */
#define GATES_MAX_ALWAYS_ON 30000 /* bytes of a harness's prose; Codex cuts its map off at 32,768 */

size_t gates_prose_size(const struct harness *harness);

/* `earlier` are the edits of the same editor that have got through. */
struct ruling gate_form(struct arena *arena, const struct edit *edit, const struct harness *parent,
			const struct task *task, const struct edits *earlier);

/* `answers` holds the phrases of the task's solution, its hidden tests, and what runs have written. */
struct ruling gate_bounds(struct arena *arena, const struct edit *edit, const struct config *config,
			  const struct task *task, const struct phrases *answers);

/* What the motive points to. */
struct cited {
	const struct pass *run; /* NULL if no base run has that name */
	struct str text; /* of the step or the file; empty if there is none */
	struct reading claim; /* in that run */
};

struct ruling gate_motive(struct arena *arena, const struct edit *edit, const struct cited *cited);

struct ruling gate_probe(struct arena *arena, const struct passes *probes);

/* The next three read the edit's sightings. */
struct ruling gate_use(const struct edit *edit);

/* `unneeded` names a run that had only edits that shared its probe, and met its claim; or it is NULL. */
struct ruling gate_contrast(struct arena *arena, const struct edit *edit, const char *unneeded);

/* Only harm in a probe is laid at an edit's door, or in a run whose one new edit it was: `liable`. */
struct ruling gate_harm(const struct edit *edit, const struct passes *liable);

/* What a valid pass shows about an edit; `bases` are the runs that harm is measured from. */
struct sighting gates_sight(struct arena *arena, const struct edit *edit, const struct pass *pass,
			    const struct passes *bases);

#endif
