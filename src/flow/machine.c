#include "flow/machine.h"

#include "base/clock.h"
#include "base/text.h"
#include "flow/approve.h"
#include "flow/brief.h"
#include "flow/judge.h"
#include "flow/script.h"
#include "flow/steps.h"
#include "records/halt.h"

#define MAX_FAILURES 3
#define MAX_FLAWS 10

static struct outcome save(struct flow *flow, const struct step *step, const char *message)
{
	return flow_save(flow, step_name(step->kind), APPROVE, message);
}

/* A halt needs no record: it holds until a person lifts it. */
static struct turn end_with(struct flow *flow, const struct step *step, struct outcome outcome)
{
	struct arena *arena = flow->arena;
	if (outcome.verdict != STALL || same(outcome.rule, "halt") || flow->run.stall)
		return (struct turn){ outcome, *step };
	flow->run.stall = outcome.message;
	flow_save(flow, outcome.rule, STALL, outcome.message);
	const char *report = report_stall(flow);
	outcome.fix = str_format(arena, "%s%s%s%s%sA person resumes the run with '%s'.",
				 outcome.fix ? outcome.fix : "", outcome.fix ? "\n" : "",
				 report ? "The report is " : "", report ? report : "", report ? "\n" : "",
				 step_command(flow, "implement"));
	return (struct turn){ outcome, *step };
}

void machine_resume(struct flow *flow)
{
	if (!flow->run.stall)
		return;
	flow->run.stall = NULL;
	flow->run.failures = 0;
	flow_save(flow, "resume", APPROVE, "a person resumed the run");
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

/* Records a judged attempt. The third failure stalls the run. */
static struct outcome settle(struct flow *flow, const struct step *step, struct outcome outcome)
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
		if ((outcome = save(flow, step, title)).verdict == APPROVE)
			progress_say(&flow->asker.progress, "passed: %s", title);
		return outcome;
	}
	struct str why = str_trim(str_of(outcome.message));
	run->failure = str_format(arena, "%.*s\n%s", STR_ARG(why), outcome.fix ? outcome.fix : "");
	run->at_work = run->head != NULL;
	if (++run->failures >= MAX_FAILURES)
		return outcome_of(arena, STALL, "failures", "The last attempt is there, uncommitted.",
				  "%d attempts failed at %s\n%.*s", MAX_FAILURES, title, STR_ARG(why));
	struct outcome saved = flow_save(flow, outcome.rule, REVISE, outcome.message);
	outcome.message = str_format(arena, "attempt %lld of %d failed: %.*s", (long long)run->failures,
				     MAX_FAILURES, STR_ARG(why));
	return outcome_ok(&saved) ? outcome : saved;
}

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
	return save(flow, step, flow->repo->root);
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
	return save(flow, step, "every acceptance command fails");
}

/* A generator that ran twice might write twice, so its success is a checkpoint of its own. */
static struct outcome run_once(struct flow *flow, const struct step *step)
{
	const struct work_item *item = step->item;
	if (same(flow->run.scripted, item->key))
		return (struct outcome){ 0 };
	flow->run.at_work = true;
	struct outcome outcome = save(flow, step, step_title(flow, step));
	if (outcome_ok(&outcome))
		outcome = script_run(flow, item->script ? item->script : item->acceptance);
	if (!outcome_ok(&outcome) || item->acceptance)
		return outcome;
	flow->run.scripted = item->key;
	return save(flow, step, "its command has run");
}

static struct outcome run_script(struct flow *flow, const struct step *step)
{
	const struct work_item *item = step->item;
	struct outcome outcome = run_once(flow, step);
	/* A feature that is not built yet has failed no attempt. */
	if (outcome.verdict == REVISE && item->acceptance) {
		flow->run.failure = outcome.message;
		return save(flow, step, "it is not built yet");
	}
	if (outcome_ok(&outcome))
		outcome = judge_work(flow, step, &(struct account){ 0 });
	outcome = settle(flow, step, outcome);
	if (outcome.verdict != REVISE)
		return outcome;
	progress_say(&flow->asker.progress, "%s", text_line(flow->arena, str_of(outcome.message), 160));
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

static struct outcome take_step(struct flow *flow, const struct step *step)
{
	switch (step->kind) {
	case STEP_CHALLENGE:
		return challenge_run(flow);
	case STEP_PRESENT:
		approve_present(flow);
		flow->run.sequence++;
		flow->run.failures = 0;
		flow->run.failure = NULL;
		return save(flow, step, "the framing stands at the gate");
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
		return save(flow, step, "fixing the minor findings could reach the threshold");
	}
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
	const char *why = NULL;
	enum ship_next next = ship_next(flow, &why);
	if (next == SHIP_NEXT_FIX && !flow->run.minors_declined && !flow->run.archived)
		return false;
	*outcome =
		next == SHIP_NEXT_SHIP
			? ship_automatically(flow)
			: outcome_of(flow->arena, APPROVE, "ship",
				     str_format(flow->arena, "Read %s. A person then runs '%s'.",
						flow_path(flow, RUN_REPORT_FILE), step_command(flow, "ship")),
				     "%s is done on the branch %s; %s", flow->run.change, flow->run.branch,
				     why);
	return true;
}

static struct turn hand_out(struct flow *flow, const struct step *step)
{
	const char *title = step_title(flow, step);
	struct outcome outcome = { 0 };
	if (flow->run.head && !flow->run.at_work) {
		flow->run.at_work = true;
		outcome = save(flow, step, str_format(flow->arena, "handed out: %s", title));
	}
	return outcome_ok(&outcome) ? (struct turn){ { .message = title }, *step, true }
				    : end_with(flow, step, outcome);
}

/* Shipping minds the worktree itself, and setting it up may have been cut short. */
static bool owns_worktree(const struct flow *flow, const struct step *step)
{
	return step->kind > STEP_SETUP && !flow->run.at_work && !flow->run.archived;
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
			outcome = judge_interval(flow);
			step = step_of(flow);
		}
		if (!outcome_ok(&outcome))
			return end_with(flow, &step, outcome);

