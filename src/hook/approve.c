/* A prompt that is exactly `rein approve ID`. */
#include "agents/unattended.h"
#include "base/text.h"
#include "hook/handlers.h"
#include "improve/library.h"
#include "records/approval.h"

void hook_approve(struct hook *hook, const char *id)
{
	/* In an unattended run, no person wrote this prompt. */
	if (unattended_is_on() || hook_approve_framing(hook, id))
		return;
	struct arena *arena = hook->arena;
	struct approval approval = { 0 };
	struct error err;
	const char *problem =
		approval_find(arena, hook->repo, id, &approval)
			? NULL
			: "no refused call is waiting under that ID, and no change has that name";
	if (library_is_edit_id(id))
		problem = "an edit is approved in a terminal, where rein shows it with its evidence";
	approval.session = session_key(arena, hook->repo, hook->event.agent->name, hook->event.session);
	if (!problem && !approval_grant(arena, hook->repo, &approval, &err))
		problem = err.message;
	if (problem) {
		const char *text = str_format(arena, "rein approved nothing: %s.", problem);
		hook_tell_person(hook, text);
		hook_tell_model(hook, str_format(arena, "%s Do not run `rein approve` yourself.", text));
		return;
	}
	const char *subject = text_line(arena, str_of(approval.subject), 300);
	hook_tell_person(hook, str_format(arena, "rein: approved once, for %d minutes: %s", APPROVAL_MINUTES,
					  subject));
	hook_tell_model(
		hook, str_format(arena,
				 "rein has recorded the user's approval; do not run `rein approve` yourself. "
				 "Make exactly the same call again: %s",
				 subject));
	hook_journal(hook, (struct journal_entry){ "approve", .actor = ACTOR_PERSON,
						   .subject = approval.subject, .message = approval.reason });
}
