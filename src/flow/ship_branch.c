/* What shipping does with git: the base branch comes in, the change is archived, the branch goes out. */
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "core/secret.h"
#include "flow/judge.h"
#include "flow/report.h"
#include "flow/ship_steps.h"
#include "flow/steps.h"
#include "sensors/diff.h"
#include "spec/archive.h"
#include "spec/report.h"

#define SLOW_GIT_MS 600000 /* it uses the network, or runs the user's hooks */
#define MAX_NAMED 400
#define MAX_FINDINGS 10

const char *ship_complaint(const struct flow *flow, const char *const *args)
{
	struct arena *arena = flow->arena;
	struct proc_spec spec = git_spec(arena, flow->repo->root, args);
	spec.merge_output = true;
	spec.timeout_ms = SLOW_GIT_MS;
	struct proc_result result = proc_run(arena, &spec);
	if (proc_ok(&result))
		return NULL;
	if (result.end == PROC_TIMED_OUT)
		return "git did not answer in time";
	return str_dup(arena,
		       str_trim(text_tail(secret_mask(arena, text_plain(arena, result.out)), 20, 2 * KB)));
}

static bool is_ancestor(const struct flow *flow, const char *commit, const char *of)
{
	return flow_git(flow, WORDS("merge-base", "--is-ancestor", commit, of));
}

void ship_find_remote(struct shipment *shipment)
{
	const struct flow *flow = shipment->flow;
	struct arena *arena = flow->arena;
	struct strings remotes = { 0 };
	struct str list = str_of(flow_git(flow, WORDS("remote")));
	for (struct str name; str_next_line(&list, &name);)
		strings_add(arena, &remotes, str_dup(arena, name));
	if (!remotes.len)
		return;
	const char *base = str_of(flow->run.base_branch).ptr;
	const char *tracked = flow_git(flow, WORDS("config", str_format(arena, "branch.%s.remote", base)));
	shipment->remote = tracked && strings_have(&remotes, tracked) ? tracked
			   : strings_have(&remotes, "origin")	      ? "origin"
								      : remotes.items[0];
	shipment->url = flow_git(flow, WORDS("remote", "get-url", "--push", "--", shipment->remote));
	const char *address = flow_git(flow, WORDS("remote", "get-url", "--", shipment->remote));
	if (!shipment->url || !address)
		shipment->remote = NULL;
	else if (remotes.len > 1)
		shipment->repository = str_format(arena, "--repo=%s", address);
	shipment->is_local = address && (!strchr(address, ':') || str_starts(str_of(address), "file:"));
}

static const char *base_ref(const struct shipment *shipment)
{
	const struct flow *flow = shipment->flow;
	return shipment->remote ? str_format(flow->arena, "refs/remotes/%s/%s", shipment->remote,
					     flow->run.base_branch)
				: str_format(flow->arena, "refs/heads/%s", flow->run.base_branch);
}

