#include "flow/review_alone.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "core/snapshot.h"
#include "flow/checks.h"
#include "flow/review_inside.h"
#include "flow/review_pull.h"
#include "flow/scratch.h"
#include "sensors/diff.h"

#define MAX_NAME 200

struct job {
	struct arena *arena;
	const struct review_request *request;
	const struct repo *repo;
	struct review_report *report;
	struct review *review;
	struct pull pull;
	const char *trusted; /* of a pull request: the commit whose config and agent settings hold */
	const char *checks; /* what they gave, as a sentence */
};

static const char *commit_of(const struct job *job, const char *name)
{
	return git_line(job->arena, job->repo->root,
			WORDS("rev-parse", "--quiet", "--verify", "--end-of-options",
			      str_format(job->arena, "%s^{commit}", name)));
}

/* Sets the base to where the reviewed commit left `target`. */
static struct outcome fork_from(struct job *job, const char *target)
{
	struct arena *arena = job->arena;
	const char *shown = text_line(arena, str_of(target), MAX_NAME);
	if (!(job->trusted = commit_of(job, target)))
		return outcome_misuse(outcome_of(arena, ABSTAIN, "base", "Name a branch, a tag or a commit.",
						 "there is no commit '%s'", shown));
	job->review->base =
		git_line(arena, job->repo->root, WORDS("merge-base", job->trusted, job->review->commit));
	if (job->review->base)
		return (struct outcome){ 0 };
	return outcome_of(arena, ABSTAIN, "base", "In a shallow clone, run 'git fetch --unshallow'.",
			  "there is no merge base with %s", shown);
}

/* From `commit`, or from the disk if that is NULL. */
static struct outcome load_config(struct job *job, const char *commit)
{
	struct arena *arena = job->arena;
	struct findings errors = { 0 };
	if (!commit && !job->repo->config_file)
		return outcome_misuse(outcome_of(arena, ABSTAIN, "config", "Run 'rein init' first.",
						 "%s has no .harness/config.yaml", job->repo->root));
	if (commit ? run_load_config(arena, job->repo, commit, &job->report->config, &errors)
		   : config_load(arena, job->repo, &job->report->config, &errors))
		return (struct outcome){ 0 };
	if (commit && !job->report->config.file)
		return outcome_of(arena, ABSTAIN, "config", "Merge .harness/ into the base branch first.",
				  "the base's config judges this review, and %.12s has none", commit);
	return outcome_wrong_config(arena, commit ? "the base commit's config" : "the config", &errors);
}

/* A branch may add or reword a question for its own review, but not take one away. */
static void keep_base_rules(struct job *job)
{
	struct config base = { 0 }, *config = &job->report->config;
	run_load_config(job->arena, job->repo, job->review->base, &base, &(struct findings){ 0 });
	vec_each(old, &base.rules) {
		bool is_kept = old->kind != RULE_REVIEW;
		vec_each(rule, &config->rules)
			is_kept |= rule->kind == RULE_REVIEW && same(rule->id, old->id);
		if (!is_kept)
			vec_push(job->arena, &config->rules, *old);
	}
}

static bool in_ci(void)
{
	struct str value = str_of(getenv("CI"));
	return (value.len && !str_among(value, "false 0")) || same(getenv("GITHUB_ACTIONS"), "true");
}

/* Makes a tree of the work as it is on disk, in an index of its own. */
static bool read_work_tree(struct job *job, struct error *err)
{
	struct arena *arena = job->arena;
	struct review *review = job->review;
	const struct snapshot *snapshot = snapshot_take(arena, review->root, err);
	if (!snapshot)
		return false;
	review->tree = review->commit = snapshot->head[0] ? snapshot->head : NULL;
	if (review->commit && !snapshot->dirty.len)
		return true;

	struct strings paths = snapshot_paths(arena, &snapshot->dirty);
	const char *dir = dir_make_temporary(arena, "rein-review", err);
	if (!dir)
		return false;
	review->tree = scratch_tree(&(struct scratch){ arena, review->root, path_join(arena, dir, "index") },
				    review->commit, &paths, err);
	dir_remove(dir);
	return review->tree;
}

