/* The commits of the main branch and of the tags, read from git in one go. */
#ifndef REIN_INSIGHT_HISTORY_H
#define REIN_INSIGHT_HISTORY_H

#include <stdint.h>

#include "base/table.h"
#include "core/repo.h"

/* Times are in milliseconds since 1970. */
struct commit {
	size_t number; /* its index, for those who keep something about each */
	int64_t authored, committed;
	struct str author; /* "Name <address>" */
	struct str subject, body;
	struct commit **parents;
	size_t parent_count;
};

struct tag {
	const char *name;
	const struct commit *commit;
	int64_t time; /* of a lightweight tag, that of its commit */
};

struct history {
	const char *gap; /* if set, why there is nothing to measure */
	const char *branch;
	const struct commit *tip;
	VEC(struct tag) tags;
	size_t commits;
	struct table by_hash;
};

struct history history_load(struct arena *arena, const struct repo *repo);

/* Whether `text` holds `word` in any letter case. */
bool history_mentions(struct str text, const char *word);

#endif
