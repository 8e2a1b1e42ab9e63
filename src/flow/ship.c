#include "base/text.h"
#include "core/git.h"
#include "flow/judge.h"
#include "flow/report.h"
#include "flow/ship_steps.h"
#include "flow/step.h"
#include "flow/steps.h"
#include "records/halt.h"

#define MAX_SHOWN 10

const char *ship_again(const struct flow *flow)
{
	return str_format(flow->arena, "'%s'", step_command(flow, "ship"));
}

struct outcome ship_end(struct flow *flow, const char *how)
{
	flow->run.shipped = how;
	flow->run.stall = NULL;
	struct outcome outcome = flow_save(flow, "shipped", APPROVE, how);
	return outcome_ok(&outcome) ? (struct outcome){ .message = how } : outcome;
}

/* A run that stopped at its branch goes on once there is a remote and gh. */
bool ship_is_over(const struct flow *flow)
{
	const struct run *run = &flow->run;
	return run->shipped &&
	       (run->pull_request || !same(flow->repo->root, run->worktree) ||
		!same(git_line(flow->arena, run->worktree, WORDS("rev-parse", "HEAD")), run->head));
}

static struct outcome admit(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	struct arena *arena = flow->arena;
	struct confidence confidence = report_confidence(flow);
	if (confidence.needs <= shipment->granted)
		return (struct outcome){ 0 };
	struct findings obstacles = { 0 };
	vec_each(exclusion, &confidence.exclusions)
		if (exclusion->needs > shipment->granted)
			vec_push(arena, &obstacles, exclusion->finding);
	struct finding first = confidence.exclusions.items[0].finding;
	vec_each(obstacle, &obstacles)
		obstacle->fix = NULL;
	struct buf text = { .arena = arena };
	findings_format(&text, &obstacles, MAX_SHOWN);
	bool is_mendable = confidence.needs == CLEARANCE_NOBODY &&
			   !str_among(str_of(first.rule), "not-approved framing-changed");
	return outcome_of(arena, is_mendable ? REVISE : BLOCKED, first.rule, first.fix,
			  "%s is not shipped:\n%.*s", flow->run.change, STR_ARG(str_trim(buf_str(&text))));
}

static struct outcome record_waiver(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	struct strings rules = { 0 };
	struct error err;
	if (shipment->granted == CLEARANCE_AUTOMATIC)
		return (struct outcome){ 0 };
	struct confidence confidence = report_confidence(flow);
	vec_each(exclusion, &confidence.exclusions)
		strings_add_new(flow->arena, &rules, exclusion->finding.rule);
	const struct journal_entry entry = { "ship",
					     .actor = ACTOR_PERSON,
					     .subject = flow->run.change,
					     .rule = "ship-anyway",
					     .message = str_format(flow->arena, "in spite of %s",
								   strings_prose(flow->arena, &rules, "and")),
					     .config_hash = flow->config.hash };
	if (!rules.len || journal_append(flow->arena, flow->repo, &entry, &err))
		return (struct outcome){ 0 };
	return outcome_unwritten(flow->arena, "journal", &err);
}

static struct outcome verify(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	if (same(run->verified, run->head))
		return (struct outcome){ 0 };
	progress_doing(&flow->asker.progress, "verifying");
	struct outcome outcome = judge_head(flow);
	if (!outcome_ok(&outcome))
		return outcome;
	if (run->red)
		run->reported = NULL;
	const char *text = run->red ? run->failure : run->verification;
	outcome = flow_save(flow, "verify", run->red ? REVISE : APPROVE, text);
	if (!run->red || !outcome_ok(&outcome))
		return outcome;
	return outcome_of(arena, REVISE, "red-checks",
			  str_format(arena, "Have it mended: %s", step_command(flow, "implement")),
			  "on what would be shipped, %s", text);
}

static struct outcome complete_report(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	return confidence_has_report(flow->arena, &flow->run) ? (struct outcome){ 0 } : report_commit(flow);
}

struct outcome ship_run(struct flow *flow, enum clearance granted)
{
	/* What leaves the machine is judged again: the base branch may have brought another config, and a
	 * hook of git's more than the archive. */
	static struct outcome (*const steps[])(const struct shipment *) = {
		admit,	record_waiver, ship_bring_in_base, verify, complete_report, ship_archive,
		verify, admit,	       ship_publish,
	};
	if (ship_is_over(flow))
		return (struct outcome){ .message = flow->run.shipped };

	struct outcome outcome = flow_refresh(flow);
	if (outcome_ok(&outcome))
		outcome = ship_post_owed_review(flow);
	struct shipment shipment = {
		flow, granted, remote_find(flow->arena, flow->repo->root, str_of(flow->run.base_branch).ptr)
	};
	for (size_t i = 0; i < COUNT_OF(steps) && outcome_ok(&outcome); i++)
		outcome =
			halt_is_on(flow->arena, flow->repo) ? flow_halted(flow->arena) : steps[i](&shipment);
	if (!outcome_ok(&outcome))
		journal_append(flow->arena, flow->repo,
			       &(struct journal_entry){ "ship", .subject = flow->run.change,
							.verdict = outcome.verdict, .rule = outcome.rule,
							.message = outcome.message,
							.config_hash = flow->config.hash },
			       NULL);
	return outcome;
}

struct outcome ship_forget_pending(struct flow *flow)
{
	flow->run.pending = NULL;
	struct outcome outcome =
		flow_save(flow, "resume", APPROVE, "a commit that was begun is left for later");
	return outcome_ok(&outcome) ? flow_refresh(flow) : outcome;
}

struct outcome ship_recover(struct flow *flow)
{
	const struct run *run = &flow->run;
	if (!run->head || run->shipped)
		return (struct outcome){ 0 };
	if (!run->pending)
		return run->verified && !run->at_work ? ship_recover_merge(flow) : (struct outcome){ 0 };
	if (same(run->pending, RUN_REPORT_FILE))
		return report_is_all_that_changed(flow) ? report_commit(flow) : ship_forget_pending(flow);
	return ship_recover_archive(flow);
}