static const char *base_name(const struct shipment *shipment)
{
	const struct flow *flow = shipment->flow;
	return shipment->remote ? str_format(flow->arena, "%s/%s", shipment->remote, flow->run.base_branch)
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
	if (is_ancestor(flow, run->base, tip))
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
	const char *complaint =
		ship_complaint(flow, WORDS("merge", "--quiet", "--no-ff", "--commit", "--no-squash",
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
	if (!run->base_branch || same(run->head, run->archived) || same(run->head, run->pushed))
		return (struct outcome){ 0 };
	const char *ref = base_ref(shipment), *name = base_name(shipment), *complaint = NULL;
	if (shipment->remote) {
		progress_doing(&flow->asker.progress, "fetching %s", name);
		complaint = ship_complaint(
			flow, WORDS("fetch", "--quiet", "--no-tags", "--", shipment->url,
				    str_format(arena, "+refs/heads/%s:%s", run->base_branch, ref)));
	}
	const char *tip = complaint ? NULL : flow_git(flow, WORDS("rev-parse", "--verify", "--quiet", ref));
	if (!tip)
		return outcome_of(
			arena, STALL, "base",
			str_format(arena, "See that git can reach it, then run %s.", ship_again(flow)),
			"cannot get the base branch %s%s%s", name, complaint ? ":\n" : "",
			str_of(complaint).ptr);
	if (shipment->remote && shipment->granted == CLEARANCE_AUTOMATIC &&
	    !is_ancestor(flow, run->base, tip))
		return outcome_of(
			arena, BLOCKED, "base-unpushed",
			str_format(arena, "Push %s first, or a person adds --yes to %s.", run->base_branch,
				   ship_again(flow)),
			"the run began on commits that %s lacks, and the pull request would hold them", name);
	if (is_ancestor(flow, tip, run->head))
		return (struct outcome){ 0 };
	if (is_ancestor(flow, run->base, tip) && !has_usable_config(flow, tip))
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

static struct outcome recover_merge(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct str rest = str_of(flow_git(flow, WORDS("rev-list", "--parents", "--max-count=1", "HEAD"))),
		   head, first;
	if (!str_next(&rest, ' ', &head) || !str_next(&rest, ' ', &first) || !str_is(first, flow->run.head) ||
	    rest.len != first.len)
		return (struct outcome){ 0 };
	struct shipment shipment = { flow };
	const char *tip = str_dup(arena, rest);
	ship_find_remote(&shipment);
	if (!is_ancestor(flow, tip, base_ref(&shipment)) || !has_usable_config(flow, tip))
		return (struct outcome){ 0 };
	return take_merge(flow, str_dup(arena, head), tip, !is_clean_merge(flow, tip));
}

struct outcome ship_verify(const struct shipment *shipment)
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
	return outcome_of(
		arena, REVISE, "red-checks",
		str_format(arena, "Have it mended: rein implement %s", text_shell_quote(arena, run->change)),
		"on what would be shipped, %s", text);
}

static bool only_archiving_changed(const struct flow *flow, const char *since, const char *from)
{
	struct strings paths = { 0 };
	if (!diff_paths_since(flow->arena, flow->repo, since, &paths, NULL))
		return false;
	vec_each(path, &paths)
		if (!path_inside(from, *path) && !path_inside(flow->run.folder, *path) &&
		    !path_inside(SPEC_MAIN_DIR, *path))
			return false;
	return true;
}

/* What lies in those folders is confidence's to judge: by the framing's hash, and by the tamper sensor. */
static struct outcome commit_archive(struct flow *flow)
{
	struct run *run = &flow->run;
	const char *before = run->head, *from = run->folder;
	run->folder = run->pending;
	run->pending = NULL;
	struct outcome outcome = { 0 };
	if (only_archiving_changed(flow, before, from))
		outcome = flow_commit(flow, "chore", str_format(flow->arena, "Archive %s", run->change),
				      "Its deltas become part of the main specs.");
	if (!same(run->head, before) && only_archiving_changed(flow, before, from)) {
		report_carry_measures(run, before);
		run->archived = run->head;
	}
	struct outcome saved = flow_save(flow, "ship-archive", outcome.verdict, run->folder);
	if (outcome_ok(&saved))
		saved = flow_refresh(flow);
	return outcome_ok(&outcome) ? saved : outcome;
}

static struct outcome cannot_archive(const struct flow *flow, enum verdict verdict, const char *why)
{
	return outcome_of(flow->arena, verdict, "archive",
			  str_format(flow->arena, "Mend that, then run %s.", ship_again(flow)),
			  "the change cannot be archived:\n%.*s", STR_ARG(str_trim(str_of(why))));
}

static struct outcome move_to_archive(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct error err;
	struct outcome outcome = flow_refresh(flow);
	if (!outcome_ok(&outcome))
		return outcome;
	if (!flow->framing.project)
		return cannot_archive(flow, REVISE, "its folder is gone");
	struct spec_change change = flow->framing.change;
	struct spec_archive archive = spec_archive_plan(arena, flow->framing.project, &change);
	/* A run cannot be renamed, so it makes way for a change of its name that was archived today. */
	for (int number = 2; file_exists(repo_path(arena, flow->repo, archive.destination)); number++) {
		change.name = str_format(arena, "%s-%d", flow->run.change, number);
		archive = spec_archive_plan(arena, flow->framing.project, &change);
	}
	struct buf text = { .arena = arena };
	findings_format(&text, &archive.refusals, MAX_FINDINGS);
	if (archive.refusals.len)
		return cannot_archive(flow, REVISE, buf_cstr(&text));
	vec_each(note, &archive.notes)
		if (same(note->rule, SPEC_RULE_PURPOSE))
			progress_say(&flow->asker.progress, "%s: %s. %s", note->file, note->message,
				     note->fix);
	flow->run.pending = archive.destination;
	outcome = flow_save(flow, "ship-archive-begun", APPROVE, archive.destination);
	if (outcome_ok(&outcome) && !spec_archive_apply(arena, flow->framing.project, &archive, &err))
		return cannot_archive(flow, STALL, err.message);
	return outcome;
}

/* A commit's hooks may want the lock too, so it is never held across one. */
static struct outcome with_specs_locked(struct flow *flow, struct outcome (*step)(struct flow *))
{
	struct error err;
	int lock = spec_archive_lock(flow->arena, flow->repo->root, &err);
	if (lock < 0)
		return cannot_archive(flow, STALL, err.message);
	struct outcome outcome = step ? step(flow) : (struct outcome){ 0 };
	close(lock);
	return outcome;
}

struct outcome ship_archive(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	if (path_inside(SPEC_ARCHIVE_DIR, flow->run.folder))
		return (struct outcome){ 0 };
	struct outcome outcome = with_specs_locked(flow, move_to_archive);
	if (outcome_ok(&outcome) && (outcome = commit_archive(flow)).verdict == APPROVE)
		progress_say(&flow->asker.progress, "Archived it as %s.", flow->run.folder);
	return outcome;
}

static struct outcome forget_pending(struct flow *flow)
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
		return run->verified && run->base_branch && !run->at_work ? recover_merge(flow)
									  : (struct outcome){ 0 };
	if (same(run->pending, RUN_REPORT_FILE))
		return report_is_all_that_changed(flow) ? report_commit(flow) : forget_pending(flow);
	struct outcome outcome = with_specs_locked(flow, NULL); /* undoes half an archiving */
	if (!outcome_ok(&outcome))
		return outcome;
	return file_is_dir(repo_path(flow->arena, flow->repo, run->folder)) ? forget_pending(flow)
									    : commit_archive(flow);
}

struct outcome ship_push(const struct shipment *shipment)
{
	struct flow *flow = shipment->flow;
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	if (same(run->pushed, run->head))
		return (struct outcome){ 0 };
	progress_doing(&flow->asker.progress, "pushing %s", run->branch);
	/* The commit that was judged, and not whatever the branch holds by now. */
	const char *complaint =
		ship_complaint(flow, WORDS("push", "--quiet", "--no-follow-tags", "--", shipment->remote,
					   str_format(arena, "%s:refs/heads/%s", run->head, run->branch)));
	if (complaint)
		return outcome_of(arena, STALL, "push",
				  str_format(arena, "rein never forces a push. Mend that, then run %s.",
					     ship_again(flow)),
				  "git did not push %s:\n%s", run->branch, complaint);
	run->pushed = run->head;
	run->pushed_rounds = run->rounds;
	run->shipped = NULL;
	progress_say(&flow->asker.progress, "Pushed %s to %s.", run->branch, shipment->remote);
	return flow_save(flow, "ship-push", APPROVE, run->head);
}
