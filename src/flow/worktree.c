/*
 * A change's own branch and worktree. The place is saved before it is made, and the framing leaves its home
 * only once the record says that it is committed there, so each stage can be taken up after a kill.
 */
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "flow/parcel.h"
#include "flow/steps.h"

#define MAX_NAMED 5
#define CHECKOUT_TIMEOUT_MS 1800000

static struct outcome failed(struct arena *arena, const struct error *err)
{
	return outcome_of(arena, STALL, "git", "Mend that, and run it again; nothing is lost.", "%s",
			  err->message);
}

static const char *instead(const struct flow *flow, const char *first, const char *option)
{
	return str_format(flow->arena, "%s: rein worktree %s %s", first,
			  text_shell_quote(flow->arena, flow->run.change), option);
}

static const char *commit_of(const struct flow *flow, const char *name)
{
	return flow_git(flow, WORDS("rev-parse", "--quiet", "--verify", name));
}

static const char *tip_of(const struct flow *flow, const char *branch)
{
	return commit_of(flow, str_format(flow->arena, "refs/heads/%s", branch));
}

/* Whether `path` is a worktree of this repository with the run's branch. */
static bool is_made(const struct flow *flow, const char *path)
{
	const struct repo *repo = repo_find(flow->arena, path);
	return repo && same(repo->root, path) && same(repo->common_dir, flow->repo->common_dir) &&
	       same(git_line(flow->arena, path, WORDS("branch", "--show-current")), flow->run.branch);
}

/* Whether an earlier try made the branch, and nobody has committed on it since. */
static bool has_own_branch(const struct flow *flow)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	const char *tip = run->branch && run->base ? tip_of(flow, run->branch) : NULL;
	if (!tip)
		return false;
	const char *ours = str_format(arena, "--grep=Rein-Change: %s", run->change);
	return same(git_line(arena, flow->repo->root, WORDS("merge-base", run->base, tip)), run->base) &&
	       same(git_line(arena, flow->repo->root,
			     WORDS("rev-list", "--fixed-strings", "--invert-grep", ours, tip, "--not",
				   run->base)),
		    "");
}

static struct outcome check_home(const struct flow *flow, const struct parcel *parcel, bool allow_dirty)
{
	struct arena *arena = flow->arena;
	const char *config = flow->repo->config_file;
	if (!commit_of(flow, "HEAD"))
		return outcome_of(arena, REVISE, "worktree-unborn",
				  "Commit the project, with .harness/, and run it again.",
				  "the repository has no commit to start from");
	if (strings_have(&parcel->others, config) || !commit_of(flow, str_format(arena, "HEAD:%s", config)))
		return outcome_of(
			arena, REVISE, "worktree-config", "Commit it, and run it again.",
			"%s is not committed as it is, and a run is judged by its base commit's config",
			config);
	const char *metadata = path_join(arena, flow->run.folder, SPEC_METADATA);
	if (strings_have(&parcel->ignored, metadata))
		return outcome_of(arena, REVISE, "worktree-ignored",
				  str_format(arena, "Remove the line that this shows: git check-ignore -v %s",
					     text_shell_quote(arena, metadata)),
				  "git ignores %s, so the framing cannot be committed", flow->run.folder);
	if (parcel->others.len && !allow_dirty)
		return outcome_of(arena, REVISE, "worktree-dirty",
				  instead(flow, "Commit it first, or leave it here", "--allow-dirty"),
				  "the worktree would lack uncommitted work: %s",
				  text_some(arena, &parcel->others, MAX_NAMED));
	return (struct outcome){ 0 };
}

