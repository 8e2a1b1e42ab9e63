/* Before a tool call. A pass is silent, so that the agent's own permission rules still apply. */
#include "base/path.h"
#include "gate/gate.h"
#include "hook/handlers.h"

static const char *describe(struct hook *hook)
{
	const struct tool_call *tool = &hook->event.tool;
	if (tool->kind == TOOL_SHELL)
		return tool->command;
	struct buf text = { .arena = hook->arena };
	buf_puts(&text, tool->name);
	vec_each(path, &tool->paths) {
		const char *inside = path_inside(hook->repo->root, *path);
		buf_putc(&text, ' ');
		buf_puts(&text, inside ? inside : *path);
	}
	return buf_cstr(&text);
}

void hook_before_tool(struct hook *hook)
{
	struct decision decision = gate_judge(hook->arena, hook->repo, &hook->config, &hook->event.tool);
	hook->reply.refusal = decision.refusal;
	hook_journal(hook, (struct journal_entry){ "before-tool", .subject = describe(hook),
						   .verdict = decision.verdict, .rule = decision.rule,
						   .source = decision.source, .message = decision.refusal });
}
