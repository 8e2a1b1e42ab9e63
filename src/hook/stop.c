/* The agent says that it is done. */
#include "agents/unattended.h"
#include "base/hash.h"
#include "check/report.h"
#include "hook/handlers.h"
#include "records/halt.h"

#define MAX_REFUSALS 3

/* What a stop found, from a run of the checks or from the last refusal. */
struct judgement {
	struct journal_entry entry;
	const char *details; /* for the agent */
	const char *summary; /* for the person, and for an agent that stops again with nothing changed */
	const char *tree;
	bool worth_telling; /* even if it passed */
};

static const char *tree_digest(struct arena *arena, const struct snapshot *snapshot)
{
	struct hasher hasher;
	hasher_start(&hasher);
	hasher_add(&hasher, str_of(snapshot->head));
	vec_each(file, &snapshot->dirty) {
		hasher_add(&hasher, str_of(file->path));
		hasher_add(&hasher, str_of(file->content));
	}
	return hasher_finish(arena, &hasher);
}

static struct judgement unjudged(const char *rule, const char *why)
{
	return (struct judgement){ .entry = { "stop", .verdict = ABSTAIN, .rule = rule, .message = why },
				   .summary = why };
}

static struct judgement judge(struct hook *hook, const struct session *session, struct snapshot *now,
			      struct strings changed)
{
	struct arena *arena = hook->arena;
	if (hook->config_errors)
		return unjudged("config", hook->config_errors);
	const char *tree = tree_digest(arena, now);
	if (same(tree, session->refused_tree) && session->refused_summary)
		return (struct judgement){
			.entry = { "stop", .subject = "unchanged since the last refusal", .verdict = REVISE,
				   .rule = "stop", .message = session->refused_summary },
			.details = str_format(arena, "Nothing has changed since the last attempt.\n%s",
					      session->refused_summary),
			.summary = session->refused_summary,
			.tree = tree,
		};

	struct check_request request = {
		.stage = STAGE_STOP,
		.files = changed,
		.stand_ins = true,
		.budget_ms = hook->config.stop_budget * 1000,
		.snapshot = now,
	};
	struct check_report *report = check_run(arena, hook->repo, &hook->config, &request);
	if (report->untouched)
		return (struct judgement){ .entry = { "stop", .subject = "no component was changed" } };
	struct judgement judgement = {
		.entry = report_journal_entry(arena, &hook->config, report, "stop"),
		.details = report_text(arena, report, REPORT_BOUNDED),
		.summary = report_text(arena, report, REPORT_BRIEF),
		.tree = tree,
	};
	vec_each(check, &report->checks)
		judgement.worth_telling |= check->verdict != APPROVE || check->flaky;
	return judgement;
}

/* An adopted hook is one more check, so its refusals are counted with the others. */
static struct judgement heed_adopted(struct hook *hook, struct judgement judgement)
{
	const char *refusal = judgement.entry.verdict == REVISE ? NULL : hook_run_adopted(hook);
	if (!refusal)
		return judgement;
	return (struct judgement){
		.entry = { "stop", .verdict = REVISE, .rule = "adopted-hook", .message = refusal },
		.details = refusal,
		.summary = refusal,
	};
}

static void end_turn(struct hook *hook, struct session *session, struct snapshot *now)
{
	session->at_work = session->unchecked = false;
	session_forget_refusals(session);
	if (now)
		hook_mark_turn(hook, session, now);
}

static void refuse(struct hook *hook, struct session *session, const struct judgement *judgement)
{
	session->at_work = session->unchecked = false;
	session->refusals++;
	session->refused_tree = judgement->tree;
	session->refused_summary = judgement->summary;
	session->refusal =
		str_format(hook->arena, "rein refused this stop, attempt %ld of %d: the checks are red.",
			   session->refusals, MAX_REFUSALS);
	hook->reply.refusal =
		str_format(hook->arena,
			   "%s\n%sMend the cause without weakening a test or a check, then stop again. "
			   "If you cannot, tell the user what blocks you.",
			   session->refusal, judgement->details);
}

/* What the person reads above the summary; NULL if they need not hear of this stop. */
static const char *heading_of(struct arena *arena, const struct judgement *judgement)
{
	switch (judgement->entry.verdict) {
	case STALL:
		return str_format(arena, "STALL. The agent stopped with red checks after %d refusals.",
				  MAX_REFUSALS);
	case ABSTAIN:
		return "the agent's work was not fully checked.";
	case APPROVE:
		return judgement->worth_telling ? "the checks passed, with reservations." : NULL;
	default:
		return NULL;
	}
}

static void conclude(struct hook *hook, struct snapshot *now, const struct strings *changed,
		     const struct findings *tampering, struct judgement judgement)
{
	struct arena *arena = hook->arena;
	enum verdict *verdict = &judgement.entry.verdict;
	struct session *session = hook_open_session(hook);
	strings_add_all(arena, &session->changed, changed);
	strings_sort(&session->changed);
	if (*verdict == REVISE && session->refusals >= MAX_REFUSALS)
		*verdict = STALL;
	if (*verdict == REVISE)
		refuse(hook, session, &judgement);
	struct findings news = now ? hook_record_tampering(hook, session, tampering) : (struct findings){ 0 };
	/* A STALL lets the agent go, whatever else there is to say. */
	bool goes_on =
		(*verdict != STALL && hook_refuse_tampering(hook, session, &news)) || *verdict == REVISE;
	if (!goes_on)
		end_turn(hook, session, now);

	const char *heading = heading_of(arena, &judgement);
	/* Refusals that cannot be counted would never end. */
	if (!session_close(arena, session))
		hook->reply.refusal = NULL;
	if (*verdict == REVISE && !hook->reply.refusal) {
		*verdict = STALL;
		heading =
			"STALL. The checks are red, but the agent is not held: rein cannot write its state.";
	}
	if (heading)
		hook_tell_person(hook, str_format(arena, "rein: %s\n%s", heading, judgement.summary));
	if (news.len || !hook->reply.refusal)
		hook_report_tampering(hook, tampering, news.len > 0);
	hook_journal(hook, judgement.entry);
}

void hook_stop(struct hook *hook)
{
	/* A halted agent may write nothing, so it could mend nothing. */
	if (hook->event.from_subagent || halt_is_on(hook->arena, hook->repo))
		return;
	/* The command that started this run judges its result. */
	if (unattended_is_on() || hook_take_handover(hook))
		return;
	struct arena *arena = hook->arena;
	struct error err;
	struct strings changed = { 0 };
	struct snapshot *now = snapshot_take(arena, hook->repo->root, &err);
	struct session *session = hook_open_session(hook);
	bool seen = now && hook_turn_changes(hook, session, now, &changed, &err);
	bool idle = seen && !changed.len && !session->unchecked;
	bool was_refused = session->refusal != NULL;
	struct findings tampering = { 0 };
	if (idle) {
		hook_record_tampering(hook, session, &tampering);
		end_turn(hook, session, NULL);
	}
	session_close(arena, session);
	if (idle && was_refused)
		hook_journal(hook, (struct journal_entry){ "stop",
							   .subject = "the turn's changes were taken back" });
	if (idle)
		return;

	if (!seen) {
		conclude(hook, NULL, &changed, &tampering, unjudged("git", err.message));
		return;
	}
	snapshot_identify(arena, now, NULL);
	tampering = hook_find_tampering(hook, session, now, &changed);
	strings_add_all(arena, &changed, &session->changed);
	strings_sort(&changed);
	conclude(hook, now, &changed, &tampering, heed_adopted(hook, judge(hook, session, now, changed)));
}