		if (step.kind == STEP_PRESENT && (step.flaws = approve_try_commands(flow)).len)
			step.kind = STEP_FRAME;
		if (step_actor(step.kind) == ACTOR_MODEL)
			return hand_out(flow, &step);
		if (step.kind == STEP_SHIP && ships(flow, &outcome)) {
			step = step_of(flow);
			return end_with(flow, &step, outcome);
		}
		if (step.kind != STEP_SHIP && step.kind != STEP_PRESENT && step.kind != STEP_APPROVAL)
			progress_say(&flow->asker.progress, "%s", step_title(flow, &step));
		if (step.kind != STEP_APPROVAL)
			outcome = take_step(flow, &step);
		if (outcome_ok(&outcome))
			outcome = flow_refresh(flow);
		if (!outcome_ok(&outcome))
			return end_with(flow, &step, outcome);
	}
}

static struct outcome judge_framing(struct flow *flow, const struct step *step, const struct account *account)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	if (step->kind == STEP_FRAME) {
		struct buf text = { .arena = arena };
		findings_format(&text, &step->flaws, MAX_FLAWS);
		return outcome_of(arena, REVISE, "framing", NULL, "the framing is not whole\n%s",
				  buf_cstr(&text));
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

/* A list of features is a model's output like any other: unreadable twice, it gives no verdict. */
static struct turn give_up_reading(struct flow *flow, const struct step *step)
{
	struct outcome outcome =
		outcome_of(flow->arena, ABSTAIN, "unreadable", "Write it yourself, or run this again.",
			   "after two attempts %s cannot be read: %s", flow_path(flow, FRAMING_FEATURES),
			   flow->framing.flaws.items->message);
	flow->run.failures = 0;
	flow_save(flow, outcome.rule, ABSTAIN, outcome.message);
	return (struct turn){ outcome, *step };
}

static struct turn conclude(struct flow *flow, const struct step *step, struct outcome outcome)
{
	outcome = settle(flow, step, outcome);
	if (outcome.verdict == REVISE && flow->framing.flaws.len && flow->run.failures > 1)
		return give_up_reading(flow, step);
	if (outcome.verdict == REVISE)
		return (struct turn){ outcome, *step, true };
	if (outcome_ok(&outcome))
		outcome = flow_refresh(flow);
	return outcome_ok(&outcome) ? machine_next(flow) : end_with(flow, step, outcome);
}

struct turn machine_submit(struct flow *flow, const struct account *account)
{
	struct step step = step_of(flow);
	struct outcome outcome = may_go_on(flow);
	if (!outcome_ok(&outcome) && step.kind != STEP_DONE)
		return end_with(flow, &step, outcome);
	take_account(flow, account);
	if (account->spec_wrong && step.kind != STEP_DONE) {
		flow->run.sequence++;
		return end_with(flow, &step,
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
	return conclude(flow, &step,
			step.kind < STEP_APPROVAL ? judge_framing(flow, &step, account)
						  : judge_work(flow, &step, account));
}

static struct turn delegate(struct flow *flow, const struct step *step)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	const char *role = brief_role(flow, step);
	progress_say(&flow->asker.progress, "%s", step_title(flow, step));
	struct question question = { role, brief_write(flow, step, DRIVER_HEADLESS),
				     .key = str_format(arena, "%s %s %lld", run->id, step_name(step->kind),
						       (long long)run->sequence) };
	struct answer answer = ask(&flow->asker, &question);
	struct outcome outcome = { answer.verdict, answer.rule, answer.why, answer.fix };
	if (answer.verdict != APPROVE && answer.verdict != REVISE)
		return end_with(flow, step, outcome);
	run->agent = answer.agent;
	if (answer.verdict == REVISE)
		return conclude(flow, step, outcome);
	if ((outcome = flow_refresh(flow)).verdict != APPROVE || outcome.misuse)
		return end_with(flow, step, outcome);
	struct account account = account_read(arena, str_of(answer.text));
	return machine_submit(flow, &account);
}

struct turn machine_implement(struct flow *flow, bool may_frame)
{
	struct arena *arena = flow->arena;
	struct step step = step_of(flow);
	if (!may_frame && step.kind < STEP_PRESENT)
		return (struct turn){ outcome_of(arena, BLOCKED, "approval",
						 str_format(arena,
							    "'%s --frame' has an agent finish the framing; "
							    "'%s' says what it lacks.",
							    step_command(flow, "implement"),
							    step_command(flow, "next")),
						 "%s has no approved framing", flow->run.change),
				      step };
	if (!flow->asker.agent)
		flow->asker.agent = flow->run.agent;
	struct turn turn = machine_next(flow);
	while (turn.for_agent && (may_frame || turn.step.kind > STEP_APPROVAL)) {
		turn = delegate(flow, &turn.step);
		if (turn.outcome.verdict == REVISE && turn.for_agent)
			progress_say(&flow->asker.progress, "%s",
				     text_line(arena, str_of(turn.outcome.message), 160));
	}
	if (turn.for_agent) {
		turn.outcome = judge_framing(flow, &turn.step, &(struct account){ 0 });
		turn.outcome.verdict = BLOCKED;
	}
	turn.for_agent = false;
	return turn;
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
