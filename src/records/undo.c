#include "records/undo.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "core/secret.h"

#define UNDO_VERSION 1
#define MAX_COPY_MB 256
#define MAX_COPY_FILES 20000
#define MAX_STORE_BYTES (1024 * (int64_t)MB)
#define DAY 86400

/* Entry N of the manifest has its content, or a link's target, in the file named N. */
struct entry {
	mode_t mode;
	const char *path;
};

struct manifest {
	struct entry *items;
	size_t len, cap;
};

static const char *folder_of(struct arena *arena, const struct repo *repo, const char *id)
{
	return str_format(arena, "%s/undo/%s", repo->state_dir, id);
}

static const char *blob_of(struct arena *arena, const char *folder, size_t index)
{
	return str_format(arena, "%s/%zu", folder, index);
}

static bool gather(struct arena *arena, const char *path, struct manifest *manifest, int64_t *bytes,
		   struct error *err)
{
	struct stat info;
	if (lstat(path, &info) != 0)
		return errno == ENOENT || errno == ENOTDIR || error_errno(err, "cannot read %s", path);
	if (!S_ISREG(info.st_mode) && !S_ISLNK(info.st_mode) && !S_ISDIR(info.st_mode))
		return true;
	vec_push(arena, manifest, { info.st_mode, path });
	*bytes += S_ISDIR(info.st_mode) ? 0 : info.st_size;
	if (manifest->len > MAX_COPY_FILES || *bytes > MAX_COPY_MB * (int64_t)MB)
		return error_fail(err, "it is more than %d MB or %d files", MAX_COPY_MB, MAX_COPY_FILES);
	if (!S_ISDIR(info.st_mode))
		return true;
	if (access(path, R_OK | X_OK) != 0)
		return error_errno(err, "cannot read %s", path);
	struct strings names = dir_list(arena, path);
	vec_each(name, &names)
		if (!gather(arena, path_join(arena, path, *name), manifest, bytes, err))
			return false;
	return true;
}

static bool write_new(const char *path, struct str content, mode_t mode, struct error *err)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	bool written = fd >= 0 && file_write_fd(fd, content) && fchmod(fd, mode) == 0;
	return ((fd < 0 || close(fd) == 0) && written) || error_errno(err, "cannot write %s", path);
}

static bool save_entry(const struct entry *entry, const char *blob, struct error *err)
{
	if (S_ISLNK(entry->mode)) {
		char target[PATH_MAX];
		ssize_t len = readlink(entry->path, target, sizeof target);
		return len < 0 ? error_errno(err, "cannot read %s", entry->path)
			       : write_new(blob, (struct str){ target, (size_t)len }, 0600, err);
	}
	return S_ISDIR(entry->mode) || tree_copy(entry->path, blob, NULL, err);
}

/* copy.json goes first, so a copy that is half gone is never listed. */
static void remove_copy(struct arena *arena, const char *folder)
{
	unlink(path_join(arena, folder, "copy.json"));
	dir_remove(folder);
}

static const char *describe(struct arena *arena, const struct undo_copy *copy)
{
	json_object *record = json_new(arena);
	json_put_int(record, "version", UNDO_VERSION);
	json_put_string(record, "time", copy->time);
	json_put_int(record, "seconds", time(NULL));
	json_put_string(record, "root", copy->root);
	json_put_string(record, "subject",
			text_line(arena, secret_mask(arena, text_head(str_of(copy->subject), 2 * KB)), 500));
	json_put_bool(record, "before_undo", copy->before_undo);
	json_put_int(record, "files", copy->files);
	json_put_int(record, "bytes", copy->bytes);
	return json_compact(arena, record);
}

