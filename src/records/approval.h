/* Refused calls that a person may let through, and those that one has. */
#ifndef REIN_RECORDS_APPROVAL_H
#define REIN_RECORDS_APPROVAL_H

#include "base/list.h"
#include "core/repo.h"

#define APPROVAL_MINUTES 15

struct approval {
	const char *id;
	const char *fingerprint; /* of the exact call and its folder */
	const char *session; /* the key of the session that made the call */
	const char *subject, *reason; /* for the person; secrets are masked */
	struct strings paths; /* the protected paths that it would change */
	bool is_later; /* a later rein refused it, and only that can grant it */
};

/* The ID under which a call with this fingerprint is approved. */
const char *approval_id(struct arena *arena, const char *fingerprint);

/* Records a refusal, so that it can be approved. */
bool approval_request(struct arena *arena, const struct repo *repo, const struct approval *approval);

/* `id` as a person typed it. False if no refusal has it. */
bool approval_find(struct arena *arena, const struct repo *repo, const char *id, struct approval *approval);

bool approval_grant(struct arena *arena, const struct repo *repo, const struct approval *approval,
		    struct error *err);

/* Uses up the approval of this call, if it has a fresh one. Of parallel hooks, only one gets it. */
bool approval_use(struct arena *arena, const struct repo *repo, const char *fingerprint);

/* The sorted paths, from the root, that a person has let this session change. `session` is its key. */
struct strings approval_paths(struct arena *arena, const struct repo *repo, const char *session);

/* The ID, if `prompt` is `rein approve ID` and nothing else; otherwise NULL. */
const char *approval_in_prompt(struct arena *arena, struct str prompt);

#endif
