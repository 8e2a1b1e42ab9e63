/* What shipping does on GitHub. It asks what is there before it makes anything, as a kill may have come
 * between a step and its record. */
#include <ctype.h>

#include "base/text.h"
#include "flow/report.h"
#include "flow/ship_steps.h"
#include "flow/step.h"
#include "flow/steps.h"

#define MAX_TITLE 100

static struct outcome gh_failed(const struct flow *flow, const struct error *err)
{
	return outcome_of(flow->arena, STALL, "gh",
			  str_format(flow->arena, "See 'gh auth status', then run %s.", ship_again(flow)),
			  "%s", err->message);
}

static struct outcome stop_at_branch(struct flow *flow, const char *why)
{
	const struct run *run = &flow->run;
	return ship_end(flow, str_format(flow->arena,
					 "the branch %s is ready to merge into %s; nothing was pushed, as %s",
					 run->branch, run->base_branch, why));
}

/* Sets `url` to the branch's open pull request, if it has one. */
static bool find_open(const struct flow *flow, const char *repository, const char **url, struct error *err)
{
	json_object *list =
		gh_json(flow->arena, flow->repo->root,
			WORDS("pr", "list", str_format(flow->arena, "--head=%s", flow->run.branch),
			      "--json=url,isCrossRepository", repository),
			err);
	for (size_t i = 0; i < json_length(list); i++)
		if (!json_get_bool(json_at(list, i), "isCrossRepository"))
			*url = json_get_string(json_at(list, i), "url");
	return list;
}

static struct outcome push(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	if (same(run->pushed, run->head))
		return (struct outcome){ 0 };
	progress_doing(&flow->asker.progress, "pushing %s", run->branch);
	/* The commit that was judged, and not whatever the branch holds by now. */
	const char *complaint = remote_push(&shipment->remote, run->head, run->branch);
	if (complaint)
		return outcome_of(arena, STALL, "push",
				  str_format(arena, "rein never forces a push. Mend that, then run %s.",
					     ship_again(flow)),
				  "git did not push %s:\n%s", run->branch, complaint);
	run->pushed = run->head;
	run->pushed_rounds = run->rounds;
	run->shipped = NULL;
	progress_say(&flow->asker.progress, "Pushed %s to %s.", run->branch, shipment->remote.name);
	return flow_save(flow, "ship-push", APPROVE, run->head);
}

/* Only its words: on a squash merge the title becomes a commit, in which "#1" could close an issue. */
static const char *title_of(struct arena *arena, const char *change)
{
	char *title = str_dup(arena, str_of(change));
	for (char *c = title; *c; c++)
		if (isascii((unsigned char)*c) && !isalnum((unsigned char)*c))
			*c = ' ';
	title[0] = (char)toupper((unsigned char)title[0]);
	return text_line(arena, str_of(title), MAX_TITLE);
}

static struct outcome open_draft(struct flow *flow, const char *repository, const char *url)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	struct error err;
	run->pull_request = url;
	if (!url) {
		struct gh_draft draft = { repository, run->branch, run->base_branch,
					  title_of(arena, run->change), report_pull_request(flow) };
		if (!(run->pull_request = gh_open_draft(arena, flow->repo->root, &draft, &err)))
			return gh_failed(flow, &err);
	}
	run->stall = NULL; /* whatever kept it from coming this far */
	progress_say(&flow->asker.progress, url ? "Found %s." : "Opened %s as a draft.", run->pull_request);
	return flow_save(flow, "ship-pull-request", APPROVE, run->pull_request);
}

static struct outcome stays_draft(const struct flow *flow, enum verdict verdict, const char *rule,
				  const char *fix, const char *why)
{
	return outcome_of(flow->arena, verdict, rule, fix, "%s stays a draft: %s", flow->run.pull_request,
			  why);
}

/* It goes on if no check has run, as the review is still worth having. */
static struct outcome await_ci(struct flow *flow, struct ci *ci)
{
	struct arena *arena = flow->arena;
	struct outcome outcome = ship_await_ci(flow, ci);
	if (outcome_ok(&outcome) && ci->state == CI_RED)
		return stays_draft(
			flow, REVISE, "ci-red",
			str_format(
				arena,
				"Commit a fix in %s and run 'rein implement %s'; or rerun CI, and then %s.",
				flow->repo->root, text_shell_quote(arena, flow->run.change),
				ship_again(flow)),
			ci->summary);
	if (outcome_ok(&outcome) && ci->state == CI_PENDING)
		return stays_draft(
			flow, STALL, "ci-timeout",
			str_format(arena, "Run %s to wait for another 'ship.ci_minutes'.", ship_again(flow)),
			ci->summary);
	return outcome;
}

