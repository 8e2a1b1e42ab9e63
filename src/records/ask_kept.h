/* Answers that have been paid for. The journal vouches for each, so a file put there by hand is not one. */
#ifndef REIN_RECORDS_ASK_KEPT_H
#define REIN_RECORDS_ASK_KEPT_H

#include <stdint.h>

#include "core/repo.h"

struct kept_answer {
	const char *text, *agent;
	int64_t tokens, calls; /* that the question has cost, a first unreadable answer included */
};

/* Returns the hash that the journal must hold for it to count. */
const char *ask_keep(struct arena *arena, const struct repo *repo, const char *key,
		     const struct kept_answer *answer);
bool ask_recall(struct arena *arena, const struct repo *repo, const char *key, struct kept_answer *answer);
void ask_forget(struct arena *arena, const struct repo *repo, const char *key);

#endif
