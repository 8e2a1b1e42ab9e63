/* The hooks that a person has adopted from `rein improve`. */
#include "hook/handlers.h"
#include "improve/harness.h"
#include "improve/harness_hook.h"

const char *hook_run_adopted(struct hook *hook)
{
	struct arena *arena = hook->arena;
	struct hooks_run run = harness_hooks_run(arena, repo_path(arena, hook->repo, HARNESS_ADOPTED_DIR),
						 hook->repo->root, &hook->event);
	if (run.reply.context)
		hook_tell_model(hook, run.reply.context);
	if (run.reply.refusal && hook->event.kind == EVENT_BEFORE_TOOL)
		hook_journal(hook, (struct journal_entry){ "before-tool",
							   .subject = event_call_text(arena, &hook->event),
							   .verdict = REVISE, .rule = "adopted-hook",
							   .message = run.reply.refusal });
	return run.reply.refusal;
}
