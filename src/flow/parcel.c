#include "flow/parcel.h"

#include <sys/stat.h>
#include <unistd.h>

#include "agents/agent.h"
#include "base/file.h"
#include "base/path.h"
#include "core/git.h"
#include "core/snapshot.h"
#include "flow/features.h"
#include "flow/prose.h"
#include "flow/scratch.h"

#define MAX_CARRIED (64 * MB)

static void add_records(struct arena *arena, const struct spec_project *project, const char *folder,
			struct strings *records)
{
	struct documents documents = prose_of_change(arena, project, folder);
	vec_each(document, &documents)
		if (!path_inside(folder, document->path))
			strings_add(arena, records, document->path);
}

static bool is_of_a_change(const char *path)
{
	const char *inside = path_inside(SPEC_CHANGES_DIR, path);
	return inside && strchr(inside, '/') && !path_inside(SPEC_ARCHIVE_DIR, path);
}

bool parcel_find(const struct flow *flow, const struct repo *home, struct parcel *parcel, struct error *err)
{
	struct arena *arena = flow->arena;
	const char *folder = flow->run.folder;
	*parcel = (struct parcel){ arena, home, &flow->run };
	const struct snapshot *snapshot = snapshot_take(arena, home->root, err);
	if (!snapshot)
		return false;

	struct strings cited = { 0 };
	add_records(arena, flow->framing.project, folder, &cited);
	const struct spec_project *project = spec_open(arena, home->root);
	struct strings folders =
		project ? spec_list_folders(arena, project, SPEC_CHANGES_DIR) : (struct strings){ 0 };
	vec_each(other, &folders)
		if (!same(*other, folder) && !same(*other, SPEC_ARCHIVE_DIR))
			add_records(arena, project, *other, &parcel->shared);

	vec_each(file, &snapshot->dirty) {
		if (path_inside(folder, file->path) || strings_have(&cited, file->path))
			strings_add(arena, &parcel->paths, file->path);
		else if (!is_of_a_change(file->path) && !strings_have(&parcel->shared, file->path) &&
			 !words_have(agent_personal_files, file->path) &&
			 !features_is_brief(flow, repo_path(arena, home, file->path)))
			strings_add(arena, &parcel->others, file->path);
	}
	return git_names(arena, home->root,
			 WORDS("--literal-pathspecs", "ls-files", "-z", "--others", "--ignored",
			       "--exclude-standard", "--", folder),
			 &parcel->ignored, err);
}

/* The tree of `commit`, with the parcel's paths as they are on the disk. */
static const char *tree_with_parcel(const struct parcel *parcel, const char *commit, struct error *err)
{
	struct arena *arena = parcel->arena;
	const char *index = run_path(arena, parcel->home, parcel->run->change, "index");
	/* The run's lock is ours, so only a kill can have left git's. */
	unlink(str_format(arena, "%s.lock", index));
	const char *tree = scratch_tree(&(struct scratch){ arena, parcel->home->root, index }, commit,
					&parcel->paths, err);
	unlink(index);
	return tree;
}

const char *parcel_commit(const struct parcel *parcel, const char *parent, struct error *err)
{
	struct arena *arena = parcel->arena;
	const char *root = parcel->home->root, *change = parcel->run->change;
	const char *tree = tree_with_parcel(parcel, parent, err);
	if (!tree)
		return NULL;
	if (same(tree, git_line(arena, root, WORDS("rev-parse", str_format(arena, "%s^{tree}", parent)))))
		return parent;
	/* commit-tree does not read this setting by itself. */
	bool signs = same(git_line(arena, root, WORDS("config", "--type=bool", "commit.gpgSign")), "true");
	const char *message =
		str_format(arena, "Frame %s\n\nThis is the framing as it was approved.\n\nRein-Change: %s",
			   change, change);
	struct str out;
	return git_run(arena, root,
		       WORDS("commit-tree", signs ? "--gpg-sign" : "--no-gpg-sign", "-p", parent, "-m",
			     message, tree),
		       &out, err)
		       ? str_dup(arena, str_trim(out))
		       : NULL;
}

static bool copy(const struct parcel *parcel, const char *path, struct error *err)
{
	const char *from = repo_path(parcel->arena, parcel->home, path);
	struct stat info;
	struct str content;
	if (stat(from, &info) != 0)
		return true;
	return file_read(parcel->arena, from, MAX_CARRIED, &content, err) &&
	       file_replace(path_join(parcel->arena, parcel->run->worktree, path), content,
			    info.st_mode & 0777, err);
}

