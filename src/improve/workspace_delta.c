/* What an agent left is read through descriptors, and no symlink in it is followed. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/path.h"
#include "base/tree.h"
#include "core/git.h"
#include "improve/workspace.h"

#define MAX_BYTES ((int64_t)2 << 30)
#define MAX_ENTRIES 200000
#define MAX_LIST (256 * MB)

/* Beside the files. Each path, and each target after its link, ends in a NUL. */
#define REMOVED "removed"
#define LINKS "links"

struct collection {
	struct arena *arena;
	const struct worked *worked;
	const char *files, *before; /* the two sides of the patch */
	struct delta *delta;
	struct buf removed, links;
	int64_t bytes, entries;
	struct error *err;
};

/* A folder of the agent's. */
struct folder {
	int fd, depth;
	const char *path;
	bool in_base;
	bool is_whole; /* what it lacks is gone */
	bool was_touched; /* it, or one above it, may have been moved here */
};

static void add_record(struct buf *list, const char *text)
{
	buf_add(list, (struct str){ text, strlen(text) + 1 });
}

static const char *in_base(const struct collection *all, const char *path)
{
	return path_join(all->arena, all->worked->base, path);
}

static bool is_passed_over(const struct collection *all, const char *path)
{
	return same(path_name(path), ".git") || strings_have(&all->worked->passed_over, path);
}

static bool copy_under(const struct collection *all, int dir, const char *name, const char *top,
		       const char *path)
{
	const char *to = path_join(all->arena, top, path);
	return dir_make(path_parent(all->arena, to), all->err) && tree_copy_at(dir, name, to, all->err);
}

static bool keep_old(const struct collection *all, const char *path)
{
	return copy_under(all, AT_FDCWD, in_base(all, path), all->before, path);
}

static bool note_deleted(struct collection *all, const char *path)
{
	struct stat old;
	if (lstat(in_base(all, path), &old) != 0)
		return true;
	if (!S_ISDIR(old.st_mode)) {
		strings_add(all->arena, &all->delta->deleted, path);
		return !S_ISREG(old.st_mode) || keep_old(all, path);
	}
	struct strings names = dir_list(all->arena, in_base(all, path));
	vec_each(name, &names)
		if (!note_deleted(all, path_join(all->arena, path, *name)))
			return false;
	return true;
}

static bool note_removed(struct collection *all, const char *path)
{
	add_record(&all->removed, path);
	return note_deleted(all, path);
}

static bool is_recent(const struct collection *all, const struct stat *info)
{
	struct timespec changed = FILE_CHANGE_TIME(*info), began = all->worked->began;
	return changed.tv_sec != began.tv_sec ? changed.tv_sec > began.tv_sec
					      : changed.tv_nsec >= began.tv_nsec;
}

