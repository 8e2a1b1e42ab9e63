/* `rein ship` is the one call that the gate lets through or not by how a run stands. */
#include "base/text.h"
#include "gate/judge.h"
#include "records/confidence.h"
#include "sensors/tamper.h"
#include "shell/arguments.h"

static const char *change_of(const struct judge *judge, const struct invocation *invocation)
{
	struct arguments arguments = arguments_scan(judge->arena, invocation->args, "-C --agent");
	if (arguments.operands.len > 1)
		return arguments.operands.items[1];
	return arguments_have(&arguments, "-C") ? NULL : run_of_worktree(judge->arena, judge->repo);
}

const char *judge_shipping(const struct judge *judge, const struct invocation *invocation)
{
	struct arena *arena = judge->arena;
	const char *change = change_of(judge, invocation);
	struct run run;
	struct config config;
	if (!change)
		return "It names no change, and this is not the worktree of one.";
	const char *name = text_line(arena, str_of(change), 100);
	if (strchr(change, '/') || !run_load(arena, judge->repo, change, &run, NULL) || !run.head)
		return str_format(arena, "No run of %s has begun.", name);
	const struct repo *repo = repo_find(arena, run.worktree);
	if (!repo || !run_load_config(arena, repo, run.base, &config, &(struct findings){ 0 }))
		return str_format(arena, "The worktree or the config of %s cannot be read.", name);
	struct framing framing = framing_read(arena, repo->root, run.folder);
	struct confidence confidence = confidence_judge(
		arena, &(struct confidence_input){ repo, &config, &run, &framing, tamper_judge_since,
						   tamper_follows_tests });
	if (confidence.needs == CLEARANCE_AUTOMATIC)
		return NULL;
	return str_format(arena, "An agent may not ship %s: %s.", name,
			  confidence_summary(arena, &confidence));
}
