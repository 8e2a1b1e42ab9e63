/* Before a tool call. A pass is silent, so that the agent's own permission rules still apply. */
#include "base/hash.h"
#include "base/path.h"
#include "gate/gate.h"
#include "hook/handlers.h"
#include "records/approval.h"
#include "records/undo.h"

static const char *describe(struct hook *hook)
{
	const struct tool_call *tool = &hook->event.tool;
	if (tool->kind == TOOL_SHELL)
		return tool->command.ptr;
	struct buf text = { .arena = hook->arena };
	buf_puts(&text, tool->name);
	vec_each(path, &tool->paths) {
		const char *inside = path_inside(hook->repo->root, *path);
		buf_putc(&text, ' ');
		buf_puts(&text, inside ? inside : *path);
	}
	return buf_cstr(&text);
}

/* The session is left out, so that an approval outlives a headless run that has to be started again. */
static const char *fingerprint(struct hook *hook)
{
	const struct event *event = &hook->event;
	return hash_words(hook->arena, WORDS(hook->repo->root, event->tool.dir, event->tool.name,
					     event_call_text(hook->arena, event)));
}

static void refuse(struct hook *hook, const struct decision *decision, struct journal_entry *entry)
{
	struct arena *arena = hook->arena;
	const struct objection *first = decision->objections.items;
	struct approval approval = {
		.fingerprint = fingerprint(hook),
		.session = session_key(arena, hook->repo, hook->event.agent->name, hook->event.session),
		.subject = entry->subject,
		.reason = first->why,
		.paths = decision->protected_paths,
	};
	bool approvable = !decision->final && approval_request(arena, hook->repo, &approval);
	hook->reply.refusal =
		gate_refusal(arena, decision, approvable ? approval_id(arena, approval.fingerprint) : NULL);
	*entry = (struct journal_entry){
		entry->event,	     .subject = entry->subject, .verdict = decision->verdict,
		.rule = first->rule, .source = first->source,	.message = hook->reply.refusal
	};
}

/* False after adding the objection that the copy cannot be made. */
static bool save_copies(struct hook *hook, struct decision *decision, struct journal_entry *entry)
{
	struct error err;
	const char *id = NULL;
	if (!decision->to_save.len ||
	    undo_save(hook->arena, hook->repo, &decision->to_save, entry->subject, &id, &err)) {
		entry->message =
			id ? str_format(hook->arena,
					"`rein undo %s` brings back what it replaces or deletes.", id)
			   : NULL;
		return true;
	}
	entry->message =
		str_format(hook->arena, "rein cannot keep a copy of what it would destroy: %s.", err.message);
	decision->verdict = BLOCKED;
	vec_push(hook->arena, &decision->objections,
		 { IRREVERSIBLE, "no-undo-copy", .why = entry->message,
		   .fix = "Set the files aside under another name with `mv`, or change them in place." });
	return false;
}

void hook_before_tool(struct hook *hook)
{
	const struct event *event = &hook->event;
	struct gate_request request = { hook->repo,	 &hook->config,	     &event->tool,
					event->tool.dir, event->agent->name, event->session };
	struct decision decision = gate_judge(hook->arena, &request);
	struct journal_entry entry = { "before-tool", .subject = describe(hook),
				       .verdict = decision.verdict };

	bool allowed = !decision.objections.len && save_copies(hook, &decision, &entry);
	if (!allowed && !decision.final && approval_use(hook->arena, hook->repo, fingerprint(hook))) {
		entry.rule = decision.objections.items[0].rule;
		entry.source = decision.objections.items[0].source;
		entry.actor = ACTOR_PERSON;
		entry.verdict = APPROVE;
		save_copies(hook, &decision, &entry);
	} else if (!allowed) {
		refuse(hook, &decision, &entry);
	}
	vec_each(objection, &decision.objections)
		if (!same(objection->rule, entry.rule))
			strings_add_new(hook->arena, &entry.also, objection->rule);
	hook_journal(hook, entry);
}
