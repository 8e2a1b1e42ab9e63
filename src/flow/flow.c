#include "flow/flow.h"

#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "flow/ship.h"
#include "records/halt.h"

/* `from` comes first. */
static struct strings work_trees(struct arena *arena, const struct repo *from)
{
	struct strings roots = strings_of(arena, WORDS(from->root));
	struct str list = { 0 };
	if (file_exists(path_join(arena, from->common_dir, "worktrees")))
		git_run(arena, from->root, WORDS("worktree", "list", "--porcelain"), &list, NULL);
	for (struct str line; str_next_line(&list, &line);)
		if (str_skip(&line, "worktree "))
			strings_add_new(arena, &roots, str_dup(arena, line));
	return roots;
}

struct strings flow_changes(struct arena *arena, const struct repo *from)
{
	struct strings names = run_names(arena, from), roots = work_trees(arena, from);
	vec_each(root, &roots) {
		const struct spec_project *project = spec_open(arena, *root);
		struct strings folders =
			project ? spec_list_folders(arena, project, SPEC_CHANGES_DIR) : (struct strings){ 0 };
		vec_each(folder, &folders)
			if (!same(*folder, SPEC_ARCHIVE_DIR))
				strings_add(arena, &names, path_name(*folder));
	}
	strings_sort(&names);
	return names;
}

/* The work tree that has the folder of an active change, by preference `likely`, which may be NULL. */
static const char *find_home(struct arena *arena, const struct repo *from, const char *change,
			     const char *likely)
{
	const char *folder = path_join(arena, SPEC_CHANGES_DIR, change);
	if (likely && file_is_dir(path_join(arena, likely, folder)))
		return likely;
	struct strings roots = work_trees(arena, from);
	vec_each(root, &roots)
		if (file_is_dir(path_join(arena, *root, folder)))
			return *root;
	return NULL;
}

static bool has_branch(struct arena *arena, const struct repo *from, const struct run *run)
{
	return git_line(
		arena, from->root,
		WORDS("rev-parse", "--quiet", "--verify", str_format(arena, "refs/heads/%s", run->branch)));
}

/* Deleting both is how a person gives a run up. */
static bool is_dropped(struct arena *arena, const struct repo *from, const struct run *run)
{
	return run->head && !run->shipped && !file_is_dir(run->worktree) && !has_branch(arena, from, run);
}

static bool is_over(struct arena *arena, const struct repo *from, const char *change)
{
	struct run run;
	return run_load(arena, from, change, &run, NULL) &&
	       (!run.worktree || (run.shipped && !file_is_dir(run.worktree)) ||
		is_dropped(arena, from, &run)) &&
	       !find_home(arena, from, change, from->root);
}

struct strings flow_open_changes(struct arena *arena, const struct repo *from)
{
	struct strings all = flow_changes(arena, from), open = { 0 };
	vec_each(change, &all)
		if (!is_over(arena, from, *change))
			strings_add(arena, &open, *change);
	return open;
}

struct outcome flow_halted(struct arena *arena)
{
	return outcome_of(arena, STALL, "halt", "A person lifts that with 'rein halt --lift'.",
			  "rein is halted");
}

static struct outcome unknown_change(struct arena *arena, const struct repo *from, const char *change)
{
	struct strings names = flow_changes(arena, from);
	const char *nearest = strings_nearest(&names, change);
	return outcome_misuse(outcome_of(
		arena, ABSTAIN, "change",
		nearest ? str_format(arena, "Did you mean '%s'?", text_line(arena, str_of(nearest), 200))
			: "'rein status' lists the changes, and 'rein triage REQUEST' opens one.",
		"there is no change '%s'", text_line(arena, str_of(change), 200)));
}

static struct outcome take_lock(struct flow *flow, const struct repo *from, const char *change)
{
	struct arena *arena = flow->arena;
	struct error err;
	if (halt_is_on(arena, from))
		return flow_halted(arena);
	if ((flow->lock = run_lock(arena, from, change, &err)) >= 0)
		return (struct outcome){ 0 };
	if (err.code == EWOULDBLOCK)
		return outcome_of(arena, BLOCKED, "run-live",
				  "Follow it with 'rein status', or stop it with 'rein halt'.",
				  "another rein is already running %s", change);
	if (error_is_no_room(&err))
		return outcome_unwritten(arena, "run-record", &err);
	return outcome_of(arena, STALL, FLOW_READ_ONLY_RULE, "Run this where git's folder can be written.",
			  "%s", err.message);
}