static bool has_same_bytes(int dir, const char *name, const char *other)
{
	static char blocks[2][32 * KB];
	int a = openat(dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	int b = open(other, O_RDONLY | O_CLOEXEC);
	ssize_t got = -1;
	while (a >= 0 && b >= 0 && (got = read(a, blocks[0], sizeof blocks[0])) > 0 &&
	       read(b, blocks[1], (size_t)got) == got && memcmp(blocks[0], blocks[1], (size_t)got) == 0)
		continue;
	if (a >= 0)
		close(a);
	if (b >= 0)
		close(b);
	return got == 0;
}

static bool visit_file(struct collection *all, const struct folder *folder, const char *path,
		       const struct stat *now, const struct stat *old)
{
	const char *name = path_name(path);
	if (old && old->st_size == now->st_size && !((old->st_mode ^ now->st_mode) & 0777) &&
	    ((!folder->was_touched && !is_recent(all, now)) ||
	     has_same_bytes(folder->fd, name, in_base(all, path))))
		return true;
	if ((all->bytes += now->st_size) > MAX_BYTES)
		return error_fail(all->err, "the agent left more than 2 GB of new files");
	strings_add(all->arena, &all->delta->changed, path);
	return (!old || keep_old(all, path)) && copy_under(all, folder->fd, name, all->files, path);
}

static void visit_link(struct collection *all, const struct folder *folder, const char *path, bool was_link)
{
	char now[PATH_MAX + 1] = "", old[PATH_MAX + 1] = "";
	if (readlinkat(folder->fd, path_name(path), now, PATH_MAX) <= 0 ||
	    (was_link && readlink(in_base(all, path), old, PATH_MAX) > 0 && same(now, old)))
		return;
	strings_add(all->arena, &all->delta->links, path);
	add_record(&all->links, path);
	add_record(&all->links, now);
}

/* How an overlay marks a folder that was deleted and made anew. */
static bool is_opaque(int fd)
{
	char mark = 0;
#ifdef __linux__
	fgetxattr(fd, "user.overlay.opaque", &mark, 1);
#else
	(void)fd;
#endif
	return mark == 'y';
}

static bool visit_folder(struct collection *all, const struct folder *folder);

static bool descend(struct collection *all, const struct folder *parent, const char *path,
		    const struct stat *now, bool was_folder)
{
	if (parent->depth >= TREE_MAX_DEPTH)
		return error_fail(all->err, "the agent left folders more than %d deep", TREE_MAX_DEPTH);
	int fd = tree_open(parent->fd, path_name(path));
	if (fd < 0)
		return error_errno(all->err, "cannot read %s", path);
	bool holds_harness = false;
	vec_each(own, &all->worked->passed_over)
		holds_harness |= path_inside(path, *own) != NULL;
	bool ok = (was_folder || holds_harness ||
		   dir_make(path_join(all->arena, all->files, path), all->err)) &&
		  visit_folder(all, &(struct folder){ fd, parent->depth + 1, path, was_folder,
						      parent->is_whole || is_opaque(fd),
						      parent->was_touched || is_recent(all, now) });
	close(fd);
	return ok;
}

static bool visit(struct collection *all, const struct folder *folder, const char *path)
{
	struct stat now, old;
	if (fstatat(folder->fd, path_name(path), &now, AT_SYMLINK_NOFOLLOW) != 0)
		return error_errno(all->err, "cannot read %s", path);
	tree_unlock(folder->fd, path_name(path), &now);
	bool existed = folder->in_base && lstat(in_base(all, path), &old) == 0;
	/* That takes in the device by which an overlay marks a deletion. */
	bool is_replaced = existed && (old.st_mode & S_IFMT) != (now.st_mode & S_IFMT);
	if (is_replaced && !note_removed(all, path))
		return false;
	existed &= !is_replaced;
	if (!existed && ++all->entries > MAX_ENTRIES)
		return error_fail(all->err, "the agent left more than %d new files", MAX_ENTRIES);
	if (S_ISDIR(now.st_mode))
		return descend(all, folder, path, &now, existed);
	if (S_ISLNK(now.st_mode))
		visit_link(all, folder, path, existed);
	return !S_ISREG(now.st_mode) || visit_file(all, folder, path, &now, existed ? &old : NULL);
}

static bool visit_folder(struct collection *all, const struct folder *folder)
{
	struct strings names = tree_list(all->arena, folder->fd), before = { 0 };
	if (folder->in_base && folder->is_whole)
		before = dir_list(all->arena, in_base(all, folder->path));
	vec_each(name, &before) {
		const char *path = path_join(all->arena, folder->path, *name);
		if (!strings_have_sorted(&names, *name) && !is_passed_over(all, path) &&
		    !note_removed(all, path))
			return false;
	}
	vec_each(name, &names) {
		const char *path = path_join(all->arena, folder->path, *name);
		if (!is_passed_over(all, path) && !visit(all, folder, path))
			return false;
	}
	return true;
}

/* Links named a and b give the patch the prefixes that `git apply` expects. */
static bool write_patch(const struct collection *all, const char *scratch, const char *patch)
{
	struct arena *arena = all->arena;
	if (!all->delta->changed.len && !all->delta->deleted.len)
		return file_store(patch, str_of(""), all->err);
	if (symlink(all->files, path_join(arena, scratch, "b")) != 0)
		return error_errno(all->err, "cannot write in %s", scratch);
	struct proc_spec spec =
		git_spec(arena, scratch,
			 WORDS("diff", "--no-index", "--no-prefix", "--no-renames", "--binary",
			       str_format(arena, "--output=%s", patch), "a/", "b/"));
	spec.env = WORDS("GIT_DIR=/dev/null", "GIT_CONFIG_NOSYSTEM=1");
	spec.bare_env = true;
	struct proc_result result = proc_run(arena, &spec);
	return (result.end == PROC_EXITED && result.status == 1 && !result.err.len) ||
	       git_succeeded(arena, &result, all->err);
}

static bool write_list(struct collection *all, const char *result, const char *name, struct buf *list)
{
	return !list->len || file_store(path_join(all->arena, result, name), buf_str(list), all->err);
}

bool delta_collect(struct arena *arena, const struct worked *worked, const char *result, const char *scratch,
		   struct delta *delta, struct error *err)
{
	struct collection all = { arena,
				  worked,
				  path_join(arena, result, DELTA_FILES),
				  path_join(arena, scratch, "a"),
				  delta,
				  { arena },
				  { arena },
				  .err = err };
	*delta = (struct delta){ 0 };
	chmod(worked->dir, S_IRWXU);
	int fd = tree_open(AT_FDCWD, worked->dir);
	if (fd < 0)
		return error_errno(err, "cannot read the workspace");
	bool ok =
		dir_make(all.files, err) && dir_make(all.before, err) &&
		visit_folder(&all, &(struct folder){ fd, 0, ".", true, !worked->is_layer, worked->is_layer });
	close(fd);
	strings_sort(&delta->changed);
	strings_sort(&delta->deleted);
	strings_sort(&delta->links);
	/* A link that became a file, or the reverse, is still there. */
	size_t gone = 0;
	vec_each(path, &delta->deleted)
		if (!strings_have_sorted(&delta->changed, *path) &&
		    !strings_have_sorted(&delta->links, *path))
			delta->deleted.items[gone++] = *path;
	delta->deleted.len = gone;
	return ok && write_list(&all, result, REMOVED, &all.removed) &&
	       write_list(&all, result, LINKS, &all.links) &&
	       write_patch(&all, scratch, path_join(arena, result, DELTA_PATCH));
}

static bool read_list(struct arena *arena, const char *result, const char *name, struct str *list,
		      struct error *err)
{
	const char *path = path_join(arena, result, name);
	*list = str_of("");
	return !file_exists(path) || file_read(arena, path, MAX_LIST, list, err);
}

/* Frees the place of `path` under `dir`, making real folders above it. Returns the place, or NULL. */
static const char *clear_place(struct arena *arena, const char *dir, struct str path)
{
	for (struct str name; str_next(&path, '/', &name);) {
		dir = path_join(arena, dir, str_dup(arena, name));
		if (path.len && file_is_real_dir(dir))
			continue;
		dir_remove(dir);
		if (path.len && mkdir(dir, 0777) != 0)
			return NULL;
	}
	return dir;
}

bool delta_apply(struct arena *arena, const char *result, const char *dir, bool is_layer, struct error *err)
{
	struct str removed, links, path, target;
	if (!read_list(arena, result, REMOVED, &removed, err) ||
	    !read_list(arena, result, LINKS, &links, err))
		return false;
	while (str_next(&removed, '\0', &path)) {
		const char *place = clear_place(arena, dir, path);
		if (!place || (is_layer && mknod(place, S_IFCHR, 0) != 0))
			return error_errno(err, "cannot delete %s from the copy", path.ptr);
	}
	if (!tree_copy(path_join(arena, result, DELTA_FILES), dir, NULL, err))
		return false;
	while (str_next(&links, '\0', &path) && str_next(&links, '\0', &target)) {
		const char *place = clear_place(arena, dir, path);
		if (!place || symlink(target.ptr, place) != 0)
			return error_errno(err, "cannot make the link %s", path.ptr);
	}
	return true;
}