static struct outcome choose_branch(struct flow *flow, const char *wanted)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	const char *root = flow->repo->root, *branch = wanted	     ? wanted
						       : run->branch ? run->branch
								     : run->change;
	const char *base_branch = git_line(arena, root, WORDS("branch", "--show-current"));
	const char *other = instead(flow, "Choose another name", "--branch NAME");
	if (!base_branch || !*base_branch)
		return outcome_of(
			arena, REVISE, "worktree-detached",
			"Go to the branch that the change is meant for, with 'git switch BRANCH', and run it again.",
			"HEAD is on no branch, so the change would have none to be merged into");
	if (!same(git_line(arena, root, WORDS("check-ref-format", "--branch", branch)), branch))
		return outcome_of(arena, REVISE, "worktree-branch", other, "'%s' cannot name a branch",
				  text_line(arena, str_of(branch), 200));
	const char *taken = git_line(arena, root,
				     WORDS("for-each-ref", "--count=1", "--format=%(refname:lstrip=2)",
					   str_format(arena, "refs/heads/%s", branch),
					   str_format(arena, "refs/remotes/*/%s", branch)));
	if (taken && *taken)
		return outcome_of(arena, REVISE, "worktree-branch", other, "the branch %s exists already",
				  taken);
	run->branch = branch;
	run->base_branch = base_branch;
	run->base = commit_of(flow, "HEAD");
	return (struct outcome){ 0 };
}

/* Beside the main work tree, even if the change was framed in a linked one. */
static const char *usual_path(const struct flow *flow)
{
	const struct repo *repo = flow->repo;
	const char *project = same(path_name(repo->common_dir), ".git")
				      ? path_parent(flow->arena, repo->common_dir)
				      : repo->root;
	return str_format(flow->arena, "%s-%s", project, flow->run.change);
}

static struct outcome choose_path(struct flow *flow, const char *wanted)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	const char *path = path_resolve(arena, wanted	       ? wanted
					       : run->worktree ? run->worktree
							       : usual_path(flow));
	const char *inside = path_inside(flow->repo->root, path);
	const char *other = instead(flow, "Choose another folder", "--path DIR");
	if (file_exists(path) && (!file_is_dir(path) || dir_list(arena, path).len))
		return outcome_of(arena, REVISE, "worktree-path", other, "%s exists already", path);
	if (inside &&
	    !git_line(arena, flow->repo->root, WORDS("check-ignore", "--", str_format(arena, "%s/", inside))))
		return outcome_of(arena, REVISE, "worktree-path", other,
				  "%s is inside the project, and git does not ignore it", path);
	run->worktree = path;
	return (struct outcome){ 0 };
}

static struct outcome choose_place(struct flow *flow, const struct worktree_request *request)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	if (!has_own_branch(flow)) {
		struct outcome outcome = choose_branch(flow, request->branch);
		return outcome_ok(&outcome) ? choose_path(flow, request->path) : outcome;
	}
	bool has_folder = is_made(flow, run->worktree);
	if (request->branch && !same(request->branch, run->branch))
		return outcome_of(arena, REVISE, "worktree-begun", "Run it again without --branch.",
				  "an earlier try has made the branch %s", run->branch);
	if (has_folder && request->path && !same(path_resolve(arena, request->path), run->worktree))
		return outcome_of(arena, REVISE, "worktree-begun", "Run it again without --path.",
				  "an earlier try has made the folder %s", run->worktree);
	return has_folder ? (struct outcome){ 0 } : choose_path(flow, request->path);
}

/* git writes the index last, so without one the checkout was cut short, and may have left its lock. */
static bool check_out(const struct flow *flow, struct error *err)
{
	struct arena *arena = flow->arena;
	const struct repo *repo = repo_find(arena, flow->run.worktree);
	if (!repo)
		return error_fail(err, "%s is gone", flow->run.worktree);
	if (file_exists(path_join(arena, repo->git_dir, "index")))
		return true;
	unlink(path_join(arena, repo->git_dir, "index.lock"));
	struct proc_spec spec = git_spec(arena, repo->root,
					 WORDS("checkout", "--quiet", "--force", "--no-recurse-submodules"));
	spec.timeout_ms = CHECKOUT_TIMEOUT_MS;
	spec.dies_with_us = true;
	struct proc_result result = proc_run(arena, &spec);
	return git_succeeded(arena, &result, err);
}

