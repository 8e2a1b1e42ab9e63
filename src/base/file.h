/* Files and folders. */
#ifndef REIN_BASE_FILE_H
#define REIN_BASE_FILE_H

#include <sys/types.h>

#include "base/error.h"
#include "base/list.h"

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)

/* The first two do not follow a symlink at the end of the path; the others do. */
bool file_exists(const char *path);
bool file_is_real_dir(const char *path);
bool file_is_regular(const char *path);
bool file_is_dir(const char *path);

#ifdef __APPLE__
#define FILE_CHANGE_TIME(info) ((info).st_ctimespec)
#define FILE_WRITE_TIME(info) ((info).st_mtimespec)
#else
#define FILE_CHANGE_TIME(info) ((info).st_ctim)
#define FILE_WRITE_TIME(info) ((info).st_mtim)
#endif

/* A text that changes whenever the file is written to or replaced; "" if it is missing. */
const char *file_stamp(struct arena *arena, const char *path);

/*
 * Reads a regular file whole; a NUL follows the content. Fails with the code EFBIG, before reading, if it
 * is larger than `limit`, and with ENOENT if it is missing.
 */
bool file_read(struct arena *arena, const char *path, size_t limit, struct str *content, struct error *err);

/* Reads to the end of a stream; fails with EFBIG as soon as `limit` is passed, keeping what it read. */
bool file_read_fd(struct arena *arena, int fd, size_t limit, struct str *content, struct error *err);

bool file_write_fd(int fd, struct str content);

/*
 * Replaces or creates a user's file, whole or not at all, even across a power cut. Writes through
 * symlinks, keeps the mode and owner, and makes missing folders. A new file gets `mode` less the umask.
 */
bool file_replace(const char *path, struct str content, mode_t mode, struct error *err);

/* Puts back what lstat and a read once found, whatever file or symlink is there. A NUL follows `content`. */
bool file_restore(const char *path, struct str content, mode_t mode, struct error *err);

/* Removes what a kill inside one of those two left in a folder. Git never sees it, but rmdir would. */
void dir_sweep(const char *path);

/* As file_replace, for rein's own state: private and whole, but without waiting for the disk. */
bool file_store(const char *path, struct str content, struct error *err);

/* Waits for an exclusive lock on a file or folder. Returns a descriptor to close, or -1. */
int file_lock(const char *path, struct error *err);

/* The same without waiting, on a file that it makes if need be. */
int file_try_lock(const char *path);

/* Makes a folder and its missing parents. */
bool dir_make(const char *path, struct error *err);

/* Makes a private folder `name`-XXXXXX in $TMPDIR or /tmp. Returns its real path, or NULL. */
const char *dir_make_temporary(struct arena *arena, const char *name, struct error *err);

/* Deletes what it can of a folder that rein made. It follows no symlink. */
void dir_remove(const char *path);

/* The sorted names in a folder; none if it cannot be read. */
struct strings dir_list(struct arena *arena, const char *path);

/* Deletes the oldest files of a folder until it holds at most `max_files` and `max_bytes`. */
void dir_trim(const char *path, size_t max_files, size_t max_bytes);

#endif
