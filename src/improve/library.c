#include "improve/library.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/secret.h"
#include "improve/saved_text.h"

#define MAX_ENTRIES 40
#define MAX_RECALLED 4
#define MAX_ENTRY (6 * KB)
#define MAX_DEFECTS 12

struct entry {
	const char *key, *dir;
	const struct node *head;
	struct str body;
	int rank;
};

struct entries {
	struct entry *items;
	size_t len, cap;
};

struct library library_of_repo(struct arena *arena, const struct repo *repo)
{
	return (struct library){ arena, repo_state_path(arena, repo, "improve"), repo };
}

struct library library_of_lab(const struct lab *lab)
{
	return lab->repo ? library_of_repo(lab->arena, lab->repo)
			 : (struct library){ lab->arena, path_join(lab->arena, lab->store, "improve") };
}

const char *library_entry_path(const struct library *library, const char *key)
{
	return str_format(library->arena, "%s/experience/%s/" LIBRARY_FILE, library->home, key);
}

static const char *cell(struct arena *arena, const char *text)
{
	struct str line = str_of(text_line(arena, secret_mask(arena, str_of(text)), 200));
	return regex_replace(arena, regex_builtin(arena, "\\|"), line, "\\|").ptr;
}

const char *library_table(struct arena *arena, const struct edits *edits)
{
	struct buf out = { .arena = arena };
	buf_puts(&out, "| Edit | Scope | Part | Purpose | Claim | Verdict | Tried | Used | Held | Harmed |\n"
		       "| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |\n");
	vec_each(entry, edits) {
		const struct edit *edit = *entry;
		const struct ruling *ruling = edit_ruling(edit);
		struct edit_counts counts = edit_counts(edit);
		/* What was out of bounds, or belongs to this task alone, must not reach the next editor. */
		bool is_withheld = edit->task_only || same(ruling->gate, "G2");
		const char *verdict =
			edit_is_kept(edit) ? str_format(arena, "kept, %s", level_names[edit_level(edit)])
					   : str_format(arena, "%s at %s: %s", verdict_name(ruling->verdict),
							ruling->gate, ruling->detail);
		buf_printf(&out, "| %s | %s | %s | %s | %s | %s%s | %zu | %zu | %zu | %zu |\n", edit->id,
			   edit->scope, edit_component(edit), is_withheld ? "" : cell(arena, edit->why),
			   is_withheld ? "" : cell(arena, claim_text(arena, &edit->claim)),
			   cell(arena, verdict), edit->task_only ? ", task-only" : "", counts.tried,
			   counts.used, counts.held, counts.harmed);
	}
	return buf_cstr(&out);
}

static const char *head_text(const struct entry *entry, const char *key)
{
	const char *text = node_text(node_get(entry->head, key));
	return text ? text : "";
}

/* Passes over what it cannot read. Fails at what a later rein wrote. */
static bool read_entries(struct arena *arena, const char *dir, struct entries *entries, struct error *err)
{
	struct strings keys = dir_list(arena, dir);
	vec_each(key, &keys) {
		struct entry entry = { *key, path_join(arena, dir, *key) };
		struct str text, yaml;
		struct node_error ignored;
		long version = 0;
		if (!saved_text_read(arena, path_join(arena, entry.dir, LIBRARY_FILE), &text, NULL) ||
		    !str_skip(&text, "---\n") || !str_cut(text, "\n---\n", &yaml, &entry.body))
			continue;
		entry.head = node_parse(arena, yaml, &ignored);
		if (node_long(node_get(entry.head, "version"), &version) && version > LIBRARY_VERSION)
			return error_fail(
				err, "%s/" LIBRARY_FILE " is of version %ld, from a later rein; upgrade rein",
				entry.dir, version);
		bool is_new = version == LIBRARY_VERSION;
		vec_each(known, entries)
			is_new &= !same(known->key, *key);
		if (is_new)
			vec_push(arena, entries, entry);
	}
	return true;
}

static int best_first(const void *a, const void *b)
{
	const struct entry *x = a, *y = b;
	int newer = strcmp(head_text(y, "written"), head_text(x, "written"));
	return x->rank != y->rank ? y->rank - x->rank : newer ? newer : strcmp(x->key, y->key);
}

static void sort_entries(struct entries *entries)
{
	if (entries->len)
		qsort(entries->items, entries->len, sizeof *entries->items, best_first);
}

/* 1 if it has a lesson, 0 if it has none, and -1 if later runs have told against the edit behind it. */
static int standing(const struct library *library, const struct entry *entry)
{
	struct edit edit;
	if (!library_find_edit(library, head_text(entry, "edit"), &edit, NULL))
		return *head_text(entry, "edit") != '\0';
	struct edit_counts counts = edit_counts(&edit);
	return same(edit.test, "REMOVE") || (counts.harmed > counts.held && !same(edit.test, "KEEP")) ? -1
												      : 1;
}

static void retire(const struct library *library, const char *spared)
{
	struct entries entries = { 0 };
	read_entries(library->arena, path_join(library->arena, library->home, "experience"), &entries, NULL);
	vec_each(entry, &entries)
		entry->rank = same(entry->key, spared) ? 2 : standing(library, entry);
	sort_entries(&entries);
	for (size_t i = MAX_ENTRIES; i < entries.len; i++)
		dir_remove(entries.items[i].dir);
}

static const char *scalar(struct arena *arena, const char *text)
{
	return node_quote(arena, text_line(arena, secret_mask(arena, str_of(text)), 200));
}

