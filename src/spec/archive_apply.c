/*
 * First the undo folder gets each spec as it is and as it will be, and a record of the change's folder. Then
 * the specs are written, and one rename moves the change. That rename decides: while the change is still
 * active, recovery puts the specs back.
 */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "spec/archive.h"
#include "spec/markdown.h"

#define RECORD "record"
#define RECORD_VERSION "1"
#define MAX_COPY (64 * MB)

struct version {
	bool exists;
	struct str text;
};

struct transaction {
	struct arena *arena;
	const char *root;
	struct error *err;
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

static bool read_version(const struct transaction *t, const char *path, struct version *version)
{
	*version = (struct version){ 0 };
	version->exists = file_read(t->arena, path, MAX_COPY, &version->text, t->err);
	return version->exists || t->err->code == ENOENT || t->err->code == ENOTDIR;
}

static bool is_same_version(struct version a, struct version b)
{
	return a.exists == b.exists && (!a.exists || str_equal(a.text, b.text));
}

static bool write_version(const struct transaction *t, const char *path, struct version version)
{
	if (version.exists)
		return file_replace(path, version.text, 0666, t->err);
	return unlink(path) == 0 || errno == ENOENT || error_errno(t->err, "cannot delete %s", path);
}

/* Removes what a killed file_replace left beside the spec, and the folders that are then empty. */
static void tidy(const struct transaction *t, const char *spec)
{
	const char *dir = path_parent(t->arena, spec);
	struct strings names = dir_list(t->arena, at_root(t, dir));
	vec_each(name, &names)
		if (str_starts(str_of(*name), ".rein-") && str_ends(str_of(*name), ".tmp"))
			unlink(at_root(t, path_join(t->arena, dir, *name)));
	while (!same(dir, SPEC_MAIN_DIR) && (rmdir(at_root(t, dir)) == 0 || errno == ENOENT))
		dir = path_parent(t->arena, dir);
}

/* A spec that someone has edited since is left alone. */
static bool restore(const struct transaction *t, size_t index, const char *path)
{
	struct version before, after, now;
	return read_version(t, copy_path(t, index, "before"), &before) &&
	       read_version(t, copy_path(t, index, "after"), &after) && read_version(t, path, &now) &&
	       (!is_same_version(now, after) || write_version(t, path, before));
}

/* The record may have come with the repository, so it must not name just any file. */
static bool is_main_spec(const struct transaction *t, const char *path)
{
	return same(path_normalize(t->arena, path), path) && path_inside(SPEC_MAIN_DIR, path) &&
	       same(path_name(path), "spec.md") &&
	       path_inside(path_resolve(t->arena, t->root), path_resolve(t->arena, at_root(t, path)));
}

/* The fields of a record end in NUL. NULL after the last. */
static const char *next_field(struct str *record)
{
	const char *field = record->len ? record->ptr : NULL;
	*record = str_drop(*record, str_of(field).len + 1);
	return field;
}

static bool follow_record(const struct transaction *t, struct str record)
{
	const char *version = next_field(&record), *change = next_field(&record), *spec;
	if (!same(version, RECORD_VERSION) || !change)
		return error_fail(t->err, "cannot understand %s; check the specs, then delete it",
				  SPEC_UNDO_DIR);
	bool is_active = file_exists(at_root(t, change));
	for (size_t index = 0; (spec = next_field(&record)); index++) {
		if (!is_main_spec(t, spec))
			return error_fail(t->err, "%s names a file that is no spec; delete it",
					  SPEC_UNDO_DIR);
		if (is_active && !restore(t, index, at_root(t, spec)))
			return false;
		tidy(t, spec);
	}
	return true;
}

bool spec_archive_recover(struct arena *arena, const char *root, struct error *err)
{
	struct transaction t = { arena, root, err };
	const char *dir = at_root(&t, SPEC_UNDO_DIR);
	struct version record;
	if (!file_is_real_dir(dir))
		return !file_exists(dir) || error_fail(err, "%s is in the way; delete it", SPEC_UNDO_DIR);
	if (!read_version(&t, undo_path(&t, RECORD), &record) ||
	    (record.exists && !follow_record(&t, record.text)) ||
	    !write_version(&t, undo_path(&t, RECORD), (struct version){ 0 }))
		return false;
	struct strings names = dir_list(arena, dir);
	vec_each(name, &names)
		unlink(undo_path(&t, *name));
	return rmdir(dir) == 0 || error_errno(err, "cannot delete %s", dir);
}

static struct version before_of(const struct spec_merge *merge)
{
	return merge->before ? (struct version){ true, merge->before->text->source } : (struct version){ 0 };
}

static struct version after_of(const struct spec_merge *merge)
{
	return (struct version){ merge->outcome == SPEC_WRITE, merge->after.text->source };
}

static void add_field(struct buf *record, const char *field)
{
	buf_puts(record, field);
	buf_putc(record, '\0');
}

static bool prepare(const struct transaction *t, const struct spec_archive *archive)
{
	struct buf record = { .arena = t->arena };
	add_field(&record, RECORD_VERSION);
	add_field(&record, archive->change->path);
	for (size_t i = 0; i < archive->merges.len; i++) {
		const struct spec_merge *merge = &archive->merges.items[i];
		add_field(&record, merge->after.path);
		if (!write_version(t, copy_path(t, i, "before"), before_of(merge)) ||
		    !write_version(t, copy_path(t, i, "after"), after_of(merge)))
			return false;
	}
	return file_replace(undo_path(t, RECORD), buf_str(&record), 0666, t->err);
}

static bool commit(const struct transaction *t, const struct spec_archive *archive)
{
	vec_each(merge, &archive->merges) {
		const char *path = at_root(t, merge->after.path);
		struct version now;
		if (!read_version(t, path, &now))
			return false;
		if (!is_same_version(now, before_of(merge)))
			return error_fail(t->err, "%s changed meanwhile; try again", merge->after.path);
		if (!write_version(t, path, after_of(merge)))
			return false;
	}
	return dir_make(at_root(t, SPEC_ARCHIVE_DIR), t->err) &&
	       (rename(at_root(t, archive->change->path), at_root(t, archive->destination)) == 0 ||
		error_errno(t->err, "cannot move the change to %s", archive->destination));
}

bool spec_archive_apply(struct arena *arena, const struct spec_project *project,
			const struct spec_archive *archive, struct error *err)
{
	struct transaction t = { arena, project->root, err };
	struct error cleanup;
	sigset_t all, previous;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &previous);
	bool done = prepare(&t, archive) && commit(&t, archive);
	if (!spec_archive_recover(arena, project->root, &cleanup) && !done)
		error_set(err, 0, "%s; and then %s", str_dup(arena, str_of(err->message)), cleanup.message);
	sigprocmask(SIG_SETMASK, &previous, NULL);
	return done;
}
