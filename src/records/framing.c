#include "records/framing.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "records/framing_items.h"
#include "records/run.h"
#include "spec/metadata.h"

/* `text`, the content of `path`, with exactly the items in `done` ticked. */
static struct str with_marks(struct arena *arena, const struct framing *framing, const char *path,
			     struct str text, const struct strings *done)
{
	struct buf out = { .arena = arena };
	size_t copied = 0;
	vec_each(item, &framing->items) {
		if (!same(item->file, path) || item->mark_at + item->mark_len > text.len)
			continue;
		bool is_done = strings_have(done, item->key);
		buf_add(&out, (struct str){ text.ptr + copied, item->mark_at - copied });
		buf_puts(&out, item->acceptance ? is_done ? "true" : "false" : is_done ? "x" : " ");
		copied = item->mark_at + item->mark_len;
	}
	buf_add(&out, str_drop(text, copied));
	return buf_str(&out);
}

static void hash_lines(struct hasher *hasher, struct str text)
{
	for (struct str rest = str_trim(str_without_bom(text)), line; str_next_line(&rest, &line);)
		hasher_add(hasher, line);
}

/* Code writes the report, and the metadata's counters. */
static bool is_approved_file(const char *name)
{
	return !same(name, RUN_REPORT_FILE) && !same(name, SPEC_METADATA);
}

static void hash_metadata(struct hasher *hasher, const struct framing *framing)
{
	for (const char *const *key = WORDS("x-track", "schema", "skip_specs", "retire_capabilities"); *key;
	     key++)
		hasher_add(hasher, str_of(node_text(node_get(framing->change.metadata->keys, *key))));
}

/* `trouble` is why the file could not be read, or NULL. */
static void read_items(struct arena *arena, struct framing *framing, const char *path, struct str text,
		       const char *trouble)
{
	if (!trouble && memchr(text.ptr, '\0', text.len))
		trouble = "it is not UTF-8";
	else if (!trouble && !framing->has_features && str_contains(str_trim(text), "\r") &&
		 !str_contains(text, "\n"))
		trouble = "its lines end in a carriage return alone";
	if (trouble)
		vec_push(arena, &framing->flaws,
			 { "framing", path, 0, str_dup(arena, str_of(trouble)),
			   "Save it as UTF-8 of at most 4 MB, with LF or CRLF line ends." });
	else if (framing->has_features)
		framing_read_features(arena, framing, path, text);
	else
		framing_read_tasks(arena, framing, path, text);
}

struct framing framing_read(struct arena *arena, const char *root, const char *folder)
{
	return framing_read_in(arena, spec_load(arena, root), folder);
}

struct framing framing_read_in(struct arena *arena, const struct spec_project *project, const char *folder)
{
	struct framing framing = { .hash = "" };
	if (!project || !file_is_dir(path_join(arena, project->root, folder)))
		return framing;
	framing.project = project;
	framing.change = spec_load_change(arena, framing.project, folder);
	framing.track = node_text(node_get(framing.change.metadata->keys, "x-track"));
	framing.has_features =
		file_exists(str_format(arena, "%s/%s/" FRAMING_FEATURES, project->root, folder));

	struct hasher hasher;
	hasher_start(&hasher);
	hash_metadata(&hasher, &framing);
	struct strings files = spec_list_files(arena, framing.project, folder);
	vec_each(path, &files) {
		const char *name = path_inside(folder, *path);
		struct str text = { 0 };
		if (!is_approved_file(name))
			continue;
		struct error err = { 0 };
		bool is_read = spec_read(arena, framing.project, *path, &text, &err);
		if (framing.has_features ? same(name, FRAMING_FEATURES)
					 : strings_have(&framing.change.task_files, *path))
			read_items(arena, &framing, *path, text, is_read ? NULL : err.message);
		framing.has_proposal |= same(name, "proposal.md") && str_trim(text).len;
		framing.has_design |= same(name, "design.md") && str_trim(text).len;
		hasher_add(&hasher, str_of(str_format(arena, "\n%s", name)));
		hash_lines(&hasher, with_marks(arena, &framing, *path, text, &(struct strings){ 0 }));
	}
	framing.hash = hasher_finish(arena, &hasher);
	return framing;
}

bool framing_tick(struct arena *arena, const struct framing *framing, const struct strings *done,
		  struct error *err)
{
	if (!framing->project)
		return true;
	/* The places of the marks move whenever a file is written. */
	struct framing now = framing_read(arena, framing->project->root, framing->change.path);
	struct strings files = { 0 };
	vec_each(item, &now.items)
		if (item->ticked != strings_have(done, item->key))
			strings_add_new(arena, &files, item->file);
	vec_each(path, &files) {
		struct str text;
		if (!spec_read(arena, now.project, *path, &text, err) ||
		    !file_replace(path_join(arena, now.project->root, *path),
				  with_marks(arena, &now, *path, text, done), 0666, err))
			return false;
	}
	return true;
}

const struct work_item *framing_next(const struct framing *framing, const struct strings *done)
{
	vec_each(item, &framing->items)
		if (!strings_have(done, item->key))
			return item;
	return NULL;
}

size_t framing_count_done(const struct framing *framing, const struct strings *done)
{
	size_t count = 0;
	vec_each(item, &framing->items)
		count += strings_have(done, item->key);
	return count;
}

static bool sets_key(struct str line, const char *key)
{
	struct str name;
	if (!str_cut(line, ":", &name, NULL) || str_starts(line, " "))
		return false;
	name = str_trim(name);
	if (name.len > 2 && strchr("'\"", *name.ptr))
		name = str_take(str_drop(name, 1), name.len - 2);
	return str_is(name, key);
}

bool framing_set_key(struct arena *arena, const char *root, const char *folder, const char *key,
		     const char *value, struct error *err)
{
	const char *path = str_format(arena, "%s/%s/" SPEC_METADATA, root, folder);
	struct str text = str_of("schema: " SPEC_DEFAULT_SCHEMA "\n");
	if (file_exists(path) && !file_read(arena, path, MB, &text, err))
		return false;
	const char *end = str_contains(text, "\r\n") ? "\r\n" : "\n";
	const char *setting = value ? str_format(arena, "%s: %s%s", key, value, end) : "";
	struct str rest = str_without_bom(text);
	struct buf out = { .arena = arena };
	buf_add(&out, str_take(text, text.len - rest.len));
	for (struct str line; str_next(&rest, '\n', &line);) {
		if (sets_key(line, key)) {
			buf_puts(&out, setting);
			setting = "";
		} else {
			buf_printf(&out, "%.*s\n", STR_ARG(line));
		}
	}
	buf_puts(&out, setting);
	if (str_equal(buf_str(&out), text))
		return true;
	struct node_error syntax;
	if (!node_parse(arena, buf_str(&out), &syntax))
		return error_fail(err, "%s cannot take the key %s; write it as plain 'KEY: VALUE' lines",
				  path, key);
	return file_replace(path, buf_str(&out), 0666, err);
}
