/*
 * A branch is made only for work that has passed, and after the text of its pull request is stored. So a run
 * that is cut short leaves either nothing, or what the next one can publish without an agent.
 */
#include "flow/sweep.h"

#include <unistd.h>

#include "base/file.h"
#include "core/git.h"
#include "core/trunk.h"
#include "flow/desk.h"
#include "flow/gh.h"
#include "flow/remote.h"
#include "flow/sweep_work.h"
#include "records/halt.h"

#define NAME "gc"
#define BRANCHES "rein-gc/"
#define LOCK ".gc" /* among the runs, under a name that no change can have */

struct sweeper {
	struct arena *arena;
	const struct repo *home;
	struct flow flow;
	struct remote remote;
	const char *repository; /* from remote_gh_option */
	const char *offline; /* why there can be no pull request, or NULL */
	struct sweep result;
};

static const char *git_says(const struct sweeper *sweeper, const char *const *args)
{
	return git_line(sweeper->arena, sweeper->home->root, args);
}

static const char *commit_of(const struct sweeper *sweeper, const char *ref)
{
	return git_says(sweeper, WORDS("rev-parse", "--verify", "--quiet", ref));
}

/* Its first line is the title. Only a commit that has passed has one. */
static const char *text_path(const struct sweeper *sweeper, const char *commit)
{
	return repo_state_path(sweeper->arena, sweeper->home,
			       str_format(sweeper->arena, NAME "/%s.md", commit));
}

static struct outcome gh_failed(const struct sweeper *sweeper, const struct error *err)
{
	return outcome_of(sweeper->arena, STALL, "gh", "See 'gh auth status', and run it again.", "%s",
			  err->message);
}

/* Sets `url` to a pull request of the branch in any state; with a NULL branch, to an open one of any sweep.
 */
static bool find_pull_request(struct sweeper *sweeper, const char *branch, const char **url,
			      struct error *err)
{
	json_object *list =
		gh_json(sweeper->arena, sweeper->home->root,
			WORDS("pr", "list", branch ? "--state=all" : "--state=open",
			      branch ? str_format(sweeper->arena, "--head=%s", branch) : "--limit=5000",
			      "--json=url,headRefName,isCrossRepository", sweeper->repository),
			err);
	*url = NULL;
	for (size_t i = 0; i < json_length(list) && !*url; i++) {
		json_object *pull = json_at(list, i);
		if (!json_get_bool(pull, "isCrossRepository") &&
		    str_starts(json_get_str(pull, "headRefName"), BRANCHES))
			*url = json_get_string(pull, "url");
	}
	return list;
}

static struct outcome find_forge(struct sweeper *sweeper)
{
	struct error err;
	sweeper->remote = remote_find(sweeper->arena, sweeper->home->root, sweeper->flow.run.base_branch);
	sweeper->repository = remote_gh_option(&sweeper->remote);
	if (!sweeper->remote.name)
		sweeper->offline = "there is no remote";
	else if (sweeper->remote.is_local)
		sweeper->offline = "the remote is not on GitHub";
	else if (!find_pull_request(sweeper, NULL, &sweeper->result.pull_request, &err) &&
		 !(sweeper->offline = gh_absence(&err)))
		return gh_failed(sweeper, &err);
	return (struct outcome){ 0 };
}

/* A pull request starts from the remote's trunk, so that it holds no commit that the user has not pushed. */
static struct outcome find_base(struct sweeper *sweeper, const struct trunk *trunk)
{
	struct arena *arena = sweeper->arena;
	struct flow *flow = &sweeper->flow;
	const char *ref = str_format(arena, "refs/heads/%s", trunk->name), *complaint = NULL;
	if (!sweeper->offline) {
		complaint = remote_fetch(&sweeper->remote, trunk->name);
		ref = remote_ref(&sweeper->remote, trunk->name);
	}
	if (complaint)
		return outcome_of(arena, STALL, "base", OUTCOME_AGAIN, "cannot fetch %s:\n%s", trunk->name,
				  complaint);
	if (!(flow->run.base = commit_of(sweeper, ref)))
		flow->run.base = commit_of(sweeper, trunk->ref);
	struct findings errors = { 0 };
	if (!flow->run.base || !run_load_config(arena, sweeper->home, flow->run.base, &flow->config, &errors))
		return outcome_of(arena, ABSTAIN, "base", "Bring .harness/ there, and run it again.",
				  "the config in %s is missing or wrong, and it would judge the work", ref);
	return (struct outcome){ 0 };
}

/* Sets the result's branch to one that has been neither merged nor turned down. */
static struct outcome find_waiting(struct sweeper *sweeper)
{
	struct str rest =
		str_of(git_says(sweeper, WORDS("for-each-ref", "--format=%(objectname) %(refname:lstrip=2)",
					       "refs/heads/" BRANCHES)));
	for (struct str line, commit;
	     !sweeper->result.branch && str_next_line(&rest, &line) && str_next(&line, ' ', &commit);) {
		const char *branch = str_dup(sweeper->arena, line), *url = NULL;
		struct error err;
		if (trunk_holds(sweeper->arena, sweeper->home, sweeper->flow.run.base,
				str_dup(sweeper->arena, commit)))
			continue;
		if (!sweeper->offline && !find_pull_request(sweeper, branch, &url, &err))
			return gh_failed(sweeper, &err);
		if (!url)
			sweeper->result.branch = branch;
	}
	return (struct outcome){ 0 };
}