/* A run commits all that git does not ignore. */
static bool keep_out_of_git(const struct parcel *parcel, const char *path, struct error *err)
{
	struct arena *arena = parcel->arena;
	if (git_line(arena, parcel->run->worktree, WORDS("check-ignore", "--", path)))
		return true;
	const char *exclude = path_join(arena, parcel->home->common_dir, "info/exclude");
	struct str text = { 0 };
	if (file_exists(exclude) && !file_read(arena, exclude, MAX_CARRIED, &text, err))
		return false;
	const char *gap = !text.len || str_ends(text, "\n") ? "" : "\n";
	return file_replace(exclude, str_of(str_format(arena, "%.*s%s/%s\n", STR_ARG(text), gap, path)), 0666,
			    err);
}

bool parcel_carry(const struct parcel *parcel, struct error *err)
{
	struct arena *arena = parcel->arena;
	vec_each(path, &parcel->ignored)
		if (!copy(parcel, *path, err))
			return false;
	for (const char *const *path = agent_personal_files; *path; path++)
		if (file_is_regular(repo_path(arena, parcel->home, *path)) &&
		    !file_exists(path_join(arena, parcel->run->worktree, *path)) &&
		    !(keep_out_of_git(parcel, *path, err) && copy(parcel, *path, err)))
			return false;
	return true;
}

static bool has_arrived(const struct parcel *parcel, const char *path)
{
	struct arena *arena = parcel->arena;
	struct str here, there;
	return file_read(arena, repo_path(arena, parcel->home, path), MAX_CARRIED, &here, NULL) &&
	       file_read(arena, path_join(arena, parcel->run->worktree, path), MAX_CARRIED, &there, NULL) &&
	       str_equal(here, there);
}

/* Only empty folders go. */
static void remove_folders(struct arena *arena, const char *folder)
{
	struct strings names = dir_list(arena, folder);
	vec_each(name, &names)
		if (file_is_real_dir(path_join(arena, folder, *name)))
			remove_folders(arena, path_join(arena, folder, *name));
	rmdir(folder);
}

static bool remove_file(const struct parcel *parcel, const char *path, struct error *err)
{
	return unlink(repo_path(parcel->arena, parcel->home, path)) == 0 || errno == ENOENT ||
	       error_errno(err, "cannot remove %s", path);
}

/* The index goes first: until its file is put back too, a path is still seen to differ. */
static bool put_back(const struct parcel *parcel, const struct strings *paths, struct error *err)
{
	struct arena *arena = parcel->arena;
	struct strings tracked = { 0 }, restored = { 0 };
	const struct scratch home = { arena, parcel->home->root };
	struct str out;
	if (!scratch_git(&home, WORDS("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"),
			 paths, &out, err) ||
	    !git_names(arena, parcel->home->root, WORDS("ls-files", "-z"), &tracked, err))
		return false;
	vec_each(path, paths) {
		if (strings_have(&tracked, *path))
			strings_add(arena, &restored, *path);
		else if (!remove_file(parcel, *path, err))
			return false;
	}
	return scratch_git(&home, WORDS("checkout-index", "--force", "--index", "-z", "--stdin"), &restored,
			   &out, err);
}

bool parcel_withdraw(const struct parcel *parcel, const char *commit, struct strings *kept, struct error *err)
{
	struct arena *arena = parcel->arena;
	struct strings edited = { 0 }, leaving = { 0 };
	const char *tree = tree_with_parcel(parcel, commit, err);
	if (!tree || !git_names(arena, parcel->home->root,
				WORDS("diff-tree", "-r", "-z", "--name-only", commit, tree), &edited, err))
		return false;
	vec_each(path, &parcel->paths) {
		bool is_edited =
			strings_have(&edited, *path) && file_exists(repo_path(arena, parcel->home, *path));
		if (!strings_have(&parcel->shared, *path))
			strings_add(arena, is_edited ? kept : &leaving, *path);
	}
	if (leaving.len && !put_back(parcel, &leaving, err))
		return false;
	vec_each(path, &parcel->ignored) {
		if (!has_arrived(parcel, *path))
			strings_add(arena, kept, *path);
		else if (!remove_file(parcel, *path, err))
			return false;
	}
	remove_folders(arena, repo_path(arena, parcel->home, parcel->run->folder));
	/* A project's first change brought these too. */
	const char *changes = path_parent(arena, parcel->run->folder);
	if (rmdir(repo_path(arena, parcel->home, changes)) == 0)
		rmdir(repo_path(arena, parcel->home, path_parent(arena, changes)));
	return true;
}