static struct outcome review_afresh(struct flow *flow, const struct ci *ci)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	struct error err;
	if (!confidence_has_fresh_review(run)) {
		struct outcome outcome = review_round(flow);
		if (!confidence_has_fresh_review(run))
			return stays_draft(
				flow, outcome_ok(&outcome) ? ABSTAIN : outcome.verdict,
				outcome.rule ? outcome.rule : "review",
				str_format(arena, "Run %s again, or review it yourself and mark it ready.",
					   ship_again(flow)),
				outcome.message ? outcome.message : "it has had no review");
	}
	if (same(run->commented, run->head))
		return (struct outcome){ 0 };
	if (!gh_comment_once(arena, flow->repo->root, run->pull_request,
			     str_format(arena, "ship %s", run->head), report_comment(flow, ci->summary),
			     &err))
		return gh_failed(flow, &err);
	run->commented = run->head;
	progress_say(&flow->asker.progress, "Posted the review.");
	return flow_save(flow, "ship-comment", APPROVE, run->head);
}

struct outcome ship_post_owed_review(struct flow *flow)
{
	const struct run *run = &flow->run;
	struct ci ci;
	if (!run->pull_request || !confidence_has_fresh_review(run) || same(run->commented, run->head))
		return (struct outcome){ 0 };
	struct outcome outcome = ship_await_ci(flow, &ci);
	return outcome_ok(&outcome) ? review_afresh(flow, &ci) : outcome;
}

static struct outcome mark_ready(struct flow *flow, struct ci *ci)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	struct error err;
	size_t blockers = remarks_count(&run->remarks, REMARK_OPEN, SEVERITY_IMPORTANT);
	if (blockers)
		return stays_draft(flow, REVISE, "open-findings",
				   str_format(arena, "%s '%s'; or mark it ready yourself.",
					      step_has_rounds_left(flow) ? "Have them fixed with"
									 : "Commit a fix and run",
					      step_command(flow, "implement")),
				   str_format(arena, "its review has %s",
					      text_count(arena, blockers, "blocking or important finding")));
	/* A quick check can be green before a slow one is even listed. */
	struct outcome outcome = ci->state == CI_GREEN ? await_ci(flow, ci) : (struct outcome){ 0 };
	if (!outcome_ok(&outcome))
		return outcome;
	if (ci->state != CI_GREEN)
		return stays_draft(
			flow, ABSTAIN, "ci-none",
			"Mark it ready yourself. 'rein init --ci github' adds CI for the next one.",
			ci->summary);
	if (ci->is_draft &&
	    !gh_run(arena, flow->repo->root, WORDS("pr", "ready", "--", run->pull_request), NULL, NULL, &err))
		return gh_failed(flow, &err);
	return ship_end(flow, str_format(arena, "%s is ready for review", run->pull_request));
}

/* Ends the run if the pull request that it has is no longer open. */
static struct outcome check_open(struct flow *flow, bool *is_open)
{
	struct arena *arena = flow->arena;
	const char *url = flow->run.pull_request;
	struct error err;
	json_object *view =
		gh_json(arena, flow->repo->root, WORDS("pr", "view", "--json=state", "--", url), &err);
	const char *state = json_get_string(view, "state");
	if ((*is_open = same(state, "OPEN")))
		return (struct outcome){ 0 };
	if (!view)
		return gh_failed(flow, &err);
	if (same(state, "MERGED"))
		return ship_end(flow, str_format(arena, "%s has been merged%s", url,
						 same(flow->run.pushed, flow->run.head)
							 ? ""
							 : ", without the branch's last commits"));
	return outcome_of(arena, BLOCKED, "pull-request-closed",
			  str_format(arena, "To go on, a person reopens it and runs %s.", ship_again(flow)),
			  "%s has been closed", url);
}

static struct outcome deliver(const struct shipment *shipment, const char *repository, const char *url)
{
	struct flow *flow = shipment->flow;
	struct ci ci;
	struct outcome outcome = push(shipment);
	if (outcome_ok(&outcome) && !flow->run.pull_request)
		outcome = open_draft(flow, repository, url);
	if (outcome_ok(&outcome))
		outcome = await_ci(flow, &ci);
	if (!outcome_ok(&outcome))
		return outcome;
	progress_say(&flow->asker.progress, "CI: %s.", ci.summary);
	outcome = review_afresh(flow, &ci);
	return outcome_ok(&outcome) ? mark_ready(flow, &ci) : outcome;
}

struct outcome ship_publish(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	const char *url = NULL;
	struct error err;
	bool is_open;
	if (!shipment->remote.name)
		return stop_at_branch(flow, "there is no remote");
	if (flow->run.pull_request) {
		struct outcome outcome = check_open(flow, &is_open);
		return is_open ? deliver(shipment, NULL, NULL) : outcome;
	}
	if (shipment->remote.is_local)
		return stop_at_branch(flow, "the remote is not on GitHub");
	const char *repository = remote_gh_option(&shipment->remote);
	if (find_open(flow, repository, &url, &err))
		return deliver(shipment, repository, url);
	if (flow->run.pushed)
		return gh_failed(flow, &err);
	if (gh_absence(&err))
		return stop_at_branch(flow, gh_absence(&err));
	return outcome_of(flow->arena, STALL, "gh", gh_failed(flow, &err).fix,
			  "the branch %s is ready to merge, but not pushed: %s", flow->run.branch,
			  err.message);
}
