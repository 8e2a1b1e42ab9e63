/* What the parts of gc share. */
#ifndef REIN_INSIGHT_GC_INSIDE_H
#define REIN_INSIGHT_GC_INSIDE_H

#include "agents/guide.h"
#include "insight/gc.h"

#define GC_REVIEWED "reviewed" /* the rule of the journal's record */

/* A guide of this project, once, under the name that holds its text. */
struct gc_guide {
	const char *path;
	const struct guide_kind *kind;
	struct guide_text text;
};

struct collector {
	struct arena *arena;
	struct sensor_input input;
	const struct survey *survey;
	VEC(struct gc_guide) guides;
	struct gc gc;
};

void gc_advise(struct collector *collector, struct finding finding);

/* Whether rein installed it. */
bool gc_is_of_kit(const char *path);

void gc_find_duplicates(struct collector *collector);

/* Exceptions, and rules for agents, whose patterns match no file. */
void gc_find_unmatched(struct collector *collector);

/* What the journal and the sessions show: what never fired, and a change of model. */
void gc_find_in_history(struct collector *collector);

void gc_find_worktrees(struct collector *collector);
void gc_find_old_state(struct collector *collector);

bool gc_remove_worktree(struct arena *arena, const struct repo *repo, const char *path, struct error *err);
bool gc_delete_state(struct arena *arena, const struct repo *repo, const struct strings *paths,
		     struct error *err);

#endif
