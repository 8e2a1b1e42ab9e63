/* git's pre-commit hook. It belongs to one clone, so it is known by its text and has no record. */
#ifndef REIN_SETUP_PRE_COMMIT_H
#define REIN_SETUP_PRE_COMMIT_H

#include "setup/plan.h"

/* Whether no hook and no hook manager is in the way. */
bool pre_commit_is_free(struct arena *arena, const struct repo *repo);

/* Where something is in the way and does not call rein yet, this notes the line to add to it instead. */
void pre_commit_add(struct plan *plan);

void pre_commit_remove(struct plan *plan);

#endif
