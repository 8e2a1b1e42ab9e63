/* Copies of uncommitted files, which git does not hold, so that a turn can be compared with how it began. */
#ifndef REIN_RECORDS_KEPT_H
#define REIN_RECORDS_KEPT_H

#include "core/repo.h"
#include "core/snapshot.h"

/* Keeps the dirty files of an identified snapshot that `wanted` accepts: at most 500, and 16 MB. */
void kept_save(struct arena *arena, const struct repo *repo, const struct snapshot *snapshot,
	       bool (*wanted)(const char *path));

/* False if the file was not kept, or has been trimmed away. */
bool kept_read(struct arena *arena, const struct repo *repo, const struct snapshot_file *file,
	       struct str *content);

#endif
