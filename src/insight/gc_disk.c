/* What only takes room: worktrees whose work is merged, and rein's old state. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/date.h"
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "core/trunk.h"
#include "gate/disposable.h"
#include "gate/inventory.h"
#include "insight/gc_inside.h"
#include "records/run.h"
#include "records/undo.h"

#define OLD_DAYS 30
#define LISTING_MS 120000
#define REMOVAL_MS 600000

static const char lasting_branches[] =
	"{main,master,trunk,dev,develop,development,next,stable,staging,production,release*,release*/**}";

/* Fewer than the gate knows: `tmp`, `out` or `reports` may hold what somebody means to come back to. */
static const char build_folders[] = "build _build .build dist target obj coverage venv";

struct worktree {
	const char *path, *head, *branch;
	bool is_locked;
};

struct worktrees {
	struct worktree *items;
	size_t len, cap;
};

static struct worktrees list_worktrees(struct arena *arena, const struct repo *repo)
{
	struct worktrees list = { 0 };
	struct str rest = str_of(git_line(arena, repo->root, WORDS("worktree", "list", "--porcelain")));
	for (struct str line; str_next_line(&rest, &line);) {
		struct worktree *last = list.len ? &list.items[list.len - 1] : NULL;
		if (str_skip(&line, "worktree "))
			vec_push(arena, &list, { str_dup(arena, line) });
		else if (last && str_skip(&line, "HEAD "))
			last->head = str_dup(arena, line);
		else if (last && str_skip(&line, "branch refs/heads/"))
			last->branch = str_dup(arena, line);
		else if (last && str_starts(line, "locked"))
			last->is_locked = true;
	}
	return list;
}

/* A branch that was only just begun is in the trunk too. */
static bool has_own_work(struct arena *arena, const struct repo *repo, const struct worktree *worktree)
{
	return str_of(git_line(arena, repo->root,
			       WORDS("log", "--walk-reflogs", "--max-count=1", "--format=%h",
				     "--grep-reflog=^commit",
				     str_format(arena, "refs/heads/%s", worktree->branch), "--")))
		.len;
}

static bool can_be_made_again(struct arena *arena, const char *root, const struct inventory_entry *entry)
{
	const char *path = path_join(arena, root, entry->path);
	if (entry->holding != IGNORED)
		return entry->holding == HELD_BY_GIT && !entry->is_submodule;
	if (!entry->whole_folder)
		return disposable_always(entry->path) || disposable_is_built(arena, path);
	return !file_exists(path_join(arena, path, ".git")) &&
	       (disposable_always(entry->path) || str_among(str_of(path_name(entry->path)), build_folders) ||
		!dir_list(arena, path).len);
}

/* NULL if nothing would be lost with it, and nobody is known to be in it. */
static const char *reason_to_stay(struct arena *arena, const struct repo *repo, const char *path)
{
	const struct repo *there = repo_find(arena, path);
	if (!there || !same(there->root, path) || !same(there->common_dir, repo->common_dir))
		return "its folder is no longer this repository's";
	if (path_inside(path, repo->root))
		return "you are in it";
	struct worktrees all = list_worktrees(arena, repo);
	vec_each(other, &all)
		if (!same(other->path, path) && path_inside(path, other->path))
			return "another worktree is inside it";
	struct run run;
	const char *change = run_of_worktree(arena, there);
	if (change &&
	    (run_is_live(arena, repo, change) || !run_load(arena, repo, change, &run, NULL) || !run.shipped))
		return str_format(arena, "the change %s is still open", change);
	const struct inventory *inventory = inventory_take(arena, path, ".", clock_ms() + LISTING_MS);
	if (!inventory)
		return "git cannot list its files";
	vec_each(entry, &inventory->entries)
		if (!can_be_made_again(arena, path, entry))
			return str_format(arena, "git could not give back its %s", entry->path);
	return NULL;
}

static void report_worktree(struct collector *collector, const struct worktree *worktree, const char *trunk)
{
	struct arena *arena = collector->arena;
	const char *reason = reason_to_stay(arena, collector->input.repo, worktree->path);
	struct gc_item item = {
		{ "worktree-merged",
		  .message = str_format(arena, "the worktree %s is on %s, which is merged into %s",
					worktree->path, worktree->branch, trunk),
		  .fix = reason ? str_format(arena, "It stays, as %s.", reason)
				: "'rein gc --fix' removes it, and keeps the branch. 'git worktree lock' keeps it." },
		.advice = true,
		.repair = reason ? GC_BY_HAND : GC_REMOVE_WORKTREE,
	};
	strings_add(arena, &item.targets, worktree->path);
	vec_push(arena, &collector->gc.items, item);
}

