/* What rein remembers of an agent's session in one work tree, from one hook to the next. */
#ifndef REIN_RECORDS_SESSION_H
#define REIN_RECORDS_SESSION_H

#include <stdint.h>

#include "core/repo.h"
#include "core/snapshot.h"

/* A file that the agent edited, or a command that keeps failing, in this turn. */
struct session_trail {
	const char *subject; /* the file's path, or a hash of the command */
	struct strings states; /* a hash of each content or failure in turn */
	const char *stamp; /* of a file, after its last edit */
	bool nudged;
};

struct session_trails {
	struct session_trail *items;
	size_t len, cap;
};

struct session {
	const struct repo *repo;
	const char *key;
	int lock;

	struct strings changed; /* by the turns so far */
	bool at_work; /* a tool has run, and no stop has come since */
	bool unchecked; /* an interrupted turn left changes that no stop has judged */
	int64_t last_tool_ms; /* when the last one ended; see clock_wall_ms */
	struct session_trails edits, failures;

	struct strings tampering; /* the findings of all turns, less those restored in their turn; sorted */
	struct strings tamper_told; /* those that this turn has had; sorted */
	long tamper_refusals; /* of this turn's stop, for tampering alone */

	long refusals; /* of this turn's stop */
	const char *refusal; /* the first line of the last one */
	const char *refused_tree; /* a digest of the tree that it judged; NULL once a command has run */
	const char *refused_summary;
	const char *handover; /* a call that a sandboxed `next` or `submit` left for the stop */
	const char *reported_config; /* the hash of a broken config that the person has been told about */
};

/* The moments at which the work tree is recorded. */
enum session_mark {
	MARK_START,
	MARK_TURN,
};

/*
 * Locks and reads the record; a missing or damaged one starts afresh. Hooks run in parallel, so close it
 * soon, and never hold it while checks run. session_close is false if nothing can be remembered.
 */
struct session *session_open(struct arena *arena, const struct repo *repo, const char *agent, const char *id);
bool session_close(struct arena *arena, struct session *session);

const char *session_key(struct arena *arena, const struct repo *repo, const char *agent, const char *id);

/* At the start or the end of a turn: its stop has not been refused yet. */
void session_forget_refusals(struct session *session);

/* NULL if the mark was never set, and false if it cannot be. These two need no lock. */
struct snapshot *session_mark(struct arena *arena, const struct session *session, enum session_mark mark);
bool session_set_mark(struct arena *arena, const struct session *session, enum session_mark mark,
		      const struct snapshot *snapshot);

/* Finds the subject's trail, or starts one. */
struct session_trail *session_trail(struct arena *arena, struct session_trails *trails, const char *subject);

/* The sorted files that another session edited after `since`, and nobody has touched again. */
struct strings session_edits_of_others(struct arena *arena, const struct session *session,
				       const struct snapshot *since);

/* Forgets the oldest sessions, past a few hundred. */
void session_trim(struct arena *arena, const struct repo *repo);

#endif
