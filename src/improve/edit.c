#include "improve/edit.h"

#include <inttypes.h>

#include "base/path.h"
#include "base/text.h"
#include "records/fields.h"

#define GATES 7

const char *const level_names[] = { NULL, "observed", "replicated", "confirmed" };

#define MOTIVE(member) FIELD(struct motive, member)
#define SIGHTING(member) FIELD(struct sighting, member)
#define EDIT(member) FIELD(struct edit, member)

static const struct stored_field motive_fields[] = {
	MOTIVE(run), MOTIVE(step), MOTIVE(file), MOTIVE(quote), { 0 },
};
static const struct stored_field sighting_fields[] = {
	SIGHTING(key),	SIGHTING(run),	 SIGHTING(task),  SIGHTING(task_hash),
	SIGHTING(with), SIGHTING(known), SIGHTING(holds), SIGHTING(reading),
	SIGHTING(used), SIGHTING(use),	 SIGHTING(harm),  { 0 },
};
static const struct stored_field edit_fields[] = {
	EDIT(id),      EDIT(hash),	 EDIT(name), EDIT(scope),	 EDIT(why), EDIT(task_only),
	EDIT(origins), EDIT(experience), EDIT(test), EDIT(test_summary), { 0 },
};

void edit_identify(struct arena *arena, struct edit *edit)
{
	edit->hash = harness_hash(arena, &edit->files);
	edit->id = str_format(arena, EDIT_ID_PREFIX "%.8s", edit->hash);
}

bool edit_is_prose(const char *path)
{
	return harness_part_of(path) <= PART_TOOLS;
}

const char *edit_part_name(struct arena *arena, const char *path)
{
	struct str name = { 0 };
	str_cut(str_of(path), "/", NULL, &name);
	str_cut(name, "/", &name, NULL);
	if (harness_part_of(path) == PART_AGENT || harness_part_of(path) == PART_HOOK)
		name.len -= strlen(path_extension(path));
	return str_dup(arena, name);
}

bool edit_conflicts(struct arena *arena, const struct edit *a, const struct edit *b)
{
	vec_each(x, &a->files)
		vec_each(y, &b->files)
			if (!edit_is_prose(x->path) && harness_part_of(x->path) == harness_part_of(y->path) &&
			    same(edit_part_name(arena, x->path), edit_part_name(arena, y->path)))
				return true;
	return claim_same_target(&a->claim, &b->claim);
}

size_t edit_size(const struct edit *edit)
{
	size_t size = 0;
	vec_each(file, &edit->files)
		size += file->text.len;
	return size;
}

struct str edit_text(struct arena *arena, const struct edit *edit)
{
	struct buf text = { .arena = arena };
	vec_each(file, &edit->files)
		buf_add_indented(&text, "", file->text);
	return buf_str(&text);
}

struct strings edit_paths(struct arena *arena, const struct edit *edit)
{
	struct strings paths = { 0 };
	vec_each(file, &edit->files)
		strings_add(arena, &paths, text_line(arena, str_of(file->path), 100));
	return paths;
}

const char *edit_component(const struct edit *edit)
{
	static const char *const names[] = { "system", "guardrails", "memory", "tools", "skill",
					     "agent",  "script",     "hook",   "none" };
	enum harness_part most = edit->files.len ? PART_SYSTEM : PART_NONE;
	vec_each(file, &edit->files)
		if (harness_part_of(file->path) > most)
			most = harness_part_of(file->path);
	return names[most];
}

void edit_add_listing(struct buf *out, const struct edit *edit)
{
	vec_each(file, &edit->files) {
		buf_printf(out, "  %s %s\n", edit_is_prose(file->path) ? "added to" : "new file",
			   text_line(out->arena, str_of(file->path), 100));
		buf_add_indented(out, "  + ", text_plain(out->arena, file->text));
	}
}

struct harness edit_apply(struct arena *arena, const struct harness *harness, const struct edit *edit)
{
	struct harness result = *harness;
	vec_each(file, &edit->files) {
		const struct harness_file *old =
			edit_is_prose(file->path) ? harness_find(&result, file->path) : NULL;
		struct str text = file->text;
		if (old)
			text = str_of(str_format(arena, "%.*s\n\n%.*s", STR_ARG(str_trim(old->text)),
						 STR_ARG(text)));
		result = harness_with(arena, &result, file->path, &text);
	}
	return result;
}

bool edit_is_in(struct arena *arena, const struct harness *harness, const struct edit *edit)
{
	vec_each(file, &edit->files)
		vec_each(own, harness)
			if (edit_is_prose(file->path)
				    ? edit_is_prose(own->path) &&
					      str_contains(own->text, str_dup(arena, str_trim(file->text)))
				    : same(own->path, file->path))
				return true;
	return false;
}

const struct ruling *edit_ruling(const struct edit *edit)
{
	const struct ruling *decisive = edit->rulings.items;
	vec_each(ruling, &edit->rulings)
		if (ruling->verdict > decisive->verdict || decisive->verdict == APPROVE)
			decisive = ruling;
	return decisive;
}

bool edit_is_kept(const struct edit *edit)
{
	return edit->rulings.len == GATES && edit_ruling(edit)->verdict == APPROVE;
}

