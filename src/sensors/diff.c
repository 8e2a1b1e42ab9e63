#include "sensors/diff.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/buf.h"
#include "core/git.h"
#include "sensors/sparse.h"

#define MAX_TOTAL (32 * MB) /* on each side; judging dense tests takes 25 times that in memory */
#define MAX_PATHSPEC_BYTES (32 * KB)

static int by_path(const void *path, const void *file)
{
	return strcmp(path, ((const struct diff_file *)file)->path);
}

struct diff_file *diff_find(const struct diff *diff, const char *path)
{
	return diff->len ? bsearch(path, diff->items, diff->len, sizeof *diff->items, by_path) : NULL;
}

static bool fits(size_t size, size_t *total)
{
	if (size > DIFF_MAX_FILE || *total + size > MAX_TOTAL)
		return false;
	*total += size;
	return true;
}

/* Only the changed paths: to tell the size of any other file, a partial clone would fetch it. */
static bool list_tree(struct arena *arena, const char *root, const char *commit, const struct diff *diff,
		      struct strings *entries, struct error *err)
{
	for (size_t next = 0; next < diff->len;) {
		struct strings args = strings_of(
			arena, WORDS("--literal-pathspecs", "ls-tree", "-r", "-l", "-z", commit, "--"));
		for (size_t bytes = 0; next < diff->len && bytes < MAX_PATHSPEC_BYTES; next++) {
			strings_add(arena, &args, diff->items[next].path);
			bytes += strlen(diff->items[next].path) + 1;
		}
		strings_add(arena, &args, NULL);
		if (!git_names(arena, root, args.items, entries, err))
			return false;
	}
	return true;
}

static bool read_commit(struct arena *arena, const char *root, const char *commit,
			bool (*wanted)(const char *path), struct diff *diff, struct error *err)
{
	struct strings entries = { 0 };
	if (!list_tree(arena, root, commit, diff, &entries, err))
		return false;
	VEC(struct diff_version *) queue = { 0 };
	struct buf blobs = { .arena = arena };
	size_t total = 0;
	vec_each(entry, &entries) {
		/* "MODE TYPE OBJECT SIZE\tPATH" */
		struct str facts, path, blob;
		struct diff_file *file =
			str_cut(str_of(*entry), "\t", &facts, &path) ? diff_find(diff, path.ptr) : NULL;
		if (!file || file->versions[BEFORE].exists)
			continue;
		struct diff_version *version = &file->versions[BEFORE];
		version->exists = version->unread = true;
		long size;
		if ((!str_skip(&facts, "100644 blob ") && !str_skip(&facts, "100755 blob ")) ||
		    !str_cut(facts, " ", &blob, &facts) || !str_to_long(str_trim(facts), &size) ||
		    !wanted(file->path) || !fits((size_t)size, &total))
			continue;
		version->text.len = (size_t)size;
		vec_push(arena, &queue, version);
		buf_printf(&blobs, "%.*s\n", STR_ARG(blob));
	}
	if (!queue.len)
		return true;

	struct proc_spec spec = git_spec(arena, root, WORDS("cat-file", "--batch"));
	spec.input = buf_str(&blobs);
	struct proc_result result = proc_run(arena, &spec);
	if (!git_succeeded(arena, &result, err))
		return false;
	vec_each(version, &queue) {
		struct str header;
		if (!str_next_line(&result.out, &header) || !str_contains(header, " blob "))
			return error_fail(err, "git lacks a file of the commit %.12s", commit);
		(*version)->text = str_take(result.out, (*version)->text.len);
		(*version)->unread = false;
		result.out = str_drop(result.out, (*version)->text.len + 1);
	}
	return true;
}

bool diff_read(struct arena *arena, const struct repo *repo, const char *commit, const struct strings *paths,
	       bool (*wanted)(const char *path), struct diff *diff, struct error *err)
{
	*diff = (struct diff){ 0 };
	struct strings absent = sparse_absent(arena, repo);
	size_t total = 0;
	vec_each(path, paths) {
		const char *absolute = repo_path(arena, repo, *path);
		struct stat info;
		struct diff_version now = { .exists = lstat(absolute, &info) == 0 };
		now.unread = now.exists &&
			     !(S_ISREG(info.st_mode) && wanted(*path) && fits((size_t)info.st_size, &total) &&
			       file_read(arena, absolute, DIFF_MAX_FILE, &now.text, NULL));
		if (strings_have_sorted(&absent, *path))
			now.exists = now.unread = true;
		vec_push(arena, diff, { *path, { [AFTER] = now } });
	}
	return !commit[0] || !diff->len || read_commit(arena, repo->root, commit, wanted, diff, err);
}

bool diff_paths_since(struct arena *arena, const struct repo *repo, const char *commit, struct strings *paths,
		      struct error *err)
{
	/* A user's settings could list a file that was only touched, hide a submodule, or name a missing
	 * file. */
	if (!git_names(arena, repo->root,
		       WORDS("-c", "diff.autoRefreshIndex=true", "-c", "diff.ignoreSubmodules=untracked",
			     "diff", "-O/dev/null", "--name-only", "-z", "--no-renames", "--no-ext-diff",
			     commit, "--"),
		       paths, err) ||
	    !git_names(arena, repo->root, WORDS("ls-files", "-z", "--others", "--exclude-standard"), paths,
		       err))
		return false;
	strings_sort(paths);
	return true;
}

static const char *variable(const char *name)
{
	const char *value = getenv(name);
	return value && value[0] ? value : NULL;
}

/* A target that the pipeline names is never replaced by a guess. */
static struct strings targets(struct arena *arena, const char **named)
{
	*named = NULL;
	for (const char *const *name =
		     WORDS("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_DEFAULT_BRANCH");
	     *name && !*named; name++)
		*named = variable(*name);
	if (!*named)
		return strings_of(arena, WORDS("refs/remotes/origin/HEAD", "refs/remotes/origin/main",
					       "refs/remotes/origin/master", "refs/heads/main",
					       "refs/heads/master"));
	return strings_of(arena, WORDS(str_format(arena, "refs/remotes/origin/%s", *named),
				       str_format(arena, "refs/heads/%s", *named),
				       variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")));
}

const char *diff_merge_base(struct arena *arena, const struct repo *repo, struct error *err)
{
	const char *named;
	struct strings candidates = targets(arena, &named);
	vec_each(target, &candidates) {
		const char *base = git_line(arena, repo->root, WORDS("merge-base", "--", "HEAD", *target));
		if (base)
			return base;
	}
	bool shallow =
		same(git_line(arena, repo->root, WORDS("rev-parse", "--is-shallow-repository")), "true");
	error_set(err, 0, "no merge base with %s; %s",
		  named ? named : "origin's default branch, main or master",
		  shallow ? "this clone is shallow, so fetch the whole history" : "fetch that branch");
	return NULL;
}
