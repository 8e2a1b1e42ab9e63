/* Writing a file whole or not at all: a draft is written near it, and then renamed. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/tree.h"

/*
 * The draft of a user's file has the one name that git never adds, so what a kill leaves of it cannot get
 * committed. It lies in a folder of its own, which writers lock, and which the next of them removes.
 */
#define DRAFT_DIR ".rein-draft"
#define DRAFT ".git"

struct draft {
	struct str content;
	mode_t mode; /* with S_IFLNK, the content is the target of a symlink */
	bool is_exact; /* the mode owes nothing to the umask or to the file that it replaces */
	const struct folder *files; /* if it is a folder */
};

static bool is_still_at(int fd, const char *path)
{
	struct stat opened, named;
	return fstat(fd, &opened) == 0 && lstat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

/* Returns a descriptor of the empty folder, or -1 with errno. Without locks, O_EXCL keeps writers apart. */
static int claim(const char *drafts)
{
	for (;;) {
		if (mkdir(drafts, 0777) != 0 && errno != EEXIST)
			return -1;
		int dir = tree_open(AT_FDCWD, drafts);
		if (dir < 0 && errno == ENOENT)
			continue;
		if (dir < 0)
			return -1;
		while (flock(dir, LOCK_EX) != 0 && errno == EINTR)
			continue;
		if (is_still_at(dir, drafts)) {
			tree_remove(dir, DRAFT);
			return dir;
		}
		close(dir);
	}
}

static void release(int dir, const char *drafts)
{
	tree_remove(dir, DRAFT);
	rmdir(drafts);
	close(dir);
}

static bool inherit_attributes(int fd, const char *original)
{
	struct stat info;
	if (stat(original, &info) != 0)
		return true;
	/* Only root may give a file away; for anyone else the content matters more than the owner. */
	if (fchown(fd, info.st_uid, info.st_gid) != 0 && errno != EPERM && errno != EINVAL)
		return false;
	return fchmod(fd, info.st_mode & 07777) == 0;
}

/* `path` is the file that it will replace. These three set errno on failure. */
static bool write_file(int dir, const char *name, const struct draft *draft, const char *path)
{
	mode_t mode = draft->mode & 07777;
	int fd = openat(dir, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	if (fd < 0)
		return false;
	bool ok = (draft->is_exact ? fchmod(fd, mode) == 0 : inherit_attributes(fd, path)) &&
		  file_write_fd(fd, draft->content) && fsync(fd) == 0;
	return close(fd) == 0 && ok;
}

static bool write_folder(int dir, const struct folder *files)
{
	int folder = mkdirat(dir, DRAFT, 0777) == 0 ? tree_open(dir, DRAFT) : -1;
	if (folder < 0)
		return false;
	bool ok = true;
	vec_each(file, files)
		ok = ok && write_file(folder, file->name, &(struct draft){ file->content, 0666 }, "");
	ok = ok && (fsync(folder) == 0 || errno == EINVAL);
	return close(folder) == 0 && ok;
}

static bool write_draft(int dir, const struct draft *draft, const char *path)
{
	if (draft->files)
		return write_folder(dir, draft->files);
	return S_ISLNK(draft->mode) ? symlinkat(draft->content.ptr, dir, DRAFT) == 0
				    : write_file(dir, DRAFT, draft, path);
}

static bool publish(struct arena *arena, const char *path, const struct draft *draft, struct error *err)
{
	const char *parent = path_parent(arena, path), *drafts = path_join(arena, parent, DRAFT_DIR);
	if (!dir_make(parent, err))
		return false;
	int dir = claim(drafts);
	if (dir < 0)
		return error_errno(err, "cannot write %s", path);
	bool ok = (write_draft(dir, draft, path) && renameat(dir, DRAFT, AT_FDCWD, path) == 0) ||
		  error_errno(err, "cannot write %s", path);
	release(dir, drafts);
	return ok;
}

bool file_replace(const char *path, struct str content, mode_t mode, struct error *err)
{
	char *cwd = path[0] == '/' ? NULL : getcwd(NULL, 0);
	if (!cwd && path[0] != '/')
		return error_errno(err, "cannot write %s", path);
	struct arena scratch = { 0 };
	const char *target = path_resolve(&scratch, path_join(&scratch, cwd ? cwd : "/", path));
	/* A rename would just as well replace a device, such as /dev/null behind a symlink. */
	bool ok = file_exists(target) && !file_is_regular(target)
			  ? error_fail(err, "cannot write %s: it is not a regular file", path)
			  : publish(&scratch, target, &(struct draft){ content, mode }, err);
	free(cwd);
	arena_free(&scratch);
	return ok;
}

bool file_restore(const char *path, struct str content, mode_t mode, struct error *err)
{
	struct arena scratch = { 0 };
	bool ok = publish(&scratch, path, &(struct draft){ content, mode, .is_exact = true }, err);
	arena_free(&scratch);
	return ok;
}

bool folder_create(const char *path, const struct folder *files, struct error *err)
{
	struct arena scratch = { 0 };
	bool ok = publish(&scratch, path, &(struct draft){ .files = files }, err);
	arena_free(&scratch);
	return ok;
}

void dir_sweep(const char *path)
{
	struct arena scratch = { 0 };
	const char *drafts = path_join(&scratch, path, DRAFT_DIR);
	int dir = file_is_real_dir(drafts) ? claim(drafts) : -1;
	if (dir >= 0)
		release(dir, drafts);
	arena_free(&scratch);
}

/* A process id would not do for the draft's name: sandboxes and the nodes of a cluster repeat them. */
static bool store(struct arena *arena, const char *path, struct str content, struct error *err)
{
	const char *parent = path_parent(arena, path);
	if (!dir_make(parent, err))
		return false;
	char *draft = str_format(arena, "%s/.rein-XXXXXX.tmp", parent);
	int fd = mkostemps(draft, (int)strlen(".tmp"), O_CLOEXEC);
	if (fd < 0)
		return error_errno(err, "cannot write %s", path);
	bool written = file_write_fd(fd, content);
	if (close(fd) == 0 && written && rename(draft, path) == 0)
		return true;
	error_set(err, errno, "cannot write %s", path);
	unlink(draft);
	return false;
}

bool file_store(const char *path, struct str content, struct error *err)
{
	struct arena scratch = { 0 };
	bool ok = store(&scratch, path, content, err);
	arena_free(&scratch);
	return ok;
}
