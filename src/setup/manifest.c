#include "setup/manifest.h"

#include "base/hash.h"
#include "base/text.h"

#define MANIFEST_VERSION 1

static const char *const share_names[] = { "file", "block", "hooks" };

static bool read_record(struct arena *arena, json_object *entry, struct record *record)
{
	record->original = json_get_string(entry, "original");
	record->written = json_get_string(entry, "written");
	record->agent = json_get_string(entry, "agent");
	record->of_kit = json_get_bool(entry, "kit");
	record->allowed = json_get_strings(arena, entry, "allowed");
	record->allowing = json_get_bool(entry, "allowing");
	record->displaced = json_get_string(entry, "displaced");
	record->blanks = json_get(entry, "blanks");
	if (!json_object_is_type(record->blanks, json_type_object))
		record->blanks = NULL;
	for (record->share = SHARE_FILE; record->share < COUNT_OF(share_names); record->share++)
		if (same(json_get_string(entry, "kind"), share_names[record->share]))
			return true;
	return false;
}

static bool damaged(struct error *err, const char *why)
{
	return error_fail(err, MANIFEST_FILE ": %s; restore it from git, or delete it and run 'rein init'",
			  why);
}

bool manifest_load(struct arena *arena, const struct repo *repo, struct manifest *manifest, struct error *err)
{
	*manifest = (struct manifest){ 0 };
	struct error why;
	json_object *root = json_read(arena, repo_path(arena, repo, MANIFEST_FILE), &why);
	if (!root)
		return why.code == ENOENT || why.code == ENOTDIR || damaged(err, why.message);
	if (json_get_int(root, "version") > MANIFEST_VERSION)
		return error_fail(err, "a newer rein wrote " MANIFEST_FILE "; upgrade rein");
	if (json_get_int(root, "version") != MANIFEST_VERSION)
		return damaged(err, "it has no version");

	manifest->found = true;
	manifest->rein = json_get_string(root, "rein");
	manifest->workflow = json_get_bool(root, "workflow");
	manifest->owner = json_get_string(root, "owner");
	manifest->agents = json_get_strings(arena, root, "agents");
	manifest->folders = json_get_strings(arena, root, "folders");
	json_object *files = json_get(root, "files");
	struct strings paths = json_keys(arena, files);
	vec_each(path, &paths) {
		struct record record = { .path = *path };
		if (!read_record(arena, json_get(files, *path), &record))
			return damaged(err, str_format(arena, "the entry for %s has no known kind", *path));
		if (record.written)
			record.text = json_get_string(json_get(root, "texts"), record.written);
		vec_push(arena, &manifest->records, record);
	}
	return true;
}

const char *manifest_text(struct arena *arena, const struct manifest *manifest)
{
	json_object *root = json_new(arena);
	json_put_int(root, "version", MANIFEST_VERSION);
	if (manifest->rein)
		json_put_string(root, "rein", manifest->rein);
	if (manifest->workflow)
		json_put_bool(root, "workflow", true);
	if (manifest->owner)
		json_put_string(root, "owner", manifest->owner);
	json_put_strings(root, "agents", &manifest->agents);
	json_put_strings(root, "folders", &manifest->folders);
	json_object *files = json_put_object(root, "files"), *texts = json_put_object(root, "texts");
	vec_each(record, &manifest->records) {
		json_object *entry = json_put_object(files, record->path);
		json_put_string(entry, "kind", share_names[record->share]);
		json_put_string(entry, "original", record->original);
		if (record->written)
			json_put_string(entry, "written", record->written);
		if (record->written && record->text)
			json_put_string(texts, record->written, record->text);
		if (record->of_kit)
			json_put_bool(entry, "kit", true);
		if (record->allowed.len)
			json_put_strings(entry, "allowed", &record->allowed);
		if (record->allowing)
			json_put_bool(entry, "allowing", true);
		if (record->displaced)
			json_put_string(entry, "displaced", record->displaced);
		if (record->agent)
			json_put_string(entry, "agent", record->agent);
		if (json_keys(arena, record->blanks).len)
			json_object_object_add(entry, "blanks", json_object_get(record->blanks));
	}
	return str_format(arena, "%s\n", json_pretty(arena, root));
}

const struct record *manifest_find(const struct manifest *manifest, const char *path)
{
	vec_each(record, &manifest->records)
		if (same(record->path, path))
			return record;
	return NULL;
}

void manifest_put(struct arena *arena, struct manifest *manifest, const struct record *record)
{
	const struct record *old = manifest_find(manifest, record->path);
	if (old)
		manifest->records.items[old - manifest->records.items] = *record;
	else
		vec_push(arena, &manifest->records, *record);
}

void manifest_drop(struct manifest *manifest, const char *path)
{
	size_t kept = 0;
	vec_each(record, &manifest->records)
		if (!same(record->path, path))
			manifest->records.items[kept++] = *record;
	manifest->records.len = kept;
}

const char *manifest_hash(struct arena *arena, struct str text)
{
	return hash_of(arena, text_with_lf(arena, text));
}

bool manifest_is_unedited(struct arena *arena, const struct record *record, struct str text)
{
	return record && same(record->written, manifest_hash(arena, text));
}
