#include "flow/status.h"

#include "base/text.h"
#include "flow/report.h"

#define MAX_STATE 200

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

static bool is_merged(const struct flow *flow)
{
	const struct run *run = &flow->run;
	return flow_is_ancestor(flow, str_format(flow->arena, "refs/heads/%s", run->branch),
				str_format(flow->arena, "refs/heads/%s", run->base_branch));
}

static const char *state_of(const struct flow *flow, const struct step *step, bool live)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	if (run->shipped && is_merged(flow))
		return str_format(arena, "merged into %s", run->base_branch);
	if (run->shipped)
		return text_first_line(arena, run->shipped, MAX_STATE);
	if (run->stall)
		return str_format(arena, "STALL: %s", text_first_line(arena, run->stall, MAX_STATE));
	if (step->kind == STEP_APPROVAL && run->approved)
		return "the framing was edited after its approval";
	const char *title =
		step_title(flow, step->kind == STEP_PRESENT ? &(struct step){ STEP_APPROVAL } : step);
	return live ? str_format(arena, "running: %s", title) : title;
}

static void heed_confidence(const struct flow *flow, struct status *status)
{
	struct arena *arena = flow->arena;
	struct confidence confidence = report_confidence(flow);
	const char *why = text_first_line(arena, confidence_summary(arena, &confidence), MAX_STATE);
	status->action = step_ship_command(flow, &confidence);
	if (step_is_for_fixes(flow, &confidence)) {
		status->state = str_format(arena, "a round of fixes is due: %s", why);
		status->action = step_command(flow, "implement");
	} else if (confidence.needs == CLEARANCE_NOBODY) {
		status->state = str_format(arena, "cannot ship: %s", why);
		status->action = step_command(flow, "confidence");
	} else if (confidence.needs == CLEARANCE_PERSON) {
		status->state = str_format(arena, "only a person can ship it: %s", why);
	} else if (flow->run.pull_request) {
		status->state = str_format(arena, "%s is still a draft", flow->run.pull_request);
	}
}

static struct status find_status(struct arena *arena, const struct repo *repo, const char *change,
				 const struct spec_project *specs)
{
	struct flow flow;
	struct outcome outcome = flow_glance(arena, repo, change, specs, &flow);
	if (!outcome_ok(&outcome))
		return (struct status){ change, .step = "unknown",
					.state = text_first_line(arena, outcome.message, MAX_STATE),
					.action = str_format(arena, "rein next %s",
							     text_shell_quote(arena, change)),
					.stalled = true };
	const struct run *run = &flow.run;
	struct step step = step_of(&flow);
	bool live = run_is_live(arena, repo, change);
	struct status status = {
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
	if (step.kind == STEP_SHIP && !live && !run->stall)
		heed_confidence(&flow, &status);
	return status;
}

struct status status_of(struct arena *arena, const struct repo *repo, const char *change)
{
	return find_status(arena, repo, change, NULL);
}

struct statuses status_list(struct arena *arena, const struct repo *repo)
{
	struct statuses list = { 0 };
	struct strings changes = flow_open_changes(arena, repo);
	const struct spec_project *specs = changes.len ? spec_load(arena, repo->root) : NULL;
	vec_each(change, &changes)
		vec_push(arena, &list, find_status(arena, repo, *change, specs));
	return list;
}