void gc_find_worktrees(struct collector *collector)
{
	struct arena *arena = collector->arena;
	const struct repo *repo = collector->input.repo;
	struct worktrees all = list_worktrees(arena, repo);
	struct trunk trunk = all.len > 1 ? trunk_find(arena, repo) : (struct trunk){ 0 };
	if (all.len > 1 && !trunk.name)
		strings_add(
			arena, &collector->gc.notes,
			"Worktrees are not judged: origin has no default branch, and there is no main or master.");
	/* The first is the main one. */
	for (size_t i = 1; i < all.len && trunk.name; i++) {
		const struct worktree *worktree = &all.items[i];
		if (worktree->branch && worktree->head && !worktree->is_locked &&
		    file_is_dir(worktree->path) && !same(worktree->branch, trunk.name) &&
		    !glob_match(lasting_branches, worktree->branch) && has_own_work(arena, repo, worktree) &&
		    trunk_holds(arena, repo, trunk.ref, worktree->head))
			report_worktree(collector, worktree, trunk.name);
	}
}

/* Never forced, so git itself refuses if work has been saved there since the look. */
bool gc_remove_worktree(struct arena *arena, const struct repo *repo, const char *path, struct error *err)
{
	const char *reason = reason_to_stay(arena, repo, path);
	if (reason)
		return error_fail(err, "it stays, as %s", reason);
	struct proc_spec spec = git_spec(arena, repo->root, WORDS("worktree", "remove", "--", path));
	spec.timeout_ms = REMOVAL_MS;
	struct proc_result result = proc_run(arena, &spec);
	return git_succeeded(arena, &result, err);
}

static bool has_open_run(struct arena *arena, const struct repo *repo)
{
	struct strings changes = run_names(arena, repo);
	struct run run;
	vec_each(change, &changes)
		if (run_load(arena, repo, *change, &run, NULL) && !run.shipped)
			return true;
	return false;
}

void gc_find_old_state(struct collector *collector)
{
	struct arena *arena = collector->arena;
	const struct repo *repo = collector->input.repo;
	struct gc_item item = { .advice = true, .repair = GC_DELETE_STATE };
	int64_t limit = clock_wall_ms() - OLD_DAYS * DAY_MS, bytes = 0;
	size_t count = 0;
	/* A run that is resumed would pay for its answers again. */
	const char *answers = has_open_run(arena, repo) ? NULL : "answers";
	for (const char *const *name =
		     WORDS("sessions", "kept", "approvals", "calls", "cache", "imports", "logs", answers);
	     *name; name++) {
		const char *folder = repo_state_path(arena, repo, *name);
		struct strings files =
			file_is_real_dir(folder) ? dir_list(arena, folder) : (struct strings){ 0 };
		vec_each(file, &files) {
			const char *path = path_join(arena, folder, *file);
			struct stat info;
			if (lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
			    clock_ms_of(FILE_WRITE_TIME(info)) < limit) {
				strings_add(arena, &item.targets, path);
				bytes += info.st_size;
			}
		}
	}
	struct undo_copies copies = undo_list(arena, repo);
	vec_each(copy, &copies)
		if (copy->seconds * 1000 < limit) {
			count += (size_t)copy->files;
			bytes += copy->bytes;
		}
	count += item.targets.len;
	item.finding = (struct finding){
		"old-state",
		.message = str_format(arena, "rein's state has %s older than %d days, %.1f MB in all",
				      text_count(arena, count, "file"), OLD_DAYS, (double)bytes / MB),
		.fix = "'rein gc --fix' deletes them. The journal and the records of runs stay."
	};
	if (count)
		vec_push(arena, &collector->gc.items, item);
}

bool gc_delete_state(struct arena *arena, const struct repo *repo, const struct strings *paths,
		     struct error *err)
{
	vec_each(path, paths)
		if (unlink(*path) != 0 && errno != ENOENT)
			return error_errno(err, "cannot delete %s", *path);
	undo_trim(arena, repo);
	return true;
}
