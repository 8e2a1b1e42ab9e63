#include "gate/gate.h"

#include "base/text.h"
#include "records/protect.h"

static struct decision judge_edit(struct arena *arena, const struct repo *repo, const struct config *config,
				  const struct strings *paths)
{
	vec_each(path, paths) {
		struct protection found;
		if (!protect_find(arena, repo, config, *path, &found))
			continue;
		const char *refusal = str_format(
			arena, "rein refused this edit: %s is protected [%s].\n%s\n%s",
			text_line(arena, str_of(found.path), 300), found.rule, found.why, found.fix);
		return (struct decision){ REVISE, found.rule, found.source, refusal };
	}
	return (struct decision){ APPROVE };
}

struct decision gate_judge(struct arena *arena, const struct repo *repo, const struct config *config,
			   const struct tool_call *call)
{
	if (call->kind == TOOL_EDIT)
		return judge_edit(arena, repo, config, &call->paths);
	return (struct decision){ call->kind == TOOL_READ ? APPROVE : ABSTAIN };
}
