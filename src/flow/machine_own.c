/* The steps that are code's own. */
#include "base/text.h"
#include "flow/approve.h"
#include "flow/judge.h"
#include "flow/machine_inside.h"
#include "flow/script.h"
#include "flow/steps.h"

static struct outcome set_up(struct flow *flow, const struct step *step)
{
	vec_each(component, &flow->config.components) {
		struct outcome outcome = script_run_command(flow, component, "setup");
		if (outcome.verdict == REVISE)
			return outcome_of(flow->arena, STALL, "tooling", NULL, "the setup of %s failed: %s",
					  component->name, outcome.message);
		if (!outcome_ok(&outcome))
			return outcome;
	}
	flow->run.set_up = true;
	return step_save(flow, step, flow->repo->root);
}

/* Once work has begun, a feature may rightly pass on the strength of an earlier one. */
static struct outcome prove(struct flow *flow, const struct step *step)
{
	vec_each(item, &flow->framing.items) {
		if (strings_have(&flow->run.seen_failing, item->key))
			continue;
		struct outcome outcome = script_run(flow, item->acceptance);
		if (outcome.verdict == APPROVE)
			return outcome_of(
				flow->arena, STALL, "acceptance",
				"Give it a command that fails until it is built, and approve again.",
				"the acceptance of '%s' passes before any work, so it proves nothing",
				item->title);
		if (outcome.verdict != REVISE)
			return outcome;
		strings_add(flow->arena, &flow->run.seen_failing, item->key);
	}
	flow->run.proven = flow->framing.hash;
	return step_save(flow, step, "every acceptance command fails");
}

/* A generator that ran twice might write twice, so its success is a checkpoint of its own. */
static struct outcome run_once(struct flow *flow, const struct step *step)
{
	const struct work_item *item = step->item;
	if (same(flow->run.scripted, item->key))
		return (struct outcome){ 0 };
	flow->run.at_work = true;
	struct outcome outcome = step_save(flow, step, step_title(flow, step));
	if (outcome_ok(&outcome))
		outcome = script_run(flow, item->script ? item->script : item->acceptance);
	if (!outcome_ok(&outcome) || item->acceptance)
		return outcome;
	flow->run.scripted = item->key;
	return step_save(flow, step, "its command has run");
}

static struct outcome run_script(struct flow *flow, const struct step *step)
{
	const struct work_item *item = step->item;
	struct outcome outcome = run_once(flow, step);
	/* A feature that is not built yet has failed no attempt. */
	if (outcome.verdict == REVISE && item->acceptance) {
		flow->run.failure = outcome.message;
		return step_save(flow, step, "it is not built yet");
	}
	if (outcome_ok(&outcome))
		outcome = judge_work(flow, step, &(struct account){ 0 });
	outcome = step_settle(flow, step, outcome);
	if (outcome.verdict != REVISE)
		return outcome;
	progress_say(&flow->asker.progress, "%s", text_first_line(flow->arena, outcome.message, 160));
	return (struct outcome){ 0 };
}

static struct outcome verify(struct flow *flow, const struct step *step)
{
	struct outcome outcome = judge_head(flow);
	const struct run *run = &flow->run;
	return outcome_ok(&outcome) ? flow_save(flow, step_name(step->kind), run->red ? REVISE : APPROVE,
						run->red ? run->failure : run->verification)
				    : outcome;
}

/* A review that cannot be read still leaves a report, from which a person can go on. */
static struct outcome review(struct flow *flow)
{
	struct outcome outcome = review_round(flow);
	if (outcome.verdict == ABSTAIN && flow->run.unread_review)
		report_commit(flow);
	return outcome;
}

struct outcome machine_take_step(struct flow *flow, const struct step *step)
{
	switch (step->kind) {
	case STEP_CHALLENGE:
		return challenge_run(flow);
	case STEP_PRESENT:
		approve_present(flow);
		flow->run.sequence++;
		flow->run.failures = 0;
		flow->run.failure = NULL;
		return step_save(flow, step, "the framing stands at the gate");
	case STEP_WORKTREE:
		return worktree_make(flow, &(struct worktree_request){ 0 });
	case STEP_SETUP:
		return set_up(flow, step);
	case STEP_PROVE:
		return prove(flow, step);
	case STEP_SCRIPT:
		return run_script(flow, step);
	case STEP_VERIFY:
		return verify(flow, step);
	case STEP_REVIEW:
		return review(flow);
	case STEP_REPORT:
		return report_commit(flow);
	default:
		flow->run.fixing_minors = true;
		return step_save(flow, step, "fixing the minor findings could reach the threshold");
	}
}