static struct outcome find_base(struct job *job)
{
	struct arena *arena = job->arena;
	struct review *review = job->review;
	struct error err = { .message = "git cannot name the empty tree" };
	if (review->commit && job->request->base)
		return fork_from(job, job->request->base);
	review->base = review->commit
			       ? diff_merge_base(arena, job->repo, &err)
			       : git_line(arena, review->root, WORDS("hash-object", "-t", "tree", "--stdin"));
	if (review->base)
		return (struct outcome){ 0 };
	return outcome_of(arena, ABSTAIN, "base",
			  "Or name the base with --base REF; --base HEAD reviews only what is uncommitted.",
			  "%s", err.message);
}

/* Where the run stands exactly here, its own round then gets these answers without paying again. */
static void follow_run(struct job *job, const struct run *run)
{
	struct review *review = job->review;
	const char *agent = job->request->agent;
	review->base = run->base;
	if (same(review->tree, run->head) && (!agent || same(agent, run->agent)))
		review_aim_at_run(review, run);
}

static struct outcome aim_at_branch(struct job *job)
{
	struct arena *arena = job->arena;
	struct review *review = job->review;
	struct flow *flow = arena_new(arena, struct flow);
	struct outcome outcome = { 0 };
	struct error err;
	const char *change = job->request->change ? job->request->change : run_of_worktree(arena, job->repo);
	if (change) {
		outcome = flow_open(arena, job->repo, change, FLOW_READ, flow);
		if (!outcome_ok(&outcome))
			return outcome;
		if (flow->run.head && !same(flow->repo->root, flow->run.worktree))
			return outcome_of(arena, ABSTAIN, "change", "Review its pull request with --pr N.",
					  "%s was shipped, and its worktree is gone", change);
		job->repo = job->report->asker.repo = flow->repo;
		job->report->asker.subject = change;
		review->root = flow->repo->root;
		review->folder = flow->run.folder;
	}
	if (!read_work_tree(job, &err))
		return outcome_of_error(arena, ABSTAIN, "git", &err);
	if (flow->run.head && !job->request->base)
		follow_run(job, &flow->run);
	else
		outcome = find_base(job);
	if (!outcome_ok(&outcome))
		return outcome;

	if (flow->run.head) {
		job->report->config = flow->config;
		return outcome;
	}
	outcome = load_config(job, in_ci() ? review->base : NULL);
	if (outcome_ok(&outcome) && !in_ci())
		keep_base_rules(job);
	return outcome;
}

/* Shipping archives a change, so in a pull request it may be in either place. */
static const char *folder_in_tree(const struct job *job, const char *change)
{
	struct arena *arena = job->arena;
	struct strings folders = { 0 };
	const char *archived = NULL;
	git_names(arena, job->repo->root,
		  WORDS("ls-tree", "-z", "--name-only", job->review->tree, "--", SPEC_CHANGES_DIR "/",
			SPEC_ARCHIVE_DIR "/"),
		  &folders, NULL);
	vec_each(folder, &folders) {
		struct str name = str_of(path_name(*folder));
		if (str_is(name, change))
			return *folder;
		if (path_inside(SPEC_ARCHIVE_DIR, *folder) &&
		    str_is(str_drop(name, strlen("YYYY-MM-DD-")), change))
			archived = *folder;
	}
	return archived;
}

static struct outcome aim_at_pull(struct job *job)
{
	const struct review_request *request = job->request;
	struct review *review = job->review;
	const char *target = NULL;
	struct outcome outcome = pull_view(review, request->pull_request, &job->pull);
	if (outcome_ok(&outcome))
		outcome = pull_fetch(review, request->pull_request, &job->pull, &target);
	if (!outcome_ok(&outcome))
		return outcome;
	job->report->asker.subject = job->pull.url;
	review->tree = review->commit = job->pull.head;
	review->description = job->pull.description;
	if (request->change && !(review->folder = folder_in_tree(job, request->change)))
		return outcome_misuse(outcome_of(job->arena, ABSTAIN, "change", "Leave the name out.",
						 "the pull request has no change '%s'",
						 text_line(job->arena, str_of(request->change), MAX_NAME)));
	/* The tip judges, not the merge base: an author can branch from before any rule. */
	outcome = fork_from(job, request->base ? request->base : target);
	return outcome_ok(&outcome) ? load_config(job, job->trusted) : outcome;
}

/* A comment speaks of a commit that others can see. This is settled before anything is paid for. */
static struct outcome find_own_pull(struct job *job)
{
	const struct review *review = job->review;
	struct outcome outcome = pull_view(review, NULL, &job->pull);
	if (!outcome_ok(&outcome) || same(review->tree, job->pull.head))
		return outcome;
	return outcome_of(job->arena, ABSTAIN, "review-comment",
			  "Commit and push first, or review what is there with --pr N.",
			  "this work tree is not what %s holds", job->pull.url);
}

