/*
 * The journal: one JSON line for each verdict, chained to the one before by SHA-256. Linked worktrees
 * share it. Once a later rein has written a newer version, this one neither reads nor extends it.
 * docs/journal.md has the format.
 */
#ifndef REIN_CORE_JOURNAL_H
#define REIN_CORE_JOURNAL_H

#include <stdint.h>

#include "core/finding.h"
#include "core/repo.h"
#include "core/verdict.h"

#define JOURNAL_VERSION 1

enum actor {
	ACTOR_CODE,
	ACTOR_PERSON,
	ACTOR_MODEL,
};

/* What a call of a model cost. */
struct journal_call {
	const char *role, *model;
	bool counted; /* the agent reported the three counts of tokens */
	int64_t input, cached, output;
	int64_t ms;
	const char *answer; /* the hash that vouches for a kept answer, or NULL */
};

/* One run of one check. */
struct journal_check {
	const char *name;
	const char *component; /* NULL for a rule or a sensor */
	enum verdict verdict;
	int64_t ms;
	bool cached;
};

/* Only `event` is required. Secrets in `subject` and `message` are masked, and long texts are cut. */
struct journal_entry {
	const char *event;
	const char *agent, *session;
	enum actor actor;
	const char *subject;
	enum verdict verdict;
	const char *rule;
	const char *source; /* the rule's file:line */
	const char *message;
	const char *config_hash;
	const struct journal_call *call;
	struct strings also; /* the other rules that objected */
	VEC(struct journal_check) checks;
	int64_t checks_ms; /* from the start of the first to the end of the last */
};

/* Returns the record's id, or 0 if it could not be written. The time does not grow with the journal. */
long journal_append(struct arena *arena, const struct repo *repo, const struct journal_entry *entry,
		    struct error *err);

/*
 * Why a record was lost whose writer passed no `err`, or NULL. A state folder that is read-only, as in an
 * agent's sandbox, does not count.
 */
const char *journal_unreported_failure(void);

/* The journal as it was when opened; a missing one is empty. It lives in `arena`. */
bool journal_open(struct arena *arena, const struct repo *repo, struct str *journal, struct error *err);

struct journal_record {
	struct str line; /* without its newline */
	long id, version;
	struct str previous, hash;
};

/* Takes the last record off `*journal`, passing over lines that are not records. */
bool journal_pop(struct str *journal, struct journal_record *record);

struct journal_audit {
	long records;
	long torn; /* lines that a kill left unfinished; the chain goes round them */
	const char *head; /* the last record's hash; NULL if there is none */
	struct findings findings; /* edited, removed and reordered records; the first few only */
};

struct journal_audit journal_verify(struct arena *arena, const struct repo *repo, struct str journal);

#endif