static bool build(const struct flow *flow, const struct parcel *parcel, struct error *err)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	const char *root = flow->repo->root, *tip = tip_of(flow, run->branch);
	const char *commit = parcel_commit(parcel, tip ? tip : run->base, err);
	struct str out;
	if (!commit ||
	    (!tip && !git_run(arena, root, WORDS("branch", "--no-track", run->branch, commit), &out, err)))
		return false;
	/* Forced, since git may still remember a folder of this name that was deleted. */
	if (!is_made(flow, run->worktree) && !git_run(arena, root,
						      WORDS("worktree", "add", "--quiet", "--force",
							    "--no-checkout", run->worktree, run->branch),
						      &out, err))
		return false;
	if (!check_out(flow, err))
		return false;
	bool is_behind = tip && !same(tip, commit);
	return (!is_behind ||
		git_run(arena, run->worktree, WORDS("merge", "--quiet", "--ff-only", commit), &out, err)) &&
	       parcel_carry(parcel, err);
}

static struct outcome move(struct flow *flow, const struct worktree_request *request)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	const struct run before = *run;
	struct parcel parcel;
	struct error err;
	if (!parcel_find(flow, flow->repo, &parcel, &err))
		return failed(arena, &err);
	struct outcome outcome = check_home(flow, &parcel, request->allow_dirty || has_own_branch(flow));
	if (outcome_ok(&outcome))
		outcome = choose_place(flow, request);
	if (!outcome_ok(&outcome)) {
		*run = before;
		return outcome;
	}
	outcome = flow_save(flow, "worktree", APPROVE, str_format(arena, "making %s", run->worktree));
	if (!outcome_ok(&outcome))
		return outcome;
	if (!build(flow, &parcel, &err))
		return failed(arena, &err);
	if (!same(framing_read(arena, run->worktree, run->folder).hash, run->approved))
		return outcome_of(arena, STALL, "worktree-framing",
				  "Replace its links with plain files, have it approved, and run it again.",
				  "the framing in %s does not read as the approved one", run->worktree);
	run->moved = true;
	outcome =
		flow_save(flow, "worktree", APPROVE, str_format(arena, "the framing is on %s", run->branch));
	return outcome_ok(&outcome) ? flow_refresh(flow) : outcome;
}

static struct outcome leave_home(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	const struct repo *home = repo_find(arena, run->home);
	const char *head = commit_of(flow, "HEAD");
	struct strings kept = { 0 };
	struct parcel parcel;
	struct error err;
	if (!head)
		return outcome_of(arena, STALL, "git", "Check its branch out there, and run it again.",
				  "%s has no HEAD", run->worktree);
	if (home && same(home->root, run->home) &&
	    !(parcel_find(flow, home, &parcel, &err) && parcel_withdraw(&parcel, head, &kept, &err)))
		return failed(arena, &err);
	run->head = head;
	const char *note = kept.len ? str_format(arena, "\nEdited since, and so left in %s: %s", run->home,
						 text_some(arena, &kept, MAX_NAMED))
				    : "";
	struct outcome done = outcome_of(arena, APPROVE, "worktree", NULL, "%s is in %s, on the branch %s%s",
					 run->change, run->worktree, run->branch, note);
	struct outcome outcome = flow_save(flow, "worktree", APPROVE, done.message);
	if (outcome_ok(&outcome))
		outcome = flow_refresh(flow);
	return outcome_ok(&outcome) ? done : outcome;
}

struct outcome worktree_make(struct flow *flow, const struct worktree_request *request)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	if (run->head)
		return outcome_of(arena, APPROVE, "worktree", NULL, "%s is already in %s, on the branch %s",
				  run->change, run->worktree, run->branch);
	if (!flow_is_approved(flow))
		return outcome_of(arena, BLOCKED, "approval",
				  str_format(arena, "A person reads %s and types: rein approve %s",
					     run->folder, text_shell_quote(arena, run->change)),
				  "the framing of %s %s", run->change,
				  run->approved ? "has changed since it was approved" : "is not approved");
	struct outcome outcome = run->moved ? (struct outcome){ 0 } : move(flow, request);
	return outcome_ok(&outcome) ? leave_home(flow) : outcome;
}