static struct outcome run_checks(struct job *job)
{
	const struct check_report *checks = job->report->checks =
		checks_run(&job->report->asker, STAGE_STOP, NULL, NULL);
	job->checks = "The checks passed.";
	if (checks->verdict == APPROVE)
		return (struct outcome){ 0 };
	return outcome_of(job->arena, checks->verdict, "review-not-green", "Get 'rein check' to pass first.",
			  "the checks did not pass, so no reviewer ran");
}

/* A check that is still going is not waited for, since in CI this very review is one. */
static struct outcome read_checks(struct job *job)
{
	struct arena *arena = job->arena;
	const struct strings *names = job->pull.checks.names;
	size_t passed = names[CI_GREEN].len, pending = names[CI_PENDING].len;
	if (names[CI_RED].len)
		return outcome_of(arena, REVISE, "review-not-green", "Get them to pass first.",
				  "the pull request's checks failed, so no reviewer ran: %s",
				  text_line(arena, str_of(strings_join(arena, &names[CI_RED], ", ")), KB));
	job->checks = str_format(arena, "Its checks: %zu passed, %zu unfinished.", passed, pending);
	if (!passed || pending)
		strings_add(arena, &job->review->notes,
			    str_format(arena,
				       "not known to be green: %s passed, %zu unfinished, and rein ran none",
				       text_count(arena, passed, "check"), pending));
	return (struct outcome){ 0 };
}

/* Whatever can refuse comes before the checks, which take time, and the reviewers, which cost money. */
static struct outcome prepare(struct job *job)
{
	const struct review_request *request = job->request;
	struct error err;
	struct outcome outcome = request->pull_request ? aim_at_pull(job) : aim_at_branch(job);
	if (outcome_ok(&outcome))
		outcome = review_gather(job->review);
	if (!outcome_ok(&outcome))
		return outcome;
	struct asker *asker = &job->report->asker;
	const char *named = !request->agent && job->review->run ? job->review->run->agent : request->agent;
	if (!(asker->agent = headless_choose(job->arena, job->repo, asker->config, named, &err))) {
		outcome = outcome_of(job->arena, ABSTAIN, "no-agent", NULL, "%s", err.message);
		return request->agent ? outcome_misuse(outcome) : outcome;
	}
	if (request->pull_request)
		return read_checks(job);
	if (request->comment)
		outcome = find_own_pull(job);
	return outcome_ok(&outcome) ? run_checks(job) : outcome;
}

static struct outcome carry_out(struct job *job)
{
	struct review_report *report = job->report;
	struct error err;
	ask_start_budget(&report->asker);
	struct outcome outcome =
		job->request->pull_request ? pull_ask(job->review, job->trusted) : review_ask(job->review);
	if (!outcome_ok(&outcome) || !job->request->comment)
		return outcome;
	if (!pull_comment(job->review, &job->pull, job->checks, &err))
		return outcome_of(job->arena, ABSTAIN, "gh", "Run it again; the reviewers' answers are kept.",
				  "the comment was not posted: %s", err.message);
	report->commented = job->pull.url;
	return outcome;
}

const struct review_report *review_alone(struct arena *arena, const struct repo *repo,
					 const struct review_request *request)
{
	struct review_report *report = arena_new(arena, struct review_report);
	report->asker = (struct asker){ arena, repo, &report->config, .subject = "review",
					.progress = request->progress };
	report->review = (struct review){ arena, &report->asker, repo->root, .fresh = request->fresh };
	struct job job = { arena, request, repo, report, &report->review };
	report->obstacle = prepare(&job);
	if (outcome_ok(&report->obstacle))
		report->obstacle = carry_out(&job);
	report->verdict =
		verdict_strictest(report->obstacle.verdict, review_verdict(&report->review.remarks));

	bool is_whole = outcome_ok(&report->obstacle);
	struct journal_entry entry = {
		"review",
		report->asker.agent,
		.subject = report->asker.subject,
		.verdict = report->verdict,
		.rule = is_whole ? "review" : report->obstacle.rule,
		.message =
			is_whole ? review_counts(arena, &report->review.remarks) : report->obstacle.message,
		.config_hash = report->config.hash,
	};
	if (!report->obstacle.misuse)
		journal_append(arena, job.repo, &entry, NULL);
	return report;
}
