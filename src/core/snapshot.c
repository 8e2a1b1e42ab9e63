#include "core/snapshot.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "core/git.h"

/* A larger file is known by its stamp: reading it would cost more than a cache miss. */
#define MAX_HASHED_SIZE (32 * MB)

static int by_path(const void *a, const void *b)
{
	return strcmp(((const struct snapshot_file *)a)->path, ((const struct snapshot_file *)b)->path);
}

const struct snapshot_file *snapshot_find(const struct snapshot_files *files, const char *path)
{
	struct snapshot_file key = { .path = path };
	return files->len ? bsearch(&key, files->items, files->len, sizeof key, by_path) : NULL;
}

struct strings snapshot_paths(struct arena *arena, const struct snapshot_files *files)
{
	struct strings paths = { 0 };
	vec_each(file, files)
		strings_add(arena, &paths, file->path);
	return paths;
}

/* A dirty submodule or a nested repository is one entry to git, however much changes inside it. */
static const char *stamp_of(struct arena *arena, const char *path)
{
	struct stat info;
	bool is_repository = lstat(path, &info) == 0 && S_ISDIR(info.st_mode) &&
			     file_exists(path_join(arena, path, ".git"));
	struct snapshot *inner = is_repository ? snapshot_take(arena, path, NULL) : NULL;
	if (!inner)
		return file_stamp(arena, path);
	struct hasher hasher;
	hasher_start(&hasher);
	hasher_add(&hasher, str_of(inner->head));
	vec_each(file, &inner->dirty) {
		hasher_add(&hasher, str_of(file->path));
		hasher_add(&hasher, str_of(file->stamp));
	}
	return hasher_finish(arena, &hasher);
}

static void read_status_line(struct arena *arena, struct snapshot *snapshot, struct str line)
{
	if (str_skip(&line, "# branch.oid ")) {
		snapshot->head = str_is(line, "(initial)") ? "" : line.ptr;
		return;
	}
	int fields = str_starts(line, "1 ")   ? 8
		     : str_starts(line, "u ") ? 10
		     : str_starts(line, "? ") ? 1
					      : 0;
	if (!fields)
		return;
	bool partly_staged = fields == 8 && line.len > 4 && line.ptr[2] != '.' && line.ptr[3] != '.';
	for (struct str field; fields-- > 0;)
		str_next(&line, ' ', &field);
	const char *path = str_ends(line, "/") ? str_dup(arena, str_take(line, line.len - 1)) : line.ptr;
	const char *stamp = stamp_of(arena, path_join(arena, snapshot->root, path));
	vec_push(arena, &snapshot->dirty, { .path = path, .stamp = stamp, .partly_staged = partly_staged });
}

/* A person's taste in diffs must not hide a change. What a project says of one submodule still holds. */
static struct proc *start_status(struct arena *arena, const char *root)
{
	struct proc_spec spec =
		git_spec(arena, root,
			 WORDS("-c", "diff.ignoreSubmodules=none", "status", "--porcelain=v2", "-z",
			       "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all"));
	return proc_start(arena, &spec);
}

static bool finish_status(struct arena *arena, struct proc *status, struct snapshot *snapshot,
			  struct error *err)
{
	while (!proc_result(status))
		proc_poll(&status, 1, 1000);
	if (!git_succeeded(arena, proc_result(status), err))
		return false;
	struct str out = proc_result(status)->out;
	for (struct str line; str_next(&out, '\0', &line);)
		read_status_line(arena, snapshot, line);

	/* A file that was removed from the index but not from the disk is listed twice. */
	struct snapshot_files *dirty = &snapshot->dirty;
	size_t kept = 0;
	if (dirty->len)
		qsort(dirty->items, dirty->len, sizeof *dirty->items, by_path);
	vec_each(file, dirty)
		if (!kept || !same(file->path, dirty->items[kept - 1].path))
			dirty->items[kept++] = *file;
	dirty->len = kept;
	return true;
}

struct snapshot *snapshot_take(struct arena *arena, const char *root, struct error *err)
{
	struct snapshot *snapshot = arena_new(arena, struct snapshot);
	*snapshot = (struct snapshot){ .root = root, .head = "" };
	clock_gettime(CLOCK_REALTIME, &snapshot->taken);
	return finish_status(arena, start_status(arena, root), snapshot, err) ? snapshot : NULL;
}

bool snapshot_equal(const struct snapshot *a, const struct snapshot *b)
{
	if (!same(a->head, b->head) || a->dirty.len != b->dirty.len)
		return false;
	for (size_t i = 0; i < a->dirty.len; i++)
		if (!same(a->dirty.items[i].path, b->dirty.items[i].path) ||
		    !same(a->dirty.items[i].stamp, b->dirty.items[i].stamp))
			return false;
	return true;
}

static void add_quoted_line(struct buf *out, const char *path)
{
	buf_putc(out, '"');
	for (const char *c = path; *c; c++) {
		if (*c == '"' || *c == '\\' || *c == '\n' || *c == '\r')
			buf_printf(out, "\\%03o", *c);
		else
			buf_putc(out, *c);
	}
	buf_puts(out, "\"\n");
}

