/* Refused calls that a person may let through, and those that one has. */
#ifndef REIN_RECORDS_APPROVAL_H
#define REIN_RECORDS_APPROVAL_H

#include "base/list.h"
#include "core/repo.h"

/* The sorted paths, from the root, that a person has let this session change. `session` is its key. */
struct strings approval_paths(struct arena *arena, const struct repo *repo, const char *session);

#endif
