#include "flow/status.h"

#include "base/file.h"
#include "base/text.h"

#define MAX_STATE 200

static const char *first_line(struct arena *arena, const char *text)
{
	struct str line;
	str_cut(str_of(text), "\n", &line, NULL);
	return text_line(arena, line, MAX_STATE);
}

static const char *action_of(const struct flow *flow, enum step_kind kind)
{
	if (kind == STEP_DONE)
		return NULL;
	if (kind == STEP_PRESENT || kind == STEP_APPROVAL)
		return step_command(flow, "approve");
	if (kind < STEP_PRESENT)
		return step_command(flow, "next");
	return step_command(flow, kind == STEP_SHIP && !flow->run.stall ? "ship" : "implement");
}

static const char *state_of(const struct flow *flow, const struct step *step, bool live)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	if (run->shipped)
		return first_line(arena, run->shipped);
	if (run->stall)
		return str_format(arena, "STALL: %s", first_line(arena, run->stall));
	if (step->kind == STEP_APPROVAL && run->approved)
		return "the framing was edited after its approval";
	const char *title =
		step_title(flow, step->kind == STEP_PRESENT ? &(struct step){ STEP_APPROVAL } : step);
	return live ? str_format(arena, "running: %s", title) : title;
}

struct status status_of(struct arena *arena, const struct repo *repo, const char *change)
{
	struct flow flow;
	struct outcome outcome = flow_open(arena, repo, change, FLOW_READ, &flow);
	if (!outcome_ok(&outcome))
		return (struct status){
			change, .step = "unknown", .state = first_line(arena, outcome.message),
			.action = str_format(arena, "rein next %s", text_shell_quote(arena, change)),
			.stalled = true
		};
	const struct run *run = &flow.run;
	struct step step = step_of(&flow);
	bool live = run_is_live(arena, repo, change);
	return (struct status){
		change,
		flow.framing.track,
		run->head ? run->worktree : run->home,
		run->branch,
		run->pull_request,
		run->note,
		step_name(step.kind),
		state_of(&flow, &step, live),
		live ? NULL : action_of(&flow, step.kind),
		framing_count_done(&flow.framing, &run->done),
		flow.framing.items.len,
		step.kind > STEP_APPROVAL,
		live,
		run->stall != NULL,
		run->tokens,
		run->model_calls,
	};
}

bool status_is_over(struct arena *arena, const struct repo *repo, const char *change)
{
	struct run run;
	return run_load(arena, repo, change, &run, NULL) &&
	       (!run.worktree || (run.shipped && !file_is_dir(run.worktree))) &&
	       !flow_has_folder(arena, repo, change);
}

struct statuses status_list(struct arena *arena, const struct repo *repo)
{
	struct statuses list = { 0 };
	struct strings changes = flow_changes(arena, repo);
	vec_each(change, &changes)
		if (!status_is_over(arena, repo, *change))
			vec_push(arena, &list, status_of(arena, repo, *change));
	return list;
}