/* Content is named as in git's index, "MODE BLOB", so that committing a file does not change its name. */
void snapshot_identify(struct arena *arena, struct snapshot *snapshot, const struct snapshot *known)
{
	struct unhashed {
		struct snapshot_file *file;
		const char *mode;
	};
	VEC(struct unhashed) queue = { 0 };
	struct buf paths = { .arena = arena };
	vec_each(file, &snapshot->dirty) {
		const struct snapshot_file *before = known ? snapshot_find(&known->dirty, file->path) : NULL;
		if (before && !file->content && same(before->stamp, file->stamp))
			file->content = before->content;
		if (file->content)
			continue;
		file->content = file->stamp;
		const char *path = path_join(arena, snapshot->root, file->path);
		struct stat info;
		if (lstat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
		    (size_t)info.st_size > MAX_HASHED_SIZE || access(path, R_OK) != 0)
			continue;
		vec_push(arena, &queue, { file, info.st_mode & S_IXUSR ? "100755" : "100644" });
		add_quoted_line(&paths, file->path);
	}
	if (!queue.len)
		return;
	struct proc_spec spec =
		git_spec(arena, snapshot->root, WORDS("hash-object", "--no-filters", "--stdin-paths"));
	spec.input = buf_str(&paths);
	/* If git stops early, at a file that has just gone, the rest are known by their stamps. */
	struct str out = proc_run(arena, &spec).out, blob;
	for (size_t i = 0; i < queue.len && str_next_line(&out, &blob); i++)
		queue.items[i].file->content =
			str_format(arena, "%s %.*s", queue.items[i].mode, STR_ARG(blob));
}

static void list_file(struct arena *arena, struct snapshot *snapshot, const struct snapshot_file *file)
{
	if (file->content[0])
		vec_push(arena, &snapshot->all, *file);
}

bool snapshot_list(struct arena *arena, struct snapshot *snapshot, struct error *err)
{
	if (snapshot->listed)
		return true;
	struct proc_spec spec = git_spec(arena, snapshot->root, WORDS("ls-files", "--stage", "-v", "-z"));
	struct proc *listing = proc_start(arena, &spec);
	snapshot_identify(arena, snapshot, NULL);
	while (!proc_result(listing))
		proc_poll(&listing, 1, 1000);
	if (!git_succeeded(arena, proc_result(listing), err))
		return false;

	/* Both lists are sorted. Each line of the index is "TAG MODE BLOB STAGE\tPATH". */
	struct str index = proc_result(listing)->out, entry, path;
	size_t next = 0;
	for (struct str line; str_next(&index, '\0', &line) && str_cut(line, "\t", &entry, &path);) {
		while (next < snapshot->dirty.len && strcmp(snapshot->dirty.items[next].path, path.ptr) <= 0)
			list_file(arena, snapshot, &snapshot->dirty.items[next++]);
		if (next && same(snapshot->dirty.items[next - 1].path, path.ptr))
			continue;
		/* Under another tag, assume-unchanged or skip-worktree, git does not look at the file. */
		const char *content = str_skip(&entry, "H ")
					      ? str_dup(arena, str_take(entry, entry.len - 2))
					      : file_stamp(arena, path_join(arena, snapshot->root, path.ptr));
		list_file(arena, snapshot, &(struct snapshot_file){ .path = path.ptr, .content = content });
	}
	while (next < snapshot->dirty.len)
		list_file(arena, snapshot, &snapshot->dirty.items[next++]);
	return snapshot->listed = true;
}

static bool written_since(int root_fd, const char *path, struct timespec then)
{
	struct stat info;
	if (fstatat(root_fd, path, &info, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(info.st_mode))
		return false;
	struct timespec changed = FILE_CHANGE_TIME(info);
	return changed.tv_sec != then.tv_sec ? changed.tv_sec > then.tv_sec : changed.tv_nsec > then.tv_nsec;
}

static void add_differing(struct arena *arena, const struct snapshot *a, const struct snapshot *b,
			  struct strings *paths)
{
	vec_each(file, &a->dirty) {
		const struct snapshot_file *other = snapshot_find(&b->dirty, file->path);
		if (!other || !same(other->stamp, file->stamp))
			strings_add(arena, paths, file->path);
	}
}

bool snapshot_touched_since(struct arena *arena, const struct snapshot *snapshot, struct strings *paths,
			    struct error *err)
{
	struct proc *status = start_status(arena, snapshot->root);
	int root_fd = open(snapshot->root, O_RDONLY | O_CLOEXEC);
	vec_each(file, &snapshot->all)
		if (written_since(root_fd, file->path, snapshot->taken))
			strings_add(arena, paths, file->path);
	if (root_fd >= 0)
		close(root_fd);

	struct snapshot now = { .root = snapshot->root };
	if (!finish_status(arena, status, &now, err))
		return false;
	add_differing(arena, snapshot, &now, paths);
	add_differing(arena, &now, snapshot, paths);
	strings_sort(paths);
	return same(now.head, snapshot->head) || error_fail(err, "another commit was checked out");
}
