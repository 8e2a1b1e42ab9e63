#include "flow/step.h"

#include "base/path.h"
#include "base/text.h"
#include "flow/steps.h"
#include "sensors/specs_tracks.h"
#include "spec/validate.h"

#define MAX_TITLE 100

static const struct {
	const char *name;
	enum actor actor;
	const char *title;
} kinds[] = {
	[STEP_FRAME] = { "frame", ACTOR_MODEL, "write the framing" },
	[STEP_CHALLENGE] = { "challenge", ACTOR_CODE, "the architect's challenge" },
	[STEP_REFRAME] = { "reframe", ACTOR_MODEL, "answer the architect's challenge" },
	[STEP_PRESENT] = { "present", ACTOR_CODE, "check the framing's commands" },
	[STEP_APPROVAL] = { "approval", ACTOR_PERSON, "the framing waits for approval" },
	[STEP_WORKTREE] = { "worktree", ACTOR_CODE, "make the worktree" },
	[STEP_SETUP] = { "setup", ACTOR_CODE, "set up the worktree" },
	[STEP_PROVE] = { "prove", ACTOR_CODE, "see each acceptance command fail" },
	[STEP_SCRIPT] = { "script", ACTOR_CODE },
	[STEP_TASK] = { "task", ACTOR_MODEL },
	[STEP_VERIFY] = { "verify", ACTOR_CODE, "run all checks" },
	[STEP_MEND] = { "mend", ACTOR_MODEL, "mend what the full checks found" },
	[STEP_REVIEW] = { "review", ACTOR_CODE, "review" },
	[STEP_FIX] = { "fix", ACTOR_MODEL, "fix what the review found" },
	[STEP_REPORT] = { "report", ACTOR_CODE, "write the report" },
	[STEP_SHIP] = { "ship", ACTOR_CODE, "ready to ship" },
	[STEP_DONE] = { "done", ACTOR_PERSON, "shipped" },
};

const char *step_name(enum step_kind kind)
{
	return kinds[kind].name;
}

enum actor step_actor(enum step_kind kind)
{
	return kinds[kind].actor;
}

const char *step_title(const struct flow *flow, const struct step *step)
{
	const struct framing *framing = &flow->framing;
	if (!step->item)
		return kinds[step->kind].title;
	return str_format(flow->arena, "%s %td of %zu: %s", framing->has_features ? "feature" : "task",
			  step->item - framing->items.items + 1, framing->items.len,
			  text_line(flow->arena, str_of(step->item->title), MAX_TITLE));
}

const char *step_command(const struct flow *flow, const char *verb)
{
	return str_format(flow->arena, "rein %s %s", verb, text_shell_quote(flow->arena, flow->run.change));
}

const char *step_ship_command(const struct flow *flow, const struct confidence *confidence)
{
	return str_format(flow->arena, "%s%s", step_command(flow, "ship"),
			  confidence->needs == CLEARANCE_YES ? " --yes" : "");
}

static void add_flaw(const struct flow *flow, struct findings *flaws, const char *name, const char *message,
		     const char *fix)
{
	vec_push(flow->arena, flaws,
		 { "framing", path_join(flow->arena, flow->run.folder, name), 0, message, fix });
}

struct findings step_flaws(const struct flow *flow)
{
	struct arena *arena = flow->arena;
	const struct framing *framing = &flow->framing;
	struct findings flaws = { 0 }, notes = { 0 };
	if (!framing->project) {
		add_flaw(flow, &flaws, ".", "the change's folder is gone", "Bring it back from git.");
		return flaws;
	}
	if (!framing->has_proposal)
		add_flaw(flow, &flaws, "proposal.md", "there is no proposal",
			 "Say why the change is needed, and what it changes.");
	if (!framing->has_features && !framing->items.len && !framing->flaws.len)
		add_flaw(flow, &flaws, "tasks.md", "there is no task", "List each as '- [ ] 1.1 TEXT'.");
	if (!framing->has_features && !framing->track && !flow->config.wants_track)
		add_flaw(flow, &flaws, SPEC_METADATA, "the change names no track",
			 "Add '" SPEC_TRACK_KEY ": M', or L for architecture, stored data or a contract.");
	vec_each(flaw, &framing->flaws)
		vec_push(arena, &flaws, *flaw);
	spec_validate_change(arena, framing->project, &framing->change, &flaws);
	spec_validate_further(arena, framing->project, &framing->change, &flaws, &notes);
	specs_check_track(arena, &flow->config, framing->project, &framing->change, &flaws);
	return flaws;
}

bool step_must_fix(const struct run *run, const struct remark *remark)
{
	return remark->state == REMARK_OPEN && (remark->severity > SEVERITY_MINOR || run->fixing_minors);
}

bool step_is_for_fixes(const struct flow *flow, const struct confidence *confidence)
{
	return confidence->next == SHIP_NEXT_FIX && !flow->run.minors_declined && !flow->run.archived;
}

bool step_has_rounds_left(const struct flow *flow)
{
	return !flow->run.rounds || flow->run.rounds < flow->config.ship.max_rounds;
}

/* Once there is a worktree, an edited framing is the person's to take or to put back. */
static struct step framing_step(const struct flow *flow)
{
	const struct run *run = &flow->run;
	if (run->head)
		return (struct step){ STEP_APPROVAL };
	struct findings flaws = step_flaws(flow);
	return (struct step){ flaws.len					  ? STEP_FRAME
			      : challenge_is_due(flow)			  ? STEP_CHALLENGE
			      : run->challenge				  ? STEP_REFRAME
			      : !same(run->presented, flow->framing.hash) ? STEP_PRESENT
									  : STEP_APPROVAL,
			      .flaws = flaws };
}

static enum step_kind closing_step(const struct flow *flow)
{
	const struct run *run = &flow->run;
	bool has_blockers = remarks_count(&run->remarks, REMARK_OPEN, SEVERITY_IMPORTANT);
	if (run->fixing_minors)
		return STEP_FIX;
	/* The draft's review is shipping's to ask for, and what it finds gets the rounds that are left. */
	if (run->reported && same(run->pushed, run->head) && same(run->reviewed, run->head))
		return has_blockers && step_has_rounds_left(flow) ? STEP_FIX : STEP_SHIP;
	if (run->reported && !run->unread_review)
		return STEP_SHIP;
	if (run->red)
		return STEP_MEND;
	if (!same(run->verified, run->head))
		return STEP_VERIFY;
	if (same(run->reviewed, run->head))
		return has_blockers ? STEP_FIX : STEP_REPORT;
	return run->unread_review || step_has_rounds_left(flow) ? STEP_REVIEW : STEP_REPORT;
}

struct step step_of(const struct flow *flow)
{
	const struct run *run = &flow->run;
	if (run->shipped)
		return (struct step){ STEP_DONE };
	if (!flow_is_approved(flow))
		return framing_step(flow);
	if (!run->head || !run->set_up)
		return (struct step){ run->head ? STEP_SETUP : STEP_WORKTREE };
	if (flow->framing.has_features && !same(run->proven, flow->framing.hash))
		return (struct step){ STEP_PROVE };
	const struct work_item *item = framing_next(&flow->framing, &run->done);
	if (!item)
		return (struct step){ closing_step(flow) };
	/* A command gets one try by itself. After that a model is shown how it failed. */
	bool by_code = (item->script || item->acceptance) && !run->failure;
	return (struct step){ by_code ? STEP_SCRIPT : STEP_TASK, item };
}
