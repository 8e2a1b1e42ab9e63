#include "base/clock.h"
#include "base/text.h"
#include "flow/approve.h"
#include "flow/brief.h"
#include "flow/judge.h"
#include "flow/machine_inside.h"
#include "flow/report.h"
#include "flow/ship.h"
#include "flow/steps.h"
#include "records/halt.h"

#define MAX_FLAWS 10

struct outcome machine_resume(struct flow *flow)
{
	if (!flow->run.stall)
		return (struct outcome){ 0 };
	flow->run.stall = NULL;
	flow->run.failures = 0;
	/* The person may have mended the config on the base branch, and merged that in. */
	if (flow->run.head)
		judge_follow_base(flow);
	struct outcome outcome = flow_refresh(flow);
	return outcome_ok(&outcome) ? flow_save(flow, "resume", APPROVE, "a person resumed the run")
				    : outcome;
}

static struct outcome may_go_on(const struct flow *flow)
{
	struct arena *arena = flow->arena;
	if (halt_is_on(arena, flow->repo))
		return flow_halted(arena);
	if (flow->run.stall)
		return outcome_of(
			arena, STALL, "stalled",
			str_format(arena,
				   "Stop, and tell the user. They resume it with '%s' in a terminal, or "
				   "with '%s' as their whole prompt.",
				   step_command(flow, "implement"), step_command(flow, "approve")),
			"%s waits for a person: %s", flow->run.change, flow->run.stall);
	if (clock_ms() >= flow->asker.deadline)
		return outcome_of(arena, STALL, "time-budget", "For longer runs, raise workflow.minutes.",
				  "the time for this run is spent");
	return (struct outcome){ 0 };
}

static struct outcome wait_for_approval(const struct flow *flow)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	const char *fix = str_format(
		arena, "A person approves it with '%s', in a terminal or as their whole prompt to the agent.",
		step_command(flow, "approve"));
	if (!run->head)
		return outcome_of(arena, BLOCKED, "approval", fix, "the framing of %s %s\n%s", run->change,
				  run->approved ? "was edited after its approval" : "waits for approval",
				  approve_summary(flow));
	if (!run->approved)
		return outcome_of(arena, BLOCKED, "approval", fix, "the approval of %s is void: %s",
				  run->change, strings_join(arena, &run->forgeries, "; "));
	return outcome_of(arena, BLOCKED, "approval",
			  str_format(arena,
				     "See the edit with: git -C %s diff %.12s -- %s\nPut it back. Or: %s",
				     text_shell_quote(arena, flow->repo->root), run->head,
				     text_shell_quote(arena, run->folder), fix),
			  "the framing of %s was edited after its approval", run->change);
}

/* Whether the run has come to rest at the last step. If not, a round of fixes is due. */
static bool ships(struct flow *flow, struct outcome *outcome)
{
	const struct run *run = &flow->run;
	struct confidence confidence = report_confidence(flow);
	if (step_is_for_fixes(flow, &confidence))
		return false;
	/* Work that is not done gets shipping's own refusal. */
	if (confidence.next == SHIP_NEXT_SHIP || confidence.needs == CLEARANCE_NOBODY ||
	    remarks_count(&run->remarks, REMARK_OPEN, SEVERITY_IMPORTANT))
		*outcome = ship_run(flow, CLEARANCE_AUTOMATIC);
	else
		*outcome = outcome_of(flow->arena, APPROVE, "ship",
				      str_format(flow->arena, "Read %s. A person then runs '%s'.",
						 flow_path(flow, RUN_REPORT_FILE),
						 step_ship_command(flow, &confidence)),
				      "%s is done on the branch %s; %s", run->change, run->branch,
				      confidence_summary(flow->arena, &confidence));
	return true;
}

static struct turn hand_out(struct flow *flow, const struct step *step)
{
	const char *title = step_title(flow, step);
	struct outcome outcome = { 0 };
	if (flow->run.head && !flow->run.at_work) {
		flow->run.at_work = true;
		outcome = step_save(flow, step, str_format(flow->arena, "handed out: %s", title));
	}
	return outcome_ok(&outcome) ? (struct turn){ { .message = title }, *step, true }
				    : machine_end(flow, step, outcome);
}

/* Setting it up may have been cut short. */
static bool owns_worktree(const struct flow *flow, const struct step *step)
{
	return step->kind > STEP_SETUP && !flow->run.at_work;
}

