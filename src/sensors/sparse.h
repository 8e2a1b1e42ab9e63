/* A sparse checkout keeps tracked files off the disk. Nobody deleted them, and nothing here can judge them.
 */
#ifndef REIN_SENSORS_SPARSE_H
#define REIN_SENSORS_SPARSE_H

#include "base/list.h"
#include "core/repo.h"

/* Those paths, sorted. In a full checkout there are none, and git is not asked. */
struct strings sparse_absent(struct arena *arena, const struct repo *repo);

#endif
