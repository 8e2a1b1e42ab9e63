/* Telling the archiving of a change from an edit of the protected main specs. */
#ifndef REIN_SENSORS_TAMPER_SPECS_H
#define REIN_SENSORS_TAMPER_SPECS_H

#include "sensors/diff.h"

bool tamper_is_main_spec(const char *path);

/* Whether `file` is a main spec, and now just what the changes that `diff` archives make of it. */
bool tamper_is_merge(struct arena *arena, const struct repo *repo, const struct diff *diff,
		     const struct diff_file *file);

#endif
