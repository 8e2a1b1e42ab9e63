#include "base/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

struct place {
	int dir;
	const char *name;
};

struct copy {
	const char *from; /* for messages */
	struct tree_filter filter;
	struct error *err;
};

int tree_open(int dir, const char *name)
{
	return openat(dir, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

struct strings tree_list(struct arena *arena, int dir)
{
	struct strings names = { 0 };
	int own = tree_open(dir, ".");
	DIR *stream = own < 0 ? NULL : fdopendir(own);
	if (!stream) {
		if (own >= 0)
			close(own);
		return names;
	}
	for (struct dirent *entry; (entry = readdir(stream));)
		if (!same(entry->d_name, ".") && !same(entry->d_name, ".."))
			strings_add(arena, &names, str_dup(arena, str_of(entry->d_name)));
	closedir(stream);
	strings_sort(&names);
	return names;
}

void tree_unlock(int dir, const char *name, const struct stat *info)
{
	mode_t needed = S_ISDIR(info->st_mode) ? S_IRWXU : S_ISREG(info->st_mode) ? S_IRUSR : 0;
	if ((info->st_mode & needed) != needed)
		fchmodat(dir, name, (info->st_mode | needed) & 0777, AT_SYMLINK_NOFOLLOW);
}

void tree_remove(int dir, const char *name)
{
	struct stat info;
	if (unlinkat(dir, name, 0) == 0 || fstatat(dir, name, &info, AT_SYMLINK_NOFOLLOW) != 0 ||
	    !S_ISDIR(info.st_mode))
		return;
	tree_unlock(dir, name, &info);
	int inner = tree_open(dir, name);
	if (inner >= 0) {
		struct arena scratch = { 0 };
		struct strings names = tree_list(&scratch, inner);
		vec_each(child, &names)
			tree_remove(inner, *child);
		arena_free(&scratch);
		close(inner);
	}
	unlinkat(dir, name, AT_REMOVEDIR);
}

static bool pour(int in, int out, off_t size)
{
	static _Thread_local char block[64 * KB];
	for (ssize_t got; size > 0 && (got = read(in, block, sizeof block)) != 0; size -= got)
		if (got < 0 || !file_write_fd(out, (struct str){ block, (size_t)got }))
			return false;
	return true;
}

static int create(struct place to, mode_t mode)
{
	int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, fd = openat(to.dir, to.name, flags, mode);
	if (fd >= 0 || errno != EEXIST)
		return fd;
	tree_remove(to.dir, to.name);
	return openat(to.dir, to.name, flags, mode);
}

static bool copy_file(struct place from, struct place to, const struct stat *info)
{
	mode_t mode = (info->st_mode & 0777) | S_IRUSR;
	struct timespec times[] = { FILE_WRITE_TIME(*info), FILE_WRITE_TIME(*info) };
	int in = openat(from.dir, from.name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	int out = in < 0 ? -1 : create(to, mode);
	bool ok = out >= 0 && pour(in, out, info->st_size) && fchmod(out, mode) == 0 &&
		  futimens(out, times) == 0;
	if (in >= 0)
		close(in);
	return out >= 0 && close(out) == 0 && ok;
}

static bool copy_link(struct place from, struct place to)
{
	char target[PATH_MAX + 1] = "";
	tree_remove(to.dir, to.name);
	return readlinkat(from.dir, from.name, target, PATH_MAX) > 0 &&
	       symlinkat(target, to.dir, to.name) == 0;
}

static int open_made(struct place to, mode_t mode)
{
	if (mkdirat(to.dir, to.name, mode) != 0 && unlinkat(to.dir, to.name, 0) == 0)
		mkdirat(to.dir, to.name, mode);
	return tree_open(to.dir, to.name);
}

static bool fail(const struct copy *copy, const char *path)
{
	return same(path, ".") ? error_errno(copy->err, "cannot copy %s", copy->from)
			       : error_errno(copy->err, "cannot copy %s/%s", copy->from, path);
}

static bool copy_entry(const struct copy *copy, struct place from, struct place to, const char *path,
		       int depth)
{
	struct stat info;
	if (fstatat(from.dir, from.name, &info, AT_SYMLINK_NOFOLLOW) != 0)
		return fail(copy, path);
	if (S_ISREG(info.st_mode))
		return copy_file(from, to, &info) || fail(copy, path);
	if (S_ISLNK(info.st_mode))
		return copy_link(from, to) || fail(copy, path);
	if (!S_ISDIR(info.st_mode))
		return true;
	if (depth > TREE_MAX_DEPTH)
		return error_fail(copy->err, "%s is more than %d folders deep", copy->from, TREE_MAX_DEPTH);

	struct arena scratch = { 0 };
	int in = tree_open(from.dir, from.name);
	int out = in < 0 ? -1 : open_made(to, (info.st_mode & 0777) | S_IRWXU);
	bool ok = out >= 0 || fail(copy, path);
	struct strings names = ok ? tree_list(&scratch, in) : (struct strings){ 0 };
	for (size_t i = 0; ok && i < names.len; i++) {
		const char *name = names.items[i], *child = path_join(&scratch, path, name);
		if (!copy->filter.leaves_out || !copy->filter.leaves_out(child, copy->filter.context))
			ok = copy_entry(copy, (struct place){ in, name }, (struct place){ out, name }, child,
					depth + 1);
	}
	arena_free(&scratch);
	if (in >= 0)
		close(in);
	if (out >= 0)
		close(out);
	return ok;
}

bool tree_copy(const char *from, const char *to, const struct tree_filter *filter, struct error *err)
{
	struct copy copy = { from, filter ? *filter : (struct tree_filter){ 0 }, err };
	return copy_entry(&copy, (struct place){ AT_FDCWD, from }, (struct place){ AT_FDCWD, to }, ".", 0);
}

bool tree_copy_at(int dir, const char *name, const char *to, struct error *err)
{
	return copy_entry(&(struct copy){ name, .err = err }, (struct place){ dir, name },
			  (struct place){ AT_FDCWD, to }, ".", 0);
}
