#include "flow/review_pull.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "flow/desk.h"
#include "flow/review_inside.h"
#include "records/markdown.h"

#define DESK "rein-review-desk" /* where the reviewers run */
#define COPIES "rein-pull-request"
#define COMMIT_LEN 40

struct outcome pull_view(const struct review *review, const char *number, struct pull *pull)
{
	struct arena *arena = review->arena;
	struct error err;
	const char *fields = number ? "--json=url,headRefOid,baseRefName,title,body,statusCheckRollup"
				    : "--json=url,headRefOid,baseRefName";
	json_object *view = gh_json(arena, review->root, WORDS("pr", "view", fields, number), &err);
	if (!view)
		return outcome_of(arena, ABSTAIN, "gh",
				  err.code == ENOENT ? "Install GitHub's CLI, gh."
				  : number ? "Check the number, 'gh auth status' and the token's permissions."
					   : "Open a pull request for this branch, or name one with --pr N.",
				  "%s", err.message);
	*pull = (struct pull){ json_get_string(view, "url"), json_get_string(view, "headRefOid"),
			       json_get_string(view, "baseRefName"),
			       str_format(arena, "%.*s\n\n%.*s", STR_ARG(json_get_str(view, "title")),
					  STR_ARG(json_get_str(view, "body"))) };
	if (!pull->url || !pull->base_branch || !pull->head || strlen(pull->head) != COMMIT_LEN ||
	    strspn(pull->head, "0123456789abcdef") != COMMIT_LEN)
		return outcome_of(arena, ABSTAIN, "gh", "Update gh.",
				  "gh did not give the pull request's URL, commit and base");
	pull->checks = gh_checks(arena, view);
	return (struct outcome){ 0 };
}

/* In a fork, the pull request lives in another remote than origin. */
static const char *remote_of(const struct review *review, const struct pull *pull)
{
	struct arena *arena = review->arena;
	struct str project, remotes = { 0 }, line, name, url;
	str_cut(str_of(pull->url), "://", NULL, &project);
	str_cut(project, "/", NULL, &project);
	project = str_of(path_parent(arena, path_parent(arena, str_dup(arena, project))));
	git_run(arena, review->root, WORDS("remote", "-v"), &remotes, NULL);
	while (str_next_line(&remotes, &line)) {
		if (!str_cut(line, "\t", &name, &url) || !str_cut(url, " (fetch)", &url, NULL))
			continue;
		url.len -= str_ends(url, ".git") ? strlen(".git") : 0;
		if (url.len > project.len && str_ends(url, project.ptr) &&
		    strchr(":/", url.ptr[url.len - project.len - 1]))
			return str_dup(arena, name);
	}
	return "origin";
}

static bool fetch(const struct review *review, const char *remote, const char *refspec, struct error *err)
{
	struct str out;
	return git_run(review->arena, review->root,
		       WORDS("-c", "core.hooksPath=/dev/null", "-c",
			     "credential.helper=!gh auth git-credential", "fetch", "--quiet", "--no-tags",
			     "--no-write-fetch-head", "--no-recurse-submodules", "--", remote, refspec),
		       &out, err);
}

static bool has_commit(const struct review *review, const char *name)
{
	return git_line(review->arena, review->root,
			WORDS("cat-file", "-e", str_format(review->arena, "%s^{commit}", name)));
}

struct outcome pull_fetch(struct review *review, const char *number, const struct pull *pull,
			  const char **target)
{
	struct arena *arena = review->arena;
	const char *remote = remote_of(review, pull);
	struct error err = { .message = "its base branch did not arrive" };
	*target = str_format(arena, "refs/remotes/%s/%s", remote, pull->base_branch);
	bool fetched = fetch(review, remote,
			     str_format(arena, "+refs/heads/%s:%s", pull->base_branch, *target), &err);
	if (!fetched && has_commit(review, *target))
		strings_add(arena, &review->notes,
			    str_format(arena, "%s could not be fetched, so its last known commit is the base",
				       pull->base_branch));
	if (!has_commit(review, *target) ||
	    (!has_commit(review, pull->head) &&
	     !fetch(review, remote, str_format(arena, "refs/pull/%s/head", number), &err)))
		return outcome_of(
			arena, ABSTAIN, "git",
			str_format(arena, "See that 'git fetch %s' works.", text_shell_quote(arena, remote)),
			"cannot fetch the pull request: %s", err.message);
	if (!has_commit(review, pull->head))
		return outcome_of(arena, ABSTAIN, "git", "Run it again.",
				  "the pull request has moved on from %.12s", pull->head);
	return (struct outcome){ 0 };
}

/* A tree can be made by hand, with names that git would refuse to check out. */
static bool is_plain_path(const char *path)
{
	for (struct str rest = str_of(path), name; str_next(&rest, '/', &name);)
		if (!name.len || str_among(name, ". .. .git"))
			return false;
	return true;
}

/* Under another name and without its mode, a file is no agent's setting, no link and no program. */
static bool copy_changed_files(const struct review *review, const char *dir, struct error *err)
{
	struct arena *arena = review->arena;
	vec_each(file, &review->files) {
		struct str text;
		if (!file->left_out && is_plain_path(file->path) &&
		    review_read(review, review->tree, file->path, &text) &&
		    !file_store(str_format(arena, "%s/" COPIES "/%s" REVIEW_COPY_SUFFIX, dir, file->path),
				text, err))
			return false;
	}
	return true;
}

struct outcome pull_ask(struct review *review, const char *trusted)
{
	struct arena *arena = review->arena;
	const struct repo *home = review->asker->repo;
	struct desk desk;
	struct error err;
	bool ready = desk_open(arena, review->root, DESK, trusted, &desk, &err) &&
		     copy_changed_files(review, desk.dir, &err);
	review->asker->repo = desk.repo;
	review->copies = COPIES;
	struct outcome outcome =
		ready ? review_ask(review)
		      : outcome_of(arena, ABSTAIN, "git", OUTCOME_AGAIN,
				   "cannot check out the base for the reviewers: %s", err.message);
	review->asker->repo = home;
	desk_close(arena, &desk);
	return outcome;
}

bool pull_comment(const struct review *review, const struct pull *pull, const char *checks, struct error *err)
{
	struct arena *arena = review->arena;
	struct buf body = { .arena = arena };
	buf_printf(&body, "## rein review: %s\n\nCommit %s: %s. %s\n\n",
		   verdict_name(review_verdict(&review->remarks)), pull->head,
		   review_counts(arena, &review->remarks), checks);
	markdown_add_list(&body, "Notes", &review->notes);
	markdown_add_remarks(&body, &review->remarks);
	buf_puts(&body, "Models wrote the findings. Code checked their quotes and gave the verdict.\n");
	return gh_comment_once(arena, review->root, pull->url, str_format(arena, "review-%s", pull->head),
			       buf_cstr(&body), err);
}
