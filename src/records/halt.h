/* The switch behind `rein halt`. It holds for every worktree of the repository. */
#ifndef REIN_RECORDS_HALT_H
#define REIN_RECORDS_HALT_H

#include "core/repo.h"

bool halt_is_on(struct arena *arena, const struct repo *repo);
bool halt_set(struct arena *arena, const struct repo *repo, bool on, struct error *err);

#endif
