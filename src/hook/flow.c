/* The workflow's part in a session: open changes, a framing's approval, and calls from inside a sandbox. */
#include "base/text.h"
#include "flow/approve.h"
#include "flow/handover.h"
#include "flow/status.h"
#include "hook/handlers.h"

#define MAX_CHANGES 3
#define MAX_CHANGE_LINE 120
#define MAX_NOTE 200

const char *hook_open_changes(struct hook *hook)
{
	struct arena *arena = hook->arena;
	const char *own = run_of_worktree(arena, hook->repo);
	struct strings changes = own ? strings_of(arena, WORDS(own)) : flow_open_changes(arena, hook->repo);
	struct buf text = { .arena = arena };
	size_t listed = 0;
	bool noted = false;
	vec_each(change, &changes) {
		if (++listed > MAX_CHANGES)
			continue;
		struct status status = status_of(arena, hook->repo, *change);
		const char *line = str_format(arena, "%s: %s", *change, status.state);
		buf_printf(&text, "- %s\n", text_line(arena, str_of(line), MAX_CHANGE_LINE));
		if (status.note && !noted)
			buf_printf(&text, "  Last note: %s\n",
				   text_line(arena, str_of(status.note), MAX_NOTE));
		noted |= status.note != NULL;
	}
	if (listed > MAX_CHANGES)
		buf_printf(&text, "- and %zu more in `rein status`\n", listed - MAX_CHANGES);
	return listed ? str_format(arena, "Open changes; `rein next CHANGE` goes on with one:\n%s",
				   buf_cstr(&text))
		      : "";
}

bool hook_approve_framing(struct hook *hook, const char *change)
{
	struct arena *arena = hook->arena;
	struct strings changes = flow_changes(arena, hook->repo);
	if (!strings_have(&changes, change))
		return false;
	struct flow flow;
	struct outcome outcome = flow_open(arena, hook->repo, change, FLOW_WRITE, &flow);
	if (outcome_ok(&outcome))
		outcome = approve_framing(&flow);
	flow_close(&flow);
	const char *text = str_format(arena, "rein%s: %s", outcome_ok(&outcome) ? "" : " approved nothing",
				      outcome.message);
	hook_tell_person(hook, text);
	hook_tell_model(
		hook, outcome_ok(&outcome)
			      ? str_format(arena,
					   "rein has recorded the user's approval; do not run `rein approve` "
					   "yourself. Go on with `rein next %s`.",
					   text_shell_quote(arena, change))
			      : str_format(arena, "%s\nDo not run `rein approve` yourself.", text));
	return true;
}

bool hook_take_handover(struct hook *hook)
{
	struct arena *arena = hook->arena;
	struct session *session = hook_open_session(hook);
	const char *line = session->handover;
	session->handover = NULL;
	/* One that cannot be forgotten would be made again at every stop. */
	if (!session_close(arena, session) || !line)
		return false;
	struct handover_reply reply = handover_run(arena, hook->repo, line, hook->event.agent->name,
						   hook->config.stop_budget * 1000);
	if (reply.for_agent)
		hook->reply.refusal = reply.text;
	else
		hook_tell_person(hook, reply.text);
	return true;
}
