/*
 * All that takes time or room is done first, in the undo folder: each spec as it is and as it will be, then a
 * record of them. From there on files are only renamed, so a full disk cannot stop it half way, nor stop its
 * undoing. The last rename moves the change, and decides: while the change is still active, recovery puts the
 * specs back.
 */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "spec/archive.h"
#include "spec/markdown.h"

/* Fields that end in NUL: the version, the change's folder, and for each spec its path and its two hashes. */
#define RECORD "record"
#define RECORD_VERSION "1"
#define MAX_COPY (64 * MB)
#define ABSENT "" /* in place of a hash */

struct transaction {
	struct arena *arena;
	const char *root;
	struct error *err;
};

/* What happens to one spec. */
struct swap {
	const char *spec; /* from the root */
	const char *before, *after; /* hashes */
};

static const char *at_root(const struct transaction *t, const char *path)
{
	return path_join(t->arena, t->root, path);
}

static const char *undo_path(const struct transaction *t, const char *name)
{
	return path_join(t->arena, at_root(t, SPEC_UNDO_DIR), name);
}

static const char *copy_path(const struct transaction *t, size_t index, const char *side)
{
	return undo_path(t, str_format(t->arena, "%zu.%s", index, side));
}

/* NULL if the file cannot be read. */
static const char *hash_on_disk(const struct transaction *t, const char *path)
{
	struct str text;
	if (file_read(t->arena, path, MAX_COPY, &text, t->err))
		return hash_of(t->arena, text);
	return t->err->code == ENOENT || t->err->code == ENOTDIR ? ABSENT : NULL;
}

static bool delete_file(const struct transaction *t, const char *path)
{
	return unlink(path) == 0 || errno == ENOENT || error_errno(t->err, "cannot delete %s", path);
}

/* Gives `spec` the version that `hash` stands for and `copy` holds. A link to a spec stays one. */
static bool install(const struct transaction *t, const char *spec, const char *hash, const char *copy)
{
	if (same(hash, ABSENT))
		return delete_file(t, at_root(t, spec));
	return rename(copy, path_resolve(t->arena, at_root(t, spec))) == 0 ||
	       error_errno(t->err, "cannot write %s", spec);
}

static bool make_folder_for(const struct transaction *t, const char *path)
{
	return dir_make(path_parent(t->arena, path_resolve(t->arena, at_root(t, path))), t->err);
}

/* A spec that someone has edited since is left alone. */
static bool restore(const struct transaction *t, size_t index, const struct swap *swap)
{
	const char *now = hash_on_disk(t, at_root(t, swap->spec)), *copy = copy_path(t, index, "before");
	if (!same(now, swap->after) || same(now, swap->before))
		return now != NULL;
	if (!same(hash_on_disk(t, copy), swap->before))
		return error_fail(t->err, "the copy of %s is damaged; check the specs, then delete %s",
				  swap->spec, SPEC_UNDO_DIR);
	return make_folder_for(t, swap->spec) && install(t, swap->spec, swap->before, copy);
}

static void remove_empty_folders(const struct transaction *t, const char *spec)
{
	const char *dir = path_parent(t->arena, spec);
	while (!same(dir, SPEC_MAIN_DIR) && (rmdir(at_root(t, dir)) == 0 || errno == ENOENT))
		dir = path_parent(t->arena, dir);
}

/* The record may have come with the repository, so it must not name just any file. */
static bool is_main_spec(const struct transaction *t, const char *path)
{
	return same(path_normalize(t->arena, path), path) && path_inside(SPEC_MAIN_DIR, path) &&
	       same(path_name(path), "spec.md") &&
	       path_inside(path_resolve(t->arena, t->root), path_resolve(t->arena, at_root(t, path)));
}

/* NULL after the last. */
static const char *next_field(struct str *record)
{
	const char *field = record->len ? record->ptr : NULL;
	*record = str_drop(*record, str_of(field).len + 1);
	return field;
}

static bool follow_record(const struct transaction *t, struct str record)
{
	const char *version = next_field(&record), *change = next_field(&record);
	if (!same(version, RECORD_VERSION) || !change)
		return error_fail(t->err, "cannot understand %s; check the specs, then delete it",
				  SPEC_UNDO_DIR);
	bool is_active = file_exists(at_root(t, change));
	for (size_t index = 0; record.len; index++) {
		struct swap swap = { next_field(&record) };
		swap.before = next_field(&record);
		swap.after = next_field(&record);
		if (!swap.after || !is_main_spec(t, swap.spec))
			return error_fail(t->err, "%s names a file that is no spec; delete it",
					  SPEC_UNDO_DIR);
		if (is_active && !restore(t, index, &swap))
			return false;
		remove_empty_folders(t, swap.spec);
	}
	return true;
}

