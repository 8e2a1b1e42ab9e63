/* Checkpoints, failed attempts and stalls. */
#include "base/text.h"
#include "flow/machine_inside.h"
#include "flow/steps.h"

#define MAX_FAILURES 3

struct outcome step_save(struct flow *flow, const struct step *step, const char *message)
{
	return flow_save(flow, step_name(step->kind), APPROVE, message);
}

struct turn machine_end(struct flow *flow, const struct step *step, struct outcome outcome)
{
	struct arena *arena = flow->arena;
	if (outcome.verdict != STALL || same(outcome.rule, "halt") || flow->run.stall)
		return (struct turn){ outcome, *step };
	flow->run.stall = outcome.message;
	flow_save(flow, outcome.rule, STALL, outcome.message);
	struct buf fix = { .arena = arena };
	const char *report = report_stall(flow);
	if (outcome.fix)
		buf_printf(&fix, "%s\n", outcome.fix);
	if (same(outcome.rule, "tooling"))
		buf_printf(
			&fix,
			"The run goes by the config of its base commit. If that is at fault, commit a better one on %s.\nThen bring it in: git -C %s merge %s\n",
			flow->run.base_branch, text_shell_quote(arena, flow->repo->root),
			text_shell_quote(arena, flow->run.base_branch));
	if (report)
		buf_printf(&fix, "The report is %s\n", report);
	buf_printf(&fix, "A person resumes the run with '%s'.", step_command(flow, "implement"));
	outcome.fix = buf_cstr(&fix);
	return (struct turn){ outcome, *step };
}

/* The worktree does not see what is mended on the base branch, so resuming alone would fail again. */
static const char *advice_on_failures(const struct flow *flow, const struct outcome *last)
{
	const char *kept = "The last attempt is there, uncommitted.";
	const struct run *run = &flow->run;
	if (!same(last->rule, "checks") || !run->worktree || !run->base_branch)
		return kept;
	return str_format(
		flow->arena,
		"%s\nIf the checks are red on %s too, mend them there, and bring that in: git -C %s merge %s",
		kept, run->base_branch, text_shell_quote(flow->arena, run->worktree),
		text_shell_quote(flow->arena, run->base_branch));
}

struct outcome step_settle(struct flow *flow, const struct step *step, struct outcome outcome)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	const char *title = step_title(flow, step);
	if (outcome.verdict > REVISE)
		return outcome;
	run->sequence++;
	if (outcome.verdict == APPROVE) {
		run->failures = 0;
		run->failure = NULL;
		run->at_work = false;
		if ((outcome = step_save(flow, step, title)).verdict == APPROVE)
			progress_say(&flow->asker.progress, "passed: %s", title);
		return outcome;
	}
	struct str why = str_trim(str_of(outcome.message));
	run->failure = str_format(arena, "%.*s\n%s", STR_ARG(why), outcome.fix ? outcome.fix : "");
	run->at_work = run->head != NULL;
	if (++run->failures >= MAX_FAILURES)
		return outcome_of(arena, STALL, "failures", advice_on_failures(flow, &outcome),
				  "%d attempts failed at %s\n%.*s", MAX_FAILURES, title, STR_ARG(why));
	struct outcome saved = flow_save(flow, outcome.rule, REVISE, outcome.message);
	outcome.message = str_format(arena, "attempt %lld of %d failed: %.*s", (long long)run->failures,
				     MAX_FAILURES, STR_ARG(why));
	return outcome_ok(&saved) ? outcome : saved;
}
