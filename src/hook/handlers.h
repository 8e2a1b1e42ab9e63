/* One handler for each kind of event, and what they share. */
#ifndef REIN_HOOK_HANDLERS_H
#define REIN_HOOK_HANDLERS_H

#include "agents/event.h"
#include "core/config.h"
#include "core/journal.h"
#include "records/session.h"

struct hook {
	struct arena *arena;
	struct event event;
	const struct repo *repo;
	struct config config;
	const char *config_errors; /* as text; NULL if the config is sound */
	struct reply reply;
};

void hook_session_start(struct hook *hook);
void hook_prompt(struct hook *hook);
void hook_approve(struct hook *hook, const char *id);
void hook_before_tool(struct hook *hook);
void hook_after_tool(struct hook *hook);
void hook_stop(struct hook *hook);

/* Runs the hooks that `rein approve` has adopted. Returns why they refuse the call or the stop, or NULL. */
const char *hook_run_adopted(struct hook *hook);

/* A few lines for the start of a session; "" if no change is open. */
const char *hook_open_changes(struct hook *hook);

/* Each is false if it had nothing to do: there is no such change, or no call was handed over. */
bool hook_approve_framing(struct hook *hook, const char *change);
bool hook_take_handover(struct hook *hook);

struct session *hook_open_session(struct hook *hook);

/* Journals `entry` under this session and config. */
void hook_journal(struct hook *hook, struct journal_entry entry);

/* Each adds a paragraph to the reply. */
void hook_tell_model(struct hook *hook, const char *text);
void hook_tell_person(struct hook *hook, const char *text);

/* What this session changed since its turn began. With no record of that, all that is uncommitted. */
bool hook_turn_changes(struct hook *hook, const struct session *session, struct snapshot *now,
		       struct strings *paths, struct error *err);

/*
 * Starts a turn at the identified snapshot `now`, and keeps what is needed to tell later what it changed.
 * If that fails, the turn before goes on.
 */
bool hook_mark_turn(struct hook *hook, const struct session *session, const struct snapshot *now);

/* What the tamper sensor finds in the turn's changes to the sorted `paths`. It needs no lock. */
struct findings hook_find_tampering(struct hook *hook, const struct session *session,
				    const struct snapshot *now, const struct strings *paths);

/* Notes that these are the turn's findings now. Returns those that it has not had before. */
struct findings hook_record_tampering(struct hook *hook, struct session *session,
				      const struct findings *findings);

/* Adds the news to the reply's refusal, or refuses for them alone. False if it did neither. */
bool hook_refuse_tampering(struct hook *hook, struct session *session, const struct findings *news);

/* Tells the person, and journals news. */
void hook_report_tampering(struct hook *hook, const struct findings *findings, bool are_news);

/* All of that for a turn that had no stop, at the next prompt. */
void hook_tamper_interrupted(struct hook *hook, struct session *session, const struct snapshot *now,
			     const struct strings *paths);

#endif
