/* Remembers passes, by the command, the config and the content of the inputs. Failures are never kept. */
#ifndef REIN_CHECK_CACHE_H
#define REIN_CHECK_CACHE_H

#include "check/plan.h"
#include "core/snapshot.h"

struct cache;

/* Whether this request may take or leave any result. */
bool cache_applies(const struct check_request *request);

/* Marks the checks that have passed on this tree before. NULL if the tree cannot be read. */
struct cache *cache_recall(struct arena *arena, const struct repo *repo, const struct config *config,
			   struct snapshot *snapshot, const struct builds *awaited,
			   struct check_report *report);

/* Keeps the new passes whose inputs nobody touched meanwhile. It gives up quietly on a read-only state. */
void cache_remember(struct cache *cache);

#endif