static struct outcome publish(struct sweeper *sweeper)
{
	struct arena *arena = sweeper->arena;
	const char *branch = sweeper->result.branch, *trunk = sweeper->flow.run.base_branch;
	const char *commit = commit_of(sweeper, str_format(arena, "refs/heads/%s", branch)),
		   *why = sweeper->offline;
	struct str text = { 0 }, title = { 0 };
	if (!why && !(commit && file_read(arena, text_path(sweeper, commit), MB, &text, NULL) &&
		      str_next_line(&text, &title)))
		why = "it has commits that rein has not checked";
	if (why)
		return outcome_of(arena, APPROVE, "gc-branch",
				  "Merge it or delete it; until then rein makes no other.",
				  "the branch %s waits to be merged into %s; nothing was pushed, as %s",
				  branch, trunk, why);
	const char *complaint = remote_push(&sweeper->remote, commit, branch);
	if (complaint)
		return outcome_of(arena, STALL, "push", OUTCOME_AGAIN, "git did not push %s:\n%s", branch,
				  complaint);
	struct error err;
	struct gh_draft draft = { sweeper->repository, branch, trunk, str_dup(arena, title), text.ptr };
	if (!(sweeper->result.pull_request = gh_open_draft(arena, sweeper->home->root, &draft, &err)))
		return gh_failed(sweeper, &err);
	return outcome_of(arena, APPROVE, "gc-pull-request", NULL, "opened %s as a draft",
			  sweeper->result.pull_request);
}

static struct outcome make_branch(struct sweeper *sweeper, const char *branch)
{
	struct arena *arena = sweeper->arena;
	struct flow *flow = &sweeper->flow;
	struct sweeping sweeping = { 0 };
	struct desk desk;
	struct error err;
	struct str out;
	struct outcome outcome;
	if (desk_open(arena, sweeper->home->root, "rein-gc-desk", flow->run.base, &desk, &err)) {
		flow->repo = flow->asker.repo = desk.repo;
		ask_start_budget(&flow->asker);
		outcome = sweep_work(flow, &sweeping);
	} else {
		outcome = outcome_of_error(arena, STALL, "git", &err);
	}
	flow->repo = sweeper->home;
	desk_close(arena, &desk);
	if (!outcome_ok(&outcome))
		return outcome;
	if (!sweeping.commit)
		return outcome_of(arena, APPROVE, "gc-unchanged", NULL, "the agent changed nothing");
	if (!file_store(text_path(sweeper, sweeping.commit),
			str_of(str_format(arena, "%s\n%s", sweeping.title, sweeping.body)), &err) ||
	    !git_run(arena, sweeper->home->root, WORDS("branch", "--no-track", branch, sweeping.commit), &out,
		     &err))
		return outcome_of_error(arena, STALL, "git", &err);
	sweeper->result.branch = branch;
	return publish(sweeper);
}

static struct outcome begin(struct sweeper *sweeper)
{
	struct arena *arena = sweeper->arena;
	const char *branch = str_format(arena, BRANCHES "%.12s", sweeper->flow.run.base), *url = NULL;
	struct error err;
	if (!sweeper->offline && !find_pull_request(sweeper, branch, &url, &err))
		return gh_failed(sweeper, &err);
	if (url)
		return outcome_of(arena, APPROVE, "gc-closed", NULL,
				  "%s was closed, and %s has not changed since", url,
				  sweeper->flow.run.base_branch);
	return make_branch(sweeper, branch);
}

static struct outcome sweep(struct sweeper *sweeper)
{
	struct arena *arena = sweeper->arena;
	struct trunk trunk = trunk_find(arena, sweeper->home);
	if (!trunk.name)
		return outcome_of(arena, ABSTAIN, "base", "Name it with 'git remote set-head origin BRANCH'.",
				  "origin has no default branch, and there is no main or master");
	sweeper->flow.run.base_branch = trunk.name;
	struct outcome outcome = find_forge(sweeper);
	if (sweeper->result.pull_request)
		return outcome_of(arena, APPROVE, "gc-open",
				  "Merge it or close it; until then rein opens no other.", "%s is still open",
				  sweeper->result.pull_request);
	if (outcome_ok(&outcome))
		outcome = find_base(sweeper, &trunk);
	if (outcome_ok(&outcome))
		outcome = find_waiting(sweeper);
	if (!outcome_ok(&outcome))
		return outcome;
	return sweeper->result.branch ? publish(sweeper) : begin(sweeper);
}

struct sweep sweep_run(struct arena *arena, const struct repo *repo, const struct config *config,
		       const char *agent, struct progress progress)
{
	struct sweeper sweeper = { arena, repo, { arena, repo, *config, run_new(arena, NAME), .lock = -1 } };
	struct flow *flow = &sweeper.flow;
	flow->asker = (struct asker){ arena, repo, &flow->config, agent, NAME, .progress = progress };

	if (halt_is_on(arena, repo))
		return (struct sweep){ flow_halted(arena) };
	struct error err;
	int lock = run_lock(arena, repo, LOCK, &err);
	if (lock < 0 && err.code == EWOULDBLOCK)
		return (struct sweep){ outcome_of(arena, BLOCKED, "gc-running", "Wait for it to end.",
						  "another 'rein gc --agent' is at work") };
	if (lock < 0)
		return (struct sweep){ outcome_of_error(arena, ABSTAIN, FLOW_READ_ONLY_RULE, &err) };
	struct outcome outcome = sweep(&sweeper);
	journal_append(arena, repo,
		       &(struct journal_entry){ NAME, agent, .subject = sweeper.result.branch,
						.verdict = outcome.verdict, .rule = outcome.rule,
						.message = outcome.message,
						.config_hash = flow->config.hash },
		       NULL);
	close(lock);
	sweeper.result.outcome = outcome;
	return sweeper.result;
}
