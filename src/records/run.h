/*
 * How far a change has come. Only code writes this record, and each version of it is sealed in the journal.
 * Linked worktrees share it. docs/reference/runs.md has the format.
 */
#ifndef REIN_RECORDS_RUN_H
#define REIN_RECORDS_RUN_H

#include <stdint.h>

#include "base/list.h"
#include "core/config.h"
#include "core/journal.h"

#define RUN_VERSION 1
#define RUN_NOT_MEASURED (-1)
#define RUN_REPORT_FILE "run-report.md"

enum severity {
	SEVERITY_MINOR,
	SEVERITY_IMPORTANT,
	SEVERITY_BLOCKING,
};

enum remark_state {
	REMARK_OPEN,
	REMARK_FIXED, /* and a later review did not find it again */
	REMARK_UNREVIEWED, /* fixed after the last review */
	REMARK_DEFERRED, /* put off to another change */
	REMARK_DISCARDED, /* code could not find what it quotes */
};

/* Indexed by their enums; each ends with NULL. */
extern const char *const severity_names[], *const remark_state_names[];

/* A reviewer's finding. All of its text is a model's. */
struct remark {
	const char *reviewer; /* a role, or the id of a `review` rule */
	enum severity severity;
	enum remark_state state;
	const char *file;
	int64_t line;
	const char *quote, *message, *fix;
	const char *reason; /* why it was discarded or deferred; else NULL */
	int64_t round;
};

struct remarks {
	struct remark *items;
	size_t len, cap;
};

/* Each text is NULL until it is known. A commit is a full hash. */
struct run { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of the steps */
	const char *change;
	const char *id; /* tells this run from an earlier one of the same name */
	const char *folder; /* the change's, from the root; it moves when the change is archived */
	int64_t sequence; /* how many results have been judged */

	/* Framing. A hash is that of framing_hash. */
	const char *request;
	const char *home; /* the work tree in which it is framed */
	const char *challenged; /* the hash that the architect saw */
	const char *challenge; /* what the framing has yet to answer */
	const char *presented; /* the hash that last stood at the gate */
	const char *approved;
	int64_t gate_corrections, gate_removed; /* may be RUN_NOT_MEASURED */

	/* Its place. */
	const char *worktree; /* absolute; set before it is made */
	const char *branch, *base_branch;
	const char *base; /* the commit whose config judges the run, and with which its diff starts */
	bool moved; /* the framing is committed there, though `home` may still have its copy */
	const char *head; /* the last commit that code made or judged; NULL until the worktree is whole */
	bool set_up;

	/* The work. */
	const char *agent; /* that last did it */
	const char *proven; /* the hash at which every acceptance command was seen to fail */
	struct strings seen_failing; /* the keys of those features */
	const char *scripted; /* the key of the last task whose command has run */
	struct strings done; /* the keys of the tasks or features that code has judged */
	bool at_work; /* the step was handed out, so uncommitted changes are its own */
	int64_t failures; /* of this step */
	const char *failure; /* the last one, for the next attempt */
	struct strings warned; /* the tamper findings of which the agent has been told */
	const char *note; /* for the next session */
	struct strings assumptions;
	struct strings forgeries; /* what only code may write, and something else did */

	/* Measures. Each names the `head` for which it holds. */
	const char *verified, *verification; /* and the checks' summary */
	bool red; /* the verification failed, and `failure` says how */
	const char *reviewed;
	const char *unread_review; /* why the last review gave no verdict */
	int64_t rounds;
	struct remarks remarks; /* of all rounds */
	bool fixing_minors, minors_declined;
	const char *reported; /* the commit of the report */
	struct strings counters; /* as the report wrote them; see counters.h */
	const char *pending; /* while a commit is made: RUN_REPORT_FILE, or the folder in the archive */

	/* Shipping. */
	const char *merged; /* the commit with which git by itself last brought in the base branch */
	const char *archived; /* the commit that archives the change */
	const char *pushed, *commented; /* the commit for which each was done */
	int64_t pushed_rounds; /* `rounds` at that push; a later one is the pull request's fresh review */
	const char *pull_request; /* its URL */
	const char *shipped; /* how it ended, for the person */

	const char *stall; /* why a person must take over; NULL again once the run is resumed */
	int64_t tokens, model_calls;
	const char *started, *updated; /* see clock_timestamp */
};

/* A run that has not been saved yet. */
struct run run_new(struct arena *arena, const char *change);

/*
 * Fails with the code ENOENT if there is none. A record that the journal does not vouch for loses its
 * approval and its measures, and gains a forgery.
 */
bool run_load(struct arena *arena, const struct repo *repo, const char *change, struct run *run,
	      struct error *err);

/* Journals `entry`, whose subject is set to the change, and then replaces the record. */
bool run_save(struct arena *arena, const struct repo *repo, struct run *run, struct journal_entry entry,
	      struct error *err);

/* The config that judges a run with this base commit. It fails as config_parse does. */
bool run_load_config(struct arena *arena, const struct repo *repo, const char *base, struct config *config,
		     struct findings *errors);

/* The changes that have a record, sorted. */
struct strings run_names(struct arena *arena, const struct repo *repo);

/* The change whose worktree this is, or NULL. */
const char *run_of_worktree(struct arena *arena, const struct repo *repo);

/* Where `name` lies in the run's folder in rein's state. */
const char *run_path(struct arena *arena, const struct repo *repo, const char *change, const char *name);

/* Returns a descriptor that holds the run until it is closed, or -1: with EWOULDBLOCK if another has it. */
int run_lock(struct arena *arena, const struct repo *repo, const char *change, struct error *err);
bool run_is_live(struct arena *arena, const struct repo *repo, const char *change);

/* How many remarks are in `state` and at least as grave as `least`. */
size_t remarks_count(const struct remarks *remarks, enum remark_state state, enum severity least);

#endif
