#include "gate/inventory.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "core/git.h"

static struct proc *start_git(struct arena *arena, const char *root, const char *const *args,
			      int64_t deadline)
{
	struct proc_spec spec = git_spec(arena, root, args);
	int64_t left = deadline - clock_ms();
	spec.timeout_ms = left > 0 ? left : 1;
	return proc_start(arena, &spec);
}

static bool await_git(struct proc *proc, struct str *out)
{
	while (!proc_result(proc))
		proc_poll(&proc, 1, 1000);
	*out = proc_result(proc)->out;
	return proc_ok(proc_result(proc));
}

/* "XY PATH" */
static void read_status(struct arena *arena, struct str out, struct inventory_entries *entries)
{
	for (struct str line; str_next(&out, '\0', &line) && line.len > 3;) {
		struct str path = str_drop(line, 3);
		bool is_folder = str_ends(path, "/");
		enum holding holding = line.ptr[0] == '?'   ? UNTRACKED
				       : line.ptr[0] == '!' ? IGNORED
							    : MODIFIED;
		vec_push(arena, entries,
			 { is_folder ? str_dup(arena, str_take(path, path.len - 1)) : path.ptr, holding,
			   is_folder, .differs = line.ptr[1] != ' ', .unstaged = line.ptr[0] == 'D' });
	}
}

/* "TAG MODE OBJECT STAGE\tPATH". Files marked skip-worktree or assume-unchanged may differ unseen by git. */
static void read_index(struct arena *arena, struct str out, struct inventory_entries *entries)
{
	for (struct str line, path; str_next(&out, '\0', &line) && str_cut(line, "\t", NULL, &path);) {
		bool unwatched = line.ptr[0] == 'S' || islower((unsigned char)line.ptr[0]);
		vec_push(arena, entries,
			 { path.ptr, unwatched ? MODIFIED : HELD_BY_GIT, .differs = unwatched,
			   .is_submodule = str_starts(str_drop(line, 2), "160000") });
	}
}

static int by_path(const void *a, const void *b)
{
	const struct inventory_entry *x = a, *y = b;
	int order = strcmp(x->path, y->path);
	return order ? order : (int)y->holding - (int)x->holding;
}

/* Of the entries for one path, the first says what is on the disk, and the others what git knows of it. */
static void merge_duplicates(struct inventory_entries *entries)
{
	size_t kept = 0;
	vec_each(entry, entries) {
		struct inventory_entry *last = kept ? &entries->items[kept - 1] : NULL;
		if (!last || !same(entry->path, last->path)) {
			entries->items[kept++] = *entry;
			continue;
		}
		last->is_submodule |= entry->is_submodule;
		last->differs |= entry->differs;
		last->unstaged |= entry->unstaged;
	}
	entries->len = kept;
}

struct inventory *inventory_take(struct arena *arena, const char *root, const char *scope, int64_t deadline)
{
	struct proc *status = start_git(arena, root,
					WORDS("--literal-pathspecs", "status", "--porcelain", "-z",
					      "--no-renames", "--untracked-files=all", "--ignored=matching",
					      "--ignore-submodules=none", "--", scope),
					deadline);
	struct proc *index =
		start_git(arena, root,
			  WORDS("--literal-pathspecs", "ls-files", "-v", "-s", "-z", "--", scope), deadline);
	struct str status_out, index_out;
	bool listed = await_git(index, &index_out);
	if (!await_git(status, &status_out) || !listed)
		return NULL;

	struct inventory *inventory = arena_new(arena, struct inventory);
	struct inventory_entries *entries = &inventory->entries;
	*inventory = (struct inventory){ root, scope };
	read_index(arena, index_out, entries);
	read_status(arena, status_out, entries);
	if (entries->len)
		qsort(entries->items, entries->len, sizeof *entries->items, by_path);
	merge_duplicates(entries);
	return inventory;
}

void inventory_arrivals(struct arena *arena, const char *root, const char *scope, const char *revision,
			int64_t deadline, struct strings *paths)
{
	struct str out;
	struct proc *diff = start_git(arena, root,
				      WORDS("--literal-pathspecs", "diff-index", "--cached", "--name-only",
					    "-z", "--no-renames", "--diff-filter=D",
					    same(revision, "-") ? "@{-1}" : revision, "--", scope),
				      deadline);
	if (await_git(diff, &out))
		for (struct str path; str_next(&out, '\0', &path) && path.len;)
			strings_add(arena, paths, path.ptr);
}

bool inventory_lone_commits(struct arena *arena, const char *root, const struct strings *branches,
			    bool may_be_missing, int64_t deadline, long *count)
{
	struct strings args = strings_of(arena, WORDS("rev-list", "--count"));
	if (may_be_missing)
		strings_add(arena, &args, "--ignore-missing");
	strings_add(arena, &args, str_format(arena, "refs/heads/%s", branches->items[branches->len - 1]));
	strings_add(arena, &args, "--not");
	vec_each(branch, branches)
		strings_add(arena, &args, str_format(arena, "--exclude=%s", *branch));
	struct strings keepers = strings_of(arena, WORDS("--branches", "--remotes", "--tags", "--"));
	strings_add_all(arena, &args, &keepers);
	strings_add(arena, &args, NULL);
	struct str out;
	return await_git(start_git(arena, root, args.items, deadline), &out) &&
	       str_to_long(str_trim(out), count);
}

static size_t first_not_before(const struct inventory_entries *entries, const char *path)
{
	size_t low = 0, high = entries->len;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (strcmp(entries->items[middle].path, path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct inventory_entries inventory_under(struct arena *arena, const struct inventory *inventory,
					 const char *path)
{
	const struct inventory_entries *all = &inventory->entries;
	struct inventory_entries found = { 0 };
	if (same(path, "."))
		return *all;
	for (const char *above = path; !same(above, "."); above = path_parent(arena, above)) {
		size_t at = first_not_before(all, above);
		if (at == all->len || !same(all->items[at].path, above))
			continue;
		struct inventory_entry entry = all->items[at];
		entry.whole_folder = above == path
					     ? entry.whole_folder
					     : file_is_real_dir(path_join(arena, inventory->root, path));
		entry.listed_as = entry.path;
		entry.path = path;
		vec_push(arena, &found, entry);
		return found;
	}
	const char *prefix = path_join(arena, path, "");
	for (size_t at = first_not_before(all, prefix);
	     at < all->len && str_starts(str_of(all->items[at].path), prefix); at++)
		vec_push(arena, &found, all->items[at]);
	return found;
}