struct turn machine_next(struct flow *flow)
{
	for (;;) {
		struct step step = step_of(flow);
		struct outcome outcome = { 0 };
		if (step.kind == STEP_DONE)
			return (struct turn){ { .message = flow->run.shipped }, step };
		if (step.kind == STEP_APPROVAL)
			return (struct turn){ wait_for_approval(flow), step };
		if ((outcome = may_go_on(flow)).verdict == APPROVE && owns_worktree(flow, &step)) {
			if ((outcome = ship_post_owed_review(flow)).verdict == APPROVE)
				outcome = judge_interval(flow);
			step = step_of(flow);
		}
		if (!outcome_ok(&outcome))
			return machine_end(flow, &step, outcome);

		if (step.kind == STEP_PRESENT && (step.flaws = approve_try_commands(flow)).len)
			step.kind = STEP_FRAME;
		if (step_actor(step.kind) == ACTOR_MODEL)
			return hand_out(flow, &step);
		if (step.kind == STEP_SHIP && ships(flow, &outcome)) {
			step = step_of(flow);
			return machine_end(flow, &step, outcome);
		}
		if (step.kind != STEP_SHIP && step.kind != STEP_PRESENT && step.kind != STEP_APPROVAL)
			progress_say(&flow->asker.progress, "step: %s", step_title(flow, &step));
		if (step.kind != STEP_APPROVAL)
			outcome = machine_take_step(flow, &step);
		if (outcome_ok(&outcome))
			outcome = flow_refresh(flow);
		if (!outcome_ok(&outcome))
			return machine_end(flow, &step, outcome);
	}
}

struct outcome machine_judge_framing(struct flow *flow, const struct step *step,
				     const struct account *account)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	if (step->kind == STEP_FRAME) {
		struct buf text = { .arena = arena };
		findings_format(&text, &step->flaws, MAX_FLAWS);
		return outcome_of(arena, REVISE, "framing", NULL, "the framing is not whole: %s\n%s",
				  text_first_line(arena, step->flaws.items->message, 200), buf_cstr(&text));
	}
	bool unchanged = same(run->challenged, flow->framing.hash);
	if (unchanged && !account->unchanged)
		return outcome_of(arena, REVISE, "challenge", "Follow it, or say why no change is needed.",
				  "the framing has not answered the architect's challenge");
	if (unchanged)
		strings_add_new(arena, &run->assumptions,
				str_format(arena, "The architect's challenge was not followed. %s",
					   account->unchanged));
	run->challenge = NULL;
	return (struct outcome){ 0 };
}

static void take_account(struct flow *flow, const struct account *account)
{
	vec_each(assumption, &account->assumptions)
		strings_add_new(flow->arena, &flow->run.assumptions, *assumption);
	if (account->note)
		flow->run.note = account->note;
}

/* A list of work is a model's output like any other: unreadable twice, it gives no verdict. */
static struct turn give_up_reading(struct flow *flow, const struct step *step)
{
	struct outcome outcome =
		outcome_of(flow->arena, ABSTAIN, "unreadable-answer", "Write it yourself, or run this again.",
			   "after two attempts %s cannot be read: %s",
			   repo_path(flow->arena, flow->repo, flow->framing.flaws.items->file),
			   flow->framing.flaws.items->message);
	flow->run.failures = 0;
	flow_save(flow, outcome.rule, ABSTAIN, outcome.message);
	return (struct turn){ outcome, *step };
}

struct turn machine_conclude(struct flow *flow, const struct step *step, struct outcome outcome)
{
	outcome = step_settle(flow, step, outcome);
	if (outcome.verdict == REVISE && flow->framing.flaws.len && flow->run.failures > 1)
		return give_up_reading(flow, step);
	if (outcome.verdict == REVISE)
		return (struct turn){ outcome, *step, true };
	if (outcome_ok(&outcome))
		outcome = flow_refresh(flow);
	return outcome_ok(&outcome) ? machine_next(flow) : machine_end(flow, step, outcome);
}

struct turn machine_submit(struct flow *flow, const struct account *account)
{
	struct step step = step_of(flow);
	struct outcome outcome = may_go_on(flow);
	if (!outcome_ok(&outcome) && step.kind != STEP_DONE)
		return machine_end(flow, &step, outcome);
	take_account(flow, account);
	if (account->spec_wrong && step.kind != STEP_DONE) {
		flow->run.sequence++;
		return machine_end(flow, &step,
				   outcome_of(flow->arena, STALL, "spec-wrong",
					      str_format(flow->arena, "If so, mend %s and run '%s'.",
							 flow_path(flow, ""), step_command(flow, "approve")),
					      "the agent reports that the framing is wrong: %s",
					      account->spec_wrong));
	}
	if (step.kind == STEP_PRESENT && (step.flaws = approve_try_commands(flow)).len)
		step.kind = STEP_FRAME;
	if (step_actor(step.kind) != ACTOR_MODEL)
		return machine_next(flow);
	return machine_conclude(flow, &step,
				step.kind < STEP_APPROVAL ? machine_judge_framing(flow, &step, account)
							  : judge_work(flow, &step, account));
}

const char *machine_tell(const struct flow *flow, const struct turn *turn)
{
	const struct outcome *outcome = &turn->outcome;
	struct buf out = { .arena = flow->arena };
	buf_printf(&out, "%.*s\n", STR_ARG(str_trim(str_of(outcome->message))));
	if (outcome->fix)
		buf_printf(&out, "%s\n", outcome->fix);
	if (turn->for_agent && outcome_ok(outcome))
		buf_printf(&out, "\n%s", brief_write(flow, &turn->step, DRIVER_SESSION));
	else if (turn->for_agent)
		buf_printf(&out, "Then run `%s` again.\n", step_command(flow, "submit"));
	return text_plain(flow->arena, buf_str(&out)).ptr;
}
