/* A turn runs from a person's prompt to the stop that is let through. */
#include "core/changes.h"
#include "hook/handlers.h"
#include "records/approval.h"

bool hook_turn_changes(struct hook *hook, const struct session *session, struct snapshot *now,
		       struct strings *paths, struct error *err)
{
	struct arena *arena = hook->arena;
	struct snapshot *before = session_mark(arena, session, MARK_TURN);
	struct snapshot clean = { .root = now->root, .head = now->head };
	struct strings all = { 0 };
	if (!before)
		before = &clean;
	if (!changes_between(arena, before, now, &all, err))
		return false;

	/* Edits that settled a conflict end up in a commit that a rebase or merge seems to have brought. */
	if (!same(before->head, now->head))
		vec_each(edit, &session->edits)
			strings_add(arena, &all, edit->subject);
	struct strings theirs = all.len ? session_edits_of_others(arena, session, before) : all;
	*paths = (struct strings){ 0 };
	vec_each(path, &all)
		if (!strings_have_sorted(&theirs, *path))
			strings_add(arena, paths, *path);
	strings_sort(paths);
	return true;
}

void hook_prompt(struct hook *hook)
{
	if (hook->event.from_subagent)
		return;
	struct arena *arena = hook->arena;
	struct snapshot *now = snapshot_take(arena, hook->repo->root, NULL);
	struct session *session = hook_open_session(hook);

	/* Some agents hand a refused stop back to the model as a prompt. That is no person's. */
	if (session->refusal && str_contains(hook->event.prompt, session->refusal)) {
		session_close(arena, session);
		return;
	}

	/* An interrupted turn has no stop, so the next stop answers for it. */
	struct strings left = { 0 };
	if (now && session->at_work && hook_turn_changes(hook, session, now, &left, NULL) && left.len) {
		strings_add_all(arena, &session->changed, &left);
		strings_sort(&session->changed);
		session->unchecked = true;
		hook_tamper_interrupted(hook, session, now, &left);
	}
	if (now) {
		snapshot_identify(arena, now, session_mark(arena, session, MARK_TURN));
		if (!hook_mark_turn(hook, session, now))
			hook_tell_person(hook, "rein cannot write its record of this turn, so the next stop "
					       "may answer for earlier changes too.");
	}
	session->at_work = false;
	session->handover = NULL;
	session->edits.len = session->failures.len = 0;
	session_forget_refusals(session);
	session_close(arena, session);

	const char *id = approval_in_prompt(arena, hook->event.prompt);
	if (id)
		hook_approve(hook, id);
}
