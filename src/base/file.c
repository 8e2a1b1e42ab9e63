#include "base/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/path.h"
#include "base/tree.h"

bool file_exists(const char *path)
{
	struct stat info;
	return lstat(path, &info) == 0;
}

bool file_is_real_dir(const char *path)
{
	struct stat info;
	return lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool file_is_regular(const char *path)
{
	struct stat info;
	return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

bool file_is_dir(const char *path)
{
	struct stat info;
	return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

const char *file_stamp(struct arena *arena, const char *path)
{
	struct stat info;
	if (lstat(path, &info) != 0)
		return "";
	struct timespec changed = FILE_CHANGE_TIME(info);
	return str_format(arena, "%llx-%llx-%llx.%lx", (unsigned long long)info.st_ino,
			  (unsigned long long)info.st_size, (unsigned long long)changed.tv_sec,
			  (unsigned long)changed.tv_nsec);
}

/* Sets errno on failure. */
static bool read_all(struct arena *arena, int fd, size_t expected, size_t limit, struct str *content)
{
	struct buf all = { .arena = arena };
	buf_reserve(&all, expected + 1);
	for (;;) {
		char *room = buf_reserve(&all, 1);
		ssize_t got = read(fd, room, all.cap - all.len - 1);
		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			return false;
		if (got == 0)
			break;
		all.len += (size_t)got;
		if (all.len > limit) {
			*content = buf_str(&all);
			errno = EFBIG;
			return false;
		}
	}
	*content = buf_str(&all);
	return true;
}

bool file_read_fd(struct arena *arena, int fd, size_t limit, struct str *content, struct error *err)
{
	return read_all(arena, fd, 2 * KB, limit, content) || error_errno(err, "cannot read the input");
}

static bool read_regular(struct arena *arena, int fd, size_t limit, struct str *content)
{
	struct stat info;
	if (fstat(fd, &info) != 0)
		return false;
	if (S_ISREG(info.st_mode) && (size_t)info.st_size <= limit)
		return read_all(arena, fd, (size_t)info.st_size, limit, content);
	errno = S_ISREG(info.st_mode) ? EFBIG : S_ISDIR(info.st_mode) ? EISDIR : EINVAL;
	return false;
}

bool file_read(struct arena *arena, const char *path, size_t limit, struct str *content, struct error *err)
{
	/* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool ok = fd >= 0 && read_regular(arena, fd, limit, content);
	if (!ok && errno == EFBIG && limit % KB == 0)
		error_set(err, EFBIG, "cannot read %s, which is over %zu %s", path,
			  limit / (limit % MB ? KB : MB), limit % MB ? "KB" : "MB");
	else if (!ok)
		error_set(err, errno, "cannot read %s", path);
	if (fd >= 0)
		close(fd);
	return ok;
}

bool file_write_fd(int fd, struct str content)
{
	while (content.len) {
		ssize_t written = write(fd, content.ptr, content.len);
		if (written < 0 && errno != EINTR)
			return false;
		if (written > 0)
			content = str_drop(content, (size_t)written);
	}
	return true;
}

int file_lock(const char *path, struct error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	int status = -1;
	while (fd >= 0 && (status = flock(fd, LOCK_EX)) != 0 && errno == EINTR)
		continue;
	if (status == 0)
		return fd;
	error_set(err, errno, "cannot lock %s", path);
	if (fd >= 0)
		close(fd);
	return -1;
}

int file_try_lock(const char *path)
{
	int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0)
		return fd;
	close(fd);
	return -1;
}

const char *dir_make_temporary(struct arena *arena, const char *name, struct error *err)
{
	const char *temp = getenv("TMPDIR");
	char *dir = str_format(arena, "%s/%s-XXXXXX", temp && temp[0] == '/' ? temp : "/tmp", name);
	if (mkdtemp(dir))
		return path_resolve(arena, dir);
	error_set(err, errno, "cannot make the folder %s", dir);
	return NULL;
}

void dir_remove(const char *path)
{
	tree_remove(AT_FDCWD, path);
}

bool dir_make(const char *path, struct error *err)
{
	if (file_is_dir(path))
		return true;
	struct arena scratch = { 0 };
	const char *parent = path_parent(&scratch, path);
	bool ok = same(parent, path) || dir_make(parent, err);
	arena_free(&scratch);
	if (ok && mkdir(path, 0777) != 0 && (errno != EEXIST || !file_is_dir(path)))
		return error_errno(err, "cannot make the folder %s", path);
	return ok;
}

struct strings dir_list(struct arena *arena, const char *path)
{
	int dir = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir < 0)
		return (struct strings){ 0 };
	struct strings names = tree_list(arena, dir);
	close(dir);
	return names;
}

struct aged_file {
	const char *path;
	time_t modified;
	size_t size;
};

static int newest_first(const void *a, const void *b)
{
	const struct aged_file *x = a, *y = b;
	return (x->modified < y->modified) - (x->modified > y->modified);
}

void dir_trim(const char *path, size_t max_files, size_t max_bytes)
{
	struct arena scratch = { 0 };
	struct strings names = dir_list(&scratch, path);
	VEC(struct aged_file) files = { 0 };
	vec_each(name, &names) {
		const char *file = path_join(&scratch, path, *name);
		struct stat info;
		if (lstat(file, &info) == 0 && S_ISREG(info.st_mode))
			vec_push(&scratch, &files, { file, info.st_mtime, (size_t)info.st_size });
	}
	if (files.len)
		qsort(files.items, files.len, sizeof *files.items, newest_first);
	size_t bytes = 0;
	for (size_t i = 0; i < files.len; i++) {
		bytes += files.items[i].size;
		if (i >= max_files || (i > 0 && bytes > max_bytes))
			unlink(files.items[i].path);
	}
	arena_free(&scratch);
}