/* It may itself be cut short at any point, and run again. */
static bool recover(const struct transaction *t)
{
	const char *dir = at_root(t, SPEC_UNDO_DIR), *path = undo_path(t, RECORD);
	struct str record;
	if (!file_is_real_dir(dir))
		return !file_exists(dir) || error_fail(t->err, "%s is in the way; delete it", SPEC_UNDO_DIR);
	if (file_exists(path) && !(file_read(t->arena, path, MAX_COPY, &record, t->err) &&
				   follow_record(t, record) && delete_file(t, path)))
		return false;
	dir_sweep(dir);
	struct strings names = dir_list(t->arena, dir);
	while (names.len) /* backward, so that .gitignore is the last to go */
		unlink(undo_path(t, names.items[--names.len]));
	return rmdir(dir) == 0 || error_errno(t->err, "cannot delete %s", dir);
}

int spec_archive_lock(struct arena *arena, const char *root, struct error *err)
{
	struct transaction t = { arena, root, err };
	int lock = file_lock(at_root(&t, SPEC_DIR), err);
	if (lock < 0 || recover(&t))
		return lock;
	close(lock);
	return -1;
}

static struct swap swap_of(struct arena *arena, const struct spec_merge *merge)
{
	return (struct swap){ merge->after.path,
			      merge->before ? hash_of(arena, merge->before->text->source) : ABSENT,
			      merge->outcome == SPEC_WRITE ? hash_of(arena, merge->after.text->source)
							   : ABSENT };
}

/* The copy may take the spec's place, so it gets its mode and, if we may give it, its owner. */
static bool write_copy(const struct transaction *t, const char *copy, const struct spec_file *spec)
{
	struct stat info;
	if (!file_replace(copy, spec->text->source, 0666, t->err))
		return false;
	if (stat(at_root(t, spec->path), &info) != 0)
		return true;
	return ((chown(copy, info.st_uid, info.st_gid) == 0 || errno == EPERM || errno == EINVAL) &&
		chmod(copy, info.st_mode & 07777) == 0) ||
	       error_errno(t->err, "cannot write %s", copy);
}

static void add_fields(struct buf *record, const char *const *fields)
{
	for (; *fields; fields++)
		buf_add(record, (struct str){ *fields, strlen(*fields) + 1 });
}

static bool prepare(const struct transaction *t, const struct spec_archive *archive, const struct swap *swaps)
{
	struct buf record = { .arena = t->arena };
	if (!file_replace(undo_path(t, ".gitignore"), str_of("*\n"), 0666, t->err))
		return false;
	add_fields(&record, WORDS(RECORD_VERSION, archive->change->path));
	for (size_t i = 0; i < archive->merges.len; i++) {
		const struct spec_merge *merge = &archive->merges.items[i];
		add_fields(&record, WORDS(swaps[i].spec, swaps[i].before, swaps[i].after));
		if ((merge->before && !write_copy(t, copy_path(t, i, "before"), merge->before)) ||
		    (merge->outcome == SPEC_WRITE && !write_copy(t, copy_path(t, i, "after"), &merge->after)))
			return false;
	}
	if (!file_replace(undo_path(t, RECORD), buf_str(&record), 0666, t->err))
		return false;
	for (size_t i = 0; i < archive->merges.len; i++) {
		const char *now = hash_on_disk(t, at_root(t, swaps[i].spec));
		if (!now || !make_folder_for(t, swaps[i].spec))
			return false;
		if (!same(now, swaps[i].before))
			return error_fail(t->err, "%s changed meanwhile; try again", swaps[i].spec);
	}
	return make_folder_for(t, archive->destination);
}

static bool commit(const struct transaction *t, const struct spec_archive *archive, const struct swap *swaps)
{
	for (size_t i = 0; i < archive->merges.len; i++)
		if (!install(t, swaps[i].spec, swaps[i].after, copy_path(t, i, "after")))
			return false;
	return rename(at_root(t, archive->change->path), at_root(t, archive->destination)) == 0 ||
	       error_errno(t->err, "cannot move the change to %s", archive->destination);
}

bool spec_archive_apply(struct arena *arena, const struct spec_project *project,
			const struct spec_archive *archive, struct error *err)
{
	struct transaction t = { arena, project->root, err };
	struct swap *swaps = arena_alloc(arena, archive->merges.len, sizeof *swaps);
	for (size_t i = 0; i < archive->merges.len; i++)
		swaps[i] = swap_of(arena, &archive->merges.items[i]);

	struct error cleanup;
	sigset_t all, previous;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &previous);
	bool done = prepare(&t, archive, swaps) && commit(&t, archive, swaps);
	if (!recover(&(struct transaction){ arena, project->root, &cleanup }) && !done)
		error_set(err, 0, "%s; and then %s", str_dup(arena, str_of(err->message)), cleanup.message);
	sigprocmask(SIG_SETMASK, &previous, NULL);
	return done;
}