/* A framing that was committed before its run stays on the base branch until the run's is merged. */
static bool is_left_over(struct arena *arena, const char *home, const struct repo *from,
			 const struct run *run)
{
	const char *folder = path_join(arena, SPEC_CHANGES_DIR, run->change);
	return !file_is_dir(path_join(arena, home, run->folder)) && has_branch(arena, from, run) &&
	       git_line(arena, home,
			WORDS("cat-file", "-e", str_format(arena, "%s:%s", run->base, folder))) &&
	       git_line(arena, home,
			WORDS("--literal-pathspecs", "diff", "--quiet", run->base, "--", folder));
}

/* Whether the folder in `home`, which may be NULL, is a new change. */
static struct outcome check_dropped(struct arena *arena, const char *home, const struct run *run)
{
	if (!home)
		return outcome_misuse(outcome_of(
			arena, ABSTAIN, "change",
			str_format(arena,
				   "To bring it back: git worktree prune && git worktree add -b %s %s %s",
				   text_shell_quote(arena, run->branch),
				   text_shell_quote(arena, run->worktree), run->head),
			"there is no change '%s' any more: its worktree and its branch were deleted",
			run->change));
	if (run->reported && file_exists(str_format(arena, "%s/%s/" RUN_REPORT_FILE, home, run->folder)))
		return outcome_of(arena, ABSTAIN, "unarchived",
				  str_format(arena, "Archive it in %s: rein change archive %s", home,
					     text_shell_quote(arena, run->change)),
				  "%s was merged without 'rein ship', and is not archived", run->change);
	return (struct outcome){ 0 };
}

/* A run that is over makes way for a new change of the same name, and one that never began ends with its
 * folder. */
static struct outcome find_run(struct flow *flow, const struct repo *from, const char *change)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	struct error err;
	bool recorded = run_load(arena, from, change, run, &err);
	if (!recorded && err.code != ENOENT)
		return outcome_of(arena, STALL, "run-record",
				  "Move that file away to start the run afresh; its commits stay.", "%s",
				  err.message);
	bool shipped = recorded && run->shipped, dropped = recorded && is_dropped(arena, from, run);
	if (recorded && run->worktree && !dropped && (!shipped || same(from->root, run->worktree)))
		return (struct outcome){ 0 };
	const char *home = find_home(arena, from, change, recorded ? run->home : NULL);
	if (shipped && (!home || is_left_over(arena, home, from, run)))
		return (struct outcome){ 0 };
	struct outcome outcome = dropped ? check_dropped(arena, home, run)
				 : home	 ? (struct outcome){ 0 }
					 : unknown_change(arena, from, change);
	if (!outcome_ok(&outcome))
		return outcome;
	if (!recorded || shipped || dropped)
		*run = run_new(arena, change);
	run->home = home;
	return (struct outcome){ 0 };
}

static struct outcome open_change(struct flow *flow, const char *change, enum flow_access access)
{
	struct arena *arena = flow->arena;
	const struct repo *from = flow->repo;
	if (!change[0] || change[0] == '.' || strchr(change, '/') || same(change, "archive"))
		return unknown_change(arena, from, change);
	struct outcome outcome = find_run(flow, from, change);
	/* The first look keeps a mistyped name from leaving a lock behind; the second is the one that counts.
	 */
	if (outcome_ok(&outcome) && access == FLOW_WRITE &&
	    (outcome = take_lock(flow, from, change)).verdict == APPROVE)
		outcome = find_run(flow, from, change);
	if (outcome_ok(&outcome))
		outcome = flow_refresh(flow);
	flow->asker = (struct asker){ arena, flow->repo, &flow->config, .subject = change };
	ask_start_budget(&flow->asker);
	return outcome_ok(&outcome) && access == FLOW_WRITE ? ship_recover(flow) : outcome;
}

struct outcome flow_open(struct arena *arena, const struct repo *from, const char *change,
			 enum flow_access access, struct flow *flow)
{
	*flow = (struct flow){ arena, from, .lock = -1 };
	return open_change(flow, change, access);
}

struct outcome flow_glance(struct arena *arena, const struct repo *from, const char *change,
			   const struct spec_project *specs, struct flow *flow)
{
	*flow = (struct flow){ arena, from, .lock = -1, .specs = specs };
	return open_change(flow, change, FLOW_READ);
}

void flow_close(struct flow *flow)
{
	if (flow->lock >= 0)
		close(flow->lock);
	flow->lock = -1;
}