static struct strings scalars(struct arena *arena, const struct strings *texts)
{
	struct strings list = { 0 };
	vec_each(text, texts)
		if (list.len < MAX_DEFECTS)
			strings_add_new(arena, &list, scalar(arena, *text));
	return list;
}

const char *library_add(const struct library *library, const char *key, const struct task *task,
			const struct strings *defects, const struct edits *edits,
			const struct lesson_learned *lesson, struct error *err)
{
	struct arena *arena = library->arena;
	struct strings signatures = scalars(arena, defects);
	struct buf out = { .arena = arena };
	buf_printf(&out, "---\nversion: %d\nwritten: %s\ndomain: %s\ndefects: [%s]\n", LIBRARY_VERSION,
		   clock_timestamp(arena), scalar(arena, task->domain),
		   strings_join(arena, &signatures, ", "));
	if (lesson->text)
		buf_printf(&out, "edit: %s\n", lesson->edit);
	buf_printf(&out, "---\n\n# Experience from %s\n\n", text_line(arena, str_of(task->name), 100));
	if (lesson->text)
		buf_printf(&out, "- Cue: %s\n- Lesson: %s\n- Rests on: %s\n\nA model wrote the lesson. ",
			   lesson->cue, lesson->text, lesson->edit);
	else
		buf_puts(&out, "There is no lesson. ");
	buf_printf(&out, "Code wrote the table, from the runs.\n\n%s", library_table(arena, edits));
	const char *path = library_entry_path(library, key);
	if (!file_store(path, buf_str(&out), err))
		return NULL;
	retire(library, key);
	return path;
}

bool library_recall(const struct library *library, const char *key, const struct task *task,
		    const struct strings *defects, struct str *lessons, struct error *err)
{
	struct arena *arena = library->arena;
	struct entries entries = { 0 };
	if ((library->repo && !read_entries(arena, repo_path(arena, library->repo, LIBRARY_DIR "/experience"),
					    &entries, err)) ||
	    !read_entries(arena, path_join(arena, library->home, "experience"), &entries, err))
		return false;
	vec_each(entry, &entries) {
		struct strings theirs = node_strings(arena, node_get(entry->head, "defects"));
		int shared = !strcasecmp(head_text(entry, "domain"), task->domain),
		    stands = standing(library, entry);
		vec_each(defect, &theirs)
			shared += strings_have(defects, *defect);
		entry->rank = shared && stands >= 0 && !same(entry->key, key)
				      ? shared + stands * (MAX_DEFECTS + 1)
				      : 0;
	}
	sort_entries(&entries);
	struct buf out = { .arena = arena };
	for (size_t i = 0; i < entries.len && i < MAX_RECALLED && entries.items[i].rank; i++)
		buf_add(&out, text_head(entries.items[i].body, MAX_ENTRY));
	*lessons = buf_str(&out);
	return true;
}

static const char *edit_path(const struct library *library, const char *dir, const char *id)
{
	char *lower = str_dup(library->arena, str_of(id));
	for (char *c = lower; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	return str_format(library->arena, "%s/edits/%s.json", dir, lower);
}

bool library_is_edit_id(const char *id)
{
	size_t prefix = strlen(EDIT_ID_PREFIX);
	return !strncasecmp(id, EDIT_ID_PREFIX, prefix) && strlen(id) == prefix + 8 &&
	       strspn(id + prefix, "0123456789abcdefABCDEF") == 8;
}

bool library_find_edit(const struct library *library, const char *id, struct edit *edit, struct error *err)
{
	struct arena *arena = library->arena;
	const char *path = edit_path(library, library->home, id);
	if (!file_exists(path) && library->repo)
		path = edit_path(library, repo_path(arena, library->repo, LIBRARY_DIR), id);
	if (!library_is_edit_id(id) || !file_exists(path)) {
		error_set(err, 0, "no kept edit has the ID '%s'; 'rein improve' names those that it keeps",
			  text_line(arena, str_of(id), 60));
		if (err)
			err->code = ENOENT;
		return false;
	}
	struct error why;
	json_object *object = json_read(arena, path, &why);
	if (!object || !edit_from_json(arena, object, edit, &why))
		return error_fail(err, "%s: %.600s", path, why.message);
	return !strcasecmp(edit->id, id) || error_fail(err, "%s holds another edit", path);
}

static bool merge_into_record(const struct library *library, const struct edit *edit, struct edit *record,
			      struct error *err)
{
	struct arena *arena = library->arena;
	struct error why;
	if (!library_find_edit(library, edit->id, record, &why)) {
		/* A record that this rein cannot read may still hold evidence. */
		if (why.code != ENOENT)
			return error_fail(err, "%s", why.message);
		*record = *edit;
	}
	vec_each(sighting, &edit->sightings)
		edit_add_sighting(arena, record, sighting);
	vec_each(origin, &edit->origins)
		strings_add_new(arena, &record->origins, *origin);
	record->task_only |= edit->task_only;
	if (edit->test) {
		record->test = edit->test;
		record->test_summary = edit->test_summary;
	}
	return file_store(edit_path(library, library->home, edit->id),
			  str_of(json_pretty(arena, edit_to_json(arena, record))), err);
}

struct edit *library_keep_edit(const struct library *library, const struct edit *edit, struct error *err)
{
	struct edit *record = arena_new(library->arena, struct edit);
	int lock = dir_make(library->home, err) ? file_lock(library->home, err) : -1;
	if (lock < 0)
		return NULL;
	bool stored = merge_into_record(library, edit, record, err);
	close(lock);
	return stored ? record : NULL;
}