/* copy.json comes last, so a copy that a kill cut short is never listed. */
static bool write_copy(struct arena *arena, const char *folder, const struct manifest *manifest,
		       struct undo_copy *copy, struct error *err)
{
	struct buf listing = { .arena = arena };
	for (size_t i = 0; i < manifest->len; i++) {
		const struct entry *entry = &manifest->items[i];
		if (!save_entry(entry, blob_of(arena, folder, i), err))
			return false;
		copy->files += !S_ISDIR(entry->mode);
		buf_printf(&listing, "%o %s", (unsigned)entry->mode, entry->path);
		buf_putc(&listing, '\0');
	}
	return write_new(path_join(arena, folder, "manifest"), buf_str(&listing), 0600, err) &&
	       file_store(path_join(arena, folder, "copy.json"), str_of(describe(arena, copy)), err);
}

static bool save(struct arena *arena, const struct repo *repo, const struct strings *paths,
		 struct undo_copy *copy, struct error *err)
{
	struct manifest manifest = { 0 };
	vec_each(path, paths)
		if (!gather(arena, *path, &manifest, &copy->bytes, err))
			return false;
	if (!manifest.len)
		return true;
	copy->root = repo->root;
	copy->time = clock_timestamp(arena);
	const char *id =
		str_format(arena, "%.7s",
			   hash_words(arena, WORDS(copy->time, str_format(arena, "%ld", (long)getpid()))));
	const char *folder = folder_of(arena, repo, id);
	if (!dir_make(path_parent(arena, folder), err))
		return false;
	if (mkdir(folder, 0700) != 0)
		return error_errno(err, "cannot make the folder %s", folder);
	if (write_copy(arena, folder, &manifest, copy, err))
		copy->id = id;
	else
		remove_copy(arena, folder);
	return copy->id != NULL;
}

bool undo_save(struct arena *arena, const struct repo *repo, const struct strings *paths, const char *subject,
	       const char **id, struct error *err)
{
	struct undo_copy copy = { .subject = subject };
	bool saved = save(arena, repo, paths, &copy, err);
	*id = copy.id;
	return saved;
}

static bool is_worktree(struct arena *arena, const struct repo *repo, const char *root)
{
	const struct repo *found = same(root, repo->root) ? repo : repo_find(arena, root);
	return found && same(found->root, root) && same(found->common_dir, repo->common_dir);
}

static int newest_first(const void *a, const void *b)
{
	return strcmp(((const struct undo_copy *)b)->time, ((const struct undo_copy *)a)->time);
}

struct undo_copies undo_list(struct arena *arena, const struct repo *repo)
{
	struct undo_copies copies = { 0 };
	struct strings ids = dir_list(arena, folder_of(arena, repo, ""));
	vec_each(id, &ids) {
		json_object *record =
			json_read(arena, path_join(arena, folder_of(arena, repo, *id), "copy.json"), NULL);
		int64_t version = json_get_int(record, "version");
		if (version >= UNDO_VERSION)
			vec_push(arena, &copies,
				 { *id, json_get_str(record, "time").ptr, json_get_str(record, "root").ptr,
				   json_get_str(record, "subject").ptr, json_get_bool(record, "before_undo"),
				   json_get_int(record, "files"), json_get_int(record, "bytes"),
				   json_get_int(record, "seconds"), version > UNDO_VERSION });
	}
	vec_each(copy, &copies)
		copy->root = is_worktree(arena, repo, copy->root) ? copy->root : repo->root;
	if (copies.len)
		qsort(copies.items, copies.len, sizeof *copies.items, newest_first);
	return copies;
}

/* If the worktree has been moved or removed since, its files come back in the current one. */
static bool read_manifest(struct arena *arena, const struct repo *repo, const char *id,
			  struct manifest *manifest, struct error *err)
{
	const char *folder = folder_of(arena, repo, id);
	json_object *record = json_read(arena, path_join(arena, folder, "copy.json"), err);
	struct str listing, mode, path;
	if (json_get_int(record, "version") > UNDO_VERSION)
		return error_fail(err, "the copy %s was written by a later rein; upgrade rein", id);
	if (!record || !file_read(arena, path_join(arena, folder, "manifest"), 256 * MB, &listing, err))
		return false;
	const char *root = json_get_str(record, "root").ptr;
	bool has_moved = !is_worktree(arena, repo, root);
	for (struct str line; str_next(&listing, '\0', &line) && str_cut(line, " ", &mode, &path);) {
		const char *inside = has_moved ? path_inside(root, path.ptr) : NULL;
		vec_push(arena, manifest,
			 { (mode_t)strtoul(mode.ptr, NULL, 8),
			   inside ? repo_path(arena, repo, inside) : path.ptr });
	}
	return true;
}

