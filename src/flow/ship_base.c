/* Bringing the base branch into a run's, so that what is checked is what would be merged. */
#include "base/text.h"
#include "core/git.h"
#include "flow/report.h"
#include "flow/ship_steps.h"

#define MAX_NAMED 400

static const char *base_name(const struct shipment *shipment)
{
	const struct flow *flow = shipment->flow;
	return shipment->remote.name
		       ? str_format(flow->arena, "%s/%s", shipment->remote.name, flow->run.base_branch)
		       : flow->run.base_branch;
}

static bool has_usable_config(const struct flow *flow, const char *commit)
{
	struct config config;
	return run_load_config(flow->arena, flow->repo, commit, &config, &(struct findings){ 0 });
}

/* The review holds across a merge that git made by itself, but the checks must run again. */
static struct outcome take_merge(struct flow *flow, const char *merge, const char *tip, bool by_hand)
{
	struct run *run = &flow->run;
	const char *before = run->head, *verified = run->verified;
	run->head = merge;
	if (by_hand) {
		run->reported = NULL;
	} else {
		report_carry_measures(run, before);
		run->verified = verified;
		run->merged = merge;
	}
	if (flow_is_ancestor(flow, run->base, tip))
		run->base = tip;
	struct outcome outcome =
		flow_save(flow, "ship-base", APPROVE,
			  str_format(flow->arena, "%s was merged in%s", tip, by_hand ? " by hand" : ""));
	return outcome_ok(&outcome) ? flow_refresh(flow) : outcome;
}

static struct outcome merge_in(const struct shipment *shipment, const char *tip)
{
	struct flow *flow = shipment->flow;
	struct arena *arena = flow->arena;
	const char *name = base_name(shipment);
	const char *message = str_format(arena, "Merge %s into %s\n\nRein-Change: %s", name, flow->run.branch,
					 flow->run.change);
	progress_doing(&flow->asker.progress, "bringing in %s", name);
	const char *complaint = remote_git(&shipment->remote,
					   WORDS("merge", "--quiet", "--no-ff", "--commit", "--no-squash",
						 "--no-edit", "--no-overwrite-ignore", "-m", message, tip));
	const char *head = complaint ? NULL : flow_git(flow, WORDS("rev-parse", "HEAD"));
	if (head) {
		progress_say(&flow->asker.progress, "Brought in %s.", name);
		return take_merge(flow, head, tip, false);
	}
	struct strings conflicts = { 0 };
	git_names(arena, flow->repo->root, WORDS("diff", "--name-only", "-z", "--diff-filter=U"), &conflicts,
		  NULL);
	/* The tree was clean, so this loses nothing. */
	flow_git(flow, WORDS("merge", "--abort"));
	const char *fix = str_format(arena, "In %s run 'git merge %s', settle it and commit; then run %s.",
				     flow->repo->root, text_shell_quote(arena, name), ship_again(flow));
	if (!conflicts.len)
		return outcome_of(arena, REVISE, "merge", fix, "git did not merge %s:\n%s", name,
				  str_of(complaint).ptr);
	return outcome_of(arena, REVISE, "conflict", fix,
			  "the branch conflicts with %s in %s; it is as it was", name,
			  text_line(arena, str_of(strings_join(arena, &conflicts, ", ")), MAX_NAMED));
}

struct outcome ship_bring_in_base(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	/* Else a busy base branch would cost a push, CI and a review at each repeat. */
	if (same(run->head, run->archived) || same(run->head, run->pushed))
		return (struct outcome){ 0 };
	const char *ref = remote_ref(&shipment->remote, run->base_branch), *name = base_name(shipment),
		   *complaint = NULL;
	if (shipment->remote.name) {
		progress_doing(&flow->asker.progress, "fetching %s", name);
		complaint = remote_fetch(&shipment->remote, run->base_branch);
	}
	const char *tip = complaint ? NULL : flow_git(flow, WORDS("rev-parse", "--verify", "--quiet", ref));
	if (!tip)
		return outcome_of(
			arena, STALL, "base",
			str_format(arena, "See that git can reach it, then run %s.", ship_again(flow)),
			"cannot get the base branch %s%s%s", name, complaint ? ":\n" : "",
			str_of(complaint).ptr);
	if (shipment->remote.name && shipment->granted == CLEARANCE_AUTOMATIC &&
	    !flow_is_ancestor(flow, run->base, tip))
		return outcome_of(
			arena, BLOCKED, "base-unpushed",
			str_format(arena, "Push %s first, or a person adds --yes to %s.", run->base_branch,
				   ship_again(flow)),
			"the run began on commits that %s lacks, and the pull request would hold them", name);
	if (flow_is_ancestor(flow, tip, run->head))
		return (struct outcome){ 0 };
	if (flow_is_ancestor(flow, run->base, tip) && !has_usable_config(flow, tip))
		return outcome_of(arena, STALL, "base",
				  str_format(arena, "Mend it there, then run %s.", ship_again(flow)),
				  "the config on %s is missing or wrong", name);
	return merge_in(shipment, tip);
}

/* Where git is older than 2.38 it cannot tell, and the merge counts as made by hand. */
static bool is_clean_merge(const struct flow *flow, const char *tip)
{
	const char *tree = flow_git(flow, WORDS("merge-tree", "--write-tree", flow->run.head, tip));
	return tree && same(tree, flow_git(flow, WORDS("rev-parse", "HEAD^{tree}")));
}

struct outcome ship_recover_merge(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct str rest = str_of(flow_git(flow, WORDS("rev-list", "--parents", "--max-count=1", "HEAD"))),
		   head, first;
	if (!str_next(&rest, ' ', &head) || !str_next(&rest, ' ', &first) || !str_is(first, flow->run.head) ||
	    rest.len != first.len)
		return (struct outcome){ 0 };
	const char *tip = str_dup(arena, rest), *base = flow->run.base_branch;
	struct remote remote = remote_find(arena, flow->repo->root, base);
	if (!flow_is_ancestor(flow, tip, remote_ref(&remote, base)) || !has_usable_config(flow, tip))
		return (struct outcome){ 0 };
	return take_merge(flow, str_dup(arena, head), tip, !is_clean_merge(flow, tip));
}
