/* Turning a mistake into a line in the map, a rule or a check. See docs/learning.md. */
#ifndef REIN_SETUP_LEARN_H
#define REIN_SETUP_LEARN_H

#include "core/journal.h"
#include "records/lesson.h"
#include "setup/plan.h"

#define LEARN_MAX_TEXT 400

/* What is to be learned. Only `origin` is never NULL. */
struct learn_proposal {
	enum lesson_kind kind;
	const char *id; /* made up if NULL */
	const char *origin, *why, *fix;
	const char *line; /* for the map */

	/* A rule: one of command, protect, unprotect, text and forbid. */
	enum rule_kind rule;
	struct strings patterns, targets, packages; /* as in `struct rule` */
	const char *never;
	enum tier tier;
	bool as_typed;

	/* A check, whose name is the `id`. */
	const char *run, *component;

	/* Cases, as the rule's kind has them: commands, paths, texts, or imports as "FROM -> TO". */
	struct strings
		catches; /* that it is made for; of a rule that relaxes, those that it must let through */
	struct strings passes; /* that it advises, so nothing may refuse them */
	struct strings worked; /* that this rule must leave alone */
};

struct learning {
	struct plan plan; /* one step, unless there is nothing to learn */
	struct target file; /* as it is now */
	struct lesson lesson;
	struct config config; /* as it would be; not for the map */
	const char *known; /* why there is nothing to learn; else NULL */
	const char *needs_person; /* why only a person may let it in; else NULL */
	const char *addition; /* what is added, without its date: what an approval holds for */
	struct strings proofs; /* what was shown to hold */
	struct findings flaws; /* why it cannot be learned */
};

/* Works the change out and proves it, without running or writing anything. `config` may be empty for the map.
 */
struct learning learn_plan(struct arena *arena, const struct repo *repo, const struct config *config,
			   const struct learn_proposal *proposal);

/* Runs a new check once, and adds a proof or a flaw. It does nothing for another kind of lesson. */
void learn_try(struct learning *learning, const struct learn_proposal *proposal);

/* Journals the lesson, then writes it. The plan's notes get what is wrong with the map afterwards. */
bool learn_apply(struct learning *learning, const struct config *config, enum actor actor, struct error *err);

bool learn_relaxes(const struct learn_proposal *proposal);

/* learn_proof.c */
void learn_prove(struct learning *learning, const struct config *before,
		 const struct learn_proposal *proposal);
void learn_flaw(struct learning *learning, const char *rule, const char *fix, const char *format, ...)
	PRINTF(4, 5);

/* learn_source.c */

/* A line for the map, unless `may_rule` and it plainly forbids one command or path: "Never run `make
 * deploy`." */
struct learn_proposal learn_from_sentence(struct arena *arena, const char *sentence, bool may_rule);

/*
 * A rule against a call that passed the gate, or a line about one that was refused or a check or attempt that
 * failed. Of any other record, it is a line whose text is NULL. False if there is no such record.
 */
bool learn_from_journal(struct arena *arena, const struct repo *repo, long id,
			struct learn_proposal *proposal);

/* A pattern that matches only `text`. */
const char *learn_literal(struct arena *arena, const char *text);

#endif