struct strings undo_paths(struct arena *arena, const struct repo *repo, const char *id)
{
	struct manifest manifest = { 0 };
	struct strings paths = { 0 };
	read_manifest(arena, repo, id, &manifest, NULL);
	vec_each(entry, &manifest)
		if (!S_ISDIR(entry->mode))
			strings_add(arena, &paths, entry->path);
	return paths;
}

static bool restore_file(struct arena *arena, const struct entry *entry, const char *blob, struct error *err)
{
	struct str content;
	return file_read(arena, blob, MAX_COPY_MB * MB, &content, err) &&
	       file_restore(entry->path, content, entry->mode, err);
}

static bool put_back(const char *folder, const struct manifest *manifest, struct error *err)
{
	bool ok = true;
	for (size_t i = 0; ok && i < manifest->len; i++) {
		struct arena scratch = { 0 };
		const struct entry *entry = &manifest->items[i];
		ok = S_ISDIR(entry->mode) ? dir_make(entry->path, err)
					  : restore_file(&scratch, entry, blob_of(&scratch, folder, i), err);
		arena_free(&scratch);
	}
	/* A folder gets its mode last, since that may forbid writing into it. */
	for (size_t i = manifest->len; ok && i-- > 0;)
		if (S_ISDIR(manifest->items[i].mode))
			chmod(manifest->items[i].path, manifest->items[i].mode & 07777);
	return ok;
}

bool undo_restore(struct arena *arena, const struct repo *repo, const char *id, const char **backup,
		  struct error *err)
{
	struct manifest manifest = { 0 };
	struct strings overwritten = { 0 };
	*backup = NULL;
	if (!read_manifest(arena, repo, id, &manifest, err))
		return false;
	vec_each(entry, &manifest) {
		if (file_exists(entry->path) && S_ISDIR(entry->mode) != file_is_real_dir(entry->path))
			return error_fail(err, "%s is in the way; move it, then try again", entry->path);
		if (!S_ISDIR(entry->mode))
			strings_add(arena, &overwritten, entry->path);
	}
	struct undo_copy copy = { .subject = str_format(arena, "rein undo %s", id), .before_undo = true };
	struct error why;
	if (!save(arena, repo, &overwritten, &copy, &why))
		return error_fail(
			err,
			"cannot keep a copy of what this would overwrite: %s; move that aside, then try again",
			why.message);
	*backup = copy.id;
	return put_back(folder_of(arena, repo, id), &manifest, err);
}

/* Those that a kill cut short. A young one may still be being written. */
static void remove_unfinished(struct arena *arena, const struct repo *repo)
{
	struct strings ids = dir_list(arena, folder_of(arena, repo, ""));
	vec_each(id, &ids) {
		const char *folder = folder_of(arena, repo, *id);
		struct stat info;
		if (!file_exists(path_join(arena, folder, "copy.json")) && lstat(folder, &info) == 0 &&
		    S_ISDIR(info.st_mode) && time(NULL) - info.st_mtime > DAY)
			remove_copy(arena, folder);
	}
}

void undo_trim(struct arena *arena, const struct repo *repo)
{
	remove_unfinished(arena, repo);
	struct undo_copies copies = undo_list(arena, repo);
	int64_t bytes = 0, now = time(NULL);
	vec_each(copy, &copies) {
		bytes += copy->bytes;
		if (!copy->is_later &&
		    now - copy->seconds > (bytes > MAX_STORE_BYTES ? 7 : 30) * (int64_t)DAY)
			remove_copy(arena, folder_of(arena, repo, copy->id));
	}
}