/* The one that a person brings back has not been set up. */
static struct outcome lose_worktree(struct flow *flow)
{
	struct arena *arena = flow->arena;
	struct run *run = &flow->run;
	if (flow->lock >= 0 && run->set_up) {
		run->set_up = false;
		flow_save(flow, "worktree-gone", STALL, run->worktree);
	}
	const char *place = text_shell_quote(arena, run->worktree);
	const char *now = flow_git(flow, WORDS("for-each-ref", "--format=%(worktreepath)",
					       str_format(arena, "refs/heads/%s", run->branch)));
	const struct repo *holder = now && file_is_dir(now) ? repo_find(arena, now) : NULL;
	const char *add = str_format(arena, "git worktree prune && git worktree add %s %s", place,
				     text_shell_quote(arena, run->branch));
	const char *fix =
		!holder ? str_format(arena,
				     "Bring it back: %s\nOr give the run up, by deleting its branch too.",
				     add)
		: same(holder->git_dir, holder->common_dir)
			? str_format(arena, "Switch %s to another branch, then: %s", now, add)
			: str_format(arena, "Move it back: git worktree move %s %s",
				     text_shell_quote(arena, now), place);
	return outcome_of(arena, STALL, "worktree-gone", fix, "the worktree %s is gone", run->worktree);
}

static struct outcome load_config(struct flow *flow)
{
	struct arena *arena = flow->arena;
	const char *commit = flow->run.head ? flow->run.base : NULL;
	struct findings errors = { 0 };
	if (commit && same(commit, flow->config_commit))
		return (struct outcome){ 0 };
	if (!commit && !flow->repo->config_file)
		return outcome_misuse(outcome_of(arena, ABSTAIN, "config", "Run 'rein init' there.",
						 "%s has no config", flow->repo->root));
	bool loaded = commit ? run_load_config(arena, flow->repo, commit, &flow->config, &errors)
			     : config_load(arena, flow->repo, &flow->config, &errors);
	flow->config_commit = loaded ? commit : NULL;
	return loaded ? (struct outcome){ 0 } : outcome_wrong_config(arena, "the config", &errors);
}

struct outcome flow_refresh(struct flow *flow)
{
	struct arena *arena = flow->arena;
	const struct run *run = &flow->run;
	const char *root = run->head || run->moved ? run->worktree : run->home;
	const struct repo *repo = root ? repo_find(arena, root) : NULL;
	bool is_there = repo && same(repo->root, root);
	if (!is_there && (run->head || run->moved) && !run->shipped)
		return lose_worktree(flow);
	if (is_there)
		flow->repo = flow->asker.repo = repo;

	struct outcome outcome = load_config(flow);
	if (outcome_ok(&outcome))
		flow->framing = flow->specs && same(flow->specs->root, flow->repo->root)
					? framing_read_in(arena, flow->specs, run->folder)
					: framing_read(arena, flow->repo->root, run->folder);
	return outcome;
}

static struct outcome save(struct flow *flow, struct journal_entry entry)
{
	struct run *run = &flow->run;
	struct error err;
	run->tokens += flow->asker.tokens - flow->counted_tokens;
	run->model_calls += flow->asker.calls - flow->counted_calls;
	flow->counted_tokens = flow->asker.tokens;
	flow->counted_calls = flow->asker.calls;
	entry.config_hash = flow->config.hash;
	if (run_save(flow->arena, flow->repo, run, entry, &err))
		return (struct outcome){ 0 };
	return outcome_unwritten(flow->arena, "run-record", &err);
}

struct outcome flow_save(struct flow *flow, const char *rule, enum verdict verdict, const char *message)
{
	return save(flow,
		    (struct journal_entry){ "run", .verdict = verdict, .rule = rule, .message = message });
}

struct outcome flow_save_approval(struct flow *flow, const char *message)
{
	return save(flow, (struct journal_entry){ "approve", .actor = ACTOR_PERSON, .rule = "framing",
						  .message = message });
}

bool flow_is_approved(const struct flow *flow)
{
	return flow->run.approved && same(flow->run.approved, flow->framing.hash);
}

const char *flow_git(const struct flow *flow, const char *const *args)
{
	return git_line(flow->arena, flow->repo->root, args);
}

bool flow_is_ancestor(const struct flow *flow, const char *commit, const char *of)
{
	return flow_git(flow, WORDS("merge-base", "--is-ancestor", commit, of));
}

const char *flow_path(const struct flow *flow, const char *name)
{
	return str_format(flow->arena, "%s/%s/%s", flow->repo->root, flow->run.folder, name);
}