void edit_add_sighting(struct arena *arena, struct edit *edit, const struct sighting *sighting)
{
	vec_each(known, &edit->sightings)
		if (same(known->key, sighting->key))
			return;
	vec_push(arena, &edit->sightings, *sighting);
}

static bool has_contrast(const struct edit *edit, const char *task_hash)
{
	vec_each(sighting, &edit->sightings)
		if (!sighting->with && sighting->known && !sighting->holds &&
		    same(sighting->task_hash, task_hash))
			return true;
	return false;
}

struct edit_counts edit_counts(const struct edit *edit)
{
	struct edit_counts counts = { 0 };
	vec_each(sighting, &edit->sightings) {
		if (!sighting->with)
			continue;
		counts.tried++;
		counts.used += sighting->used;
		counts.held += sighting->used && sighting->holds && has_contrast(edit, sighting->task_hash);
		counts.harmed += sighting->harm != NULL;
	}
	return counts;
}

enum level edit_level(const struct edit *edit)
{
	struct edit_counts counts = edit_counts(edit);
	if (same(edit->test, "KEEP"))
		return LEVEL_CONFIRMED;
	/* Enough tries would make any claim hold twice. */
	bool is_usual = 2 * counts.held > counts.tried;
	if (counts.held > 1 && is_usual && !counts.harmed && !same(edit->test, "REMOVE"))
		return LEVEL_REPLICATED;
	return counts.held ? LEVEL_OBSERVED : LEVEL_NONE;
}

const char *edit_motive_text(struct arena *arena, const struct edit *edit)
{
	const struct motive *motive = &edit->motive;
	const char *quote = text_line(arena, str_of(motive->quote), 160);
	if (motive->file)
		return str_format(arena, "%s says \"%s\"", text_line(arena, str_of(motive->file), 100),
				  quote);
	return str_format(arena, "%s, step %" PRId64 ": \"%s\"", text_line(arena, str_of(motive->run), 40),
			  motive->step, quote);
}

struct strings edit_evidence(struct arena *arena, const struct edit *edit)
{
	struct strings lines = { 0 };
	vec_each(seen, &edit->sightings) {
		struct buf line = { .arena = arena };
		buf_printf(&line, "%s %s, %s it: %s", seen->task, seen->run, seen->with ? "with" : "without",
			   seen->reading);
		if (seen->use)
			buf_printf(&line, "; %s", seen->use);
		if (seen->harm)
			buf_printf(&line, "; %s", seen->harm);
		strings_add(arena, &lines, text_line(arena, buf_str(&line), 300));
	}
	return lines;
}

void edit_read_statement(struct arena *arena, json_object *object, struct edit *edit)
{
	edit->why = text_line(arena, json_get_str(object, "why"), 300);
	fields_read(arena, json_get(object, "motive"), motive_fields, &edit->motive);
	edit->claim = claim_from_json(arena, json_get(object, "claim"));
}

json_object *edit_to_json(struct arena *arena, const struct edit *edit)
{
	json_object *object = json_new(arena);
	json_put_int(object, "version", EDIT_VERSION);
	fields_write(object, edit_fields, edit);
	json_put_string(object, "level", level_names[edit_level(edit)]);
	json_object *files = json_put_object(object, "files");
	vec_each(file, &edit->files)
		json_put_string(files, file->path, str_dup(arena, file->text));
	fields_write(json_put_object(object, "motive"), motive_fields, &edit->motive);
	claim_to_json(json_put_object(object, "claim"), &edit->claim);
	json_put_int(object, "features_version", FEATURES_VERSION);
	json_object *sightings = json_put_array(object, "sightings");
	vec_each(sighting, &edit->sightings)
		fields_write(json_put_object(sightings, NULL), sighting_fields, sighting);
	return object;
}

bool edit_from_json(struct arena *arena, json_object *object, struct edit *edit, struct error *err)
{
	*edit = (struct edit){ 0 };
	if (json_get_int(object, "version") > EDIT_VERSION)
		return error_fail(err, "a later rein wrote its record; upgrade rein");
	fields_read(arena, object, edit_fields, edit);
	edit_read_statement(arena, object, edit);
	json_object *files = json_get(object, "files"), *sightings = json_get(object, "sightings");
	struct strings paths = json_keys(arena, files);
	bool sound = !claim_flaw(arena, &edit->claim) && edit->scope && edit->experience;
	vec_each(path, &paths) {
		struct str text = json_get_str(files, *path);
		sound &= harness_part_of(*path) != PART_NONE;
		edit->files = harness_with(arena, &edit->files, *path, &text);
	}
	for (size_t i = 0; i < json_length(sightings); i++) {
		struct sighting sighting = { 0 };
		fields_read(arena, json_at(sightings, i), sighting_fields, &sighting);
		sound &= sighting.task && sighting.run && sighting.reading;
		vec_push(arena, &edit->sightings, sighting);
	}
	const char *hash = edit->hash;
	edit_identify(arena, edit);
	return (sound && same(hash, edit->hash)) ||
	       error_fail(
		       err,
		       "its record is damaged, or its files are not those that were tested; delete it, and run 'rein improve' again");
}
