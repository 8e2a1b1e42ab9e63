/* The mark that a work tree has had a harness, so that deleting all of `.harness/` does not silence the
 * hooks. */
#ifndef REIN_RECORDS_HARNESSED_H
#define REIN_RECORDS_HARNESSED_H

#include "core/repo.h"

void harnessed_mark(struct arena *arena, const struct repo *repo);

/* For a person who takes the harness off on purpose. */
void harnessed_unmark(struct arena *arena, const struct repo *repo);

/* As repo_find_installed, but a marked work tree counts too, with the name that its config should have. */
const struct repo *harnessed_find(struct arena *arena, const char *dir);

#endif
