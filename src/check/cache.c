#include "check/cache.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#define CACHE_VERSION "1"
#define MAX_ENTRIES 4000
#define MAX_RESULTS 100000 /* in one entry; as JSON each takes a kilobyte of memory */

struct cache {
	struct arena *arena;
	const struct repo *repo;
	const struct config *config;
	struct snapshot *snapshot;
	struct check_report *report;
	const struct builds *awaited; /* by each check */
	const char **entries; /* the file for each check; NULL if it is never cached */
	const char *whole_tree;
};

/* At an edit, looking at the tree would take longer than most checks. */
bool cache_applies(const struct check_request *request)
{
	return !request->no_cache && (request->stage == STAGE_COMMIT || request->stage == STAGE_STOP);
}

/* What runs only in CI or on a schedule may depend on the world outside, as an audit does. */
static bool is_cacheable(const struct check *check)
{
	const struct command *command = check->stands_in_for ? check->stands_in_for : check->command;
	return check->outcome == CHECK_WAITING &&
	       command->stages & (STAGE_BIT(STAGE_COMMIT) | STAGE_BIT(STAGE_STOP));
}

/* NULL if there is no input at all: such a pass would be kept for ever. */
static const char *digest_inputs(struct cache *cache, const struct check *check)
{
	bool whole = !check->command->inputs.len;
	if (whole && cache->whole_tree)
		return cache->whole_tree;
	struct buf listing = { .arena = cache->arena };
	vec_each(file, &cache->snapshot->all) {
		if (!command_reads(check->component, check->command, file->path))
			continue;
		buf_add(&listing, (struct str){ file->path, strlen(file->path) + 1 });
		buf_add(&listing, (struct str){ file->content, strlen(file->content) + 1 });
	}
	const char *digest = listing.len ? hash_of(cache->arena, buf_str(&listing)) : NULL;
	if (whole)
		cache->whole_tree = digest;
	return digest;
}

static const struct builds *awaited_by(const struct cache *cache, const struct check *check)
{
	return &cache->awaited[check - cache->report->checks.items];
}

static const char *entry_for(struct cache *cache, const struct check *check)
{
	const char *inputs = is_cacheable(check) ? digest_inputs(cache, check) : NULL;
	if (!inputs)
		return NULL;
	/* The root counts because each worktree has its own ignored files, such as installed packages. */
	struct strings parts = strings_of(
		cache->arena, WORDS(CACHE_VERSION, REIN_VERSION, cache->repo->root, cache->config->hash,
				    check->component->name, check->command->name, check->shell_line, inputs));
	/* A test that ran without its build may have tested what an older build left. */
	vec_each(build, awaited_by(cache, check))
		strings_add(cache->arena, &parts, (*build)->label);
	strings_add(cache->arena, &parts, NULL);
	return str_format(cache->arena, "%s/cache/%s", cache->repo->state_dir,
			  hash_words(cache->arena, parts.items));
}

/* What a build leaves on disk is not cached, so it runs again before any check that needs it. */
static void revive_builds(const struct cache *cache, const struct check *check)
{
	vec_each(entry, awaited_by(cache, check)) {
		struct check *build = *entry;
		if (!build->cached)
			continue;
		build->cached = false;
		build->outcome = CHECK_WAITING;
		revive_builds(cache, build);
	}
}

struct cache *cache_recall(struct arena *arena, const struct repo *repo, const struct config *config,
			   struct snapshot *snapshot, const struct builds *awaited,
			   struct check_report *report)
{
	if (!config->hash || !snapshot_list(arena, snapshot, NULL))
		return NULL;
	struct cache *cache = arena_new(arena, struct cache);
	*cache = (struct cache){ arena, repo, config, snapshot, report, awaited };
	cache->entries = arena_alloc(arena, report->checks.len, sizeof *cache->entries);
	for (size_t i = 0; i < report->checks.len; i++) {
		struct check *check = &report->checks.items[i];
		cache->entries[i] = entry_for(cache, check);
		json_object *entry = cache->entries[i] ? json_read(arena, cache->entries[i], NULL) : NULL;
		if (!entry)
			continue;
		json_object *results = json_get(entry, "results");
		for (size_t k = 0; k < json_length(results); k++) {
			json_object *item = json_at(results, k);
			bool passed =
				json_get_bool(item, "passed"); /* else skipped: only passes are cached */
			vec_push(arena, &check->results,
				 { json_get_str(item, "name").ptr, json_get_string(item, "file"), passed,
				   !passed });
		}
		check->cached = true;
		check->outcome = CHECK_PASSED;
		check->tests = (struct test_count){ .known = json_get_bool(entry, "counted"),
						    .passed = json_get_int(entry, "passed"),
						    .skipped = json_get_int(entry, "skipped"),
						    .is_floor = json_get_bool(entry, "is_floor") };
	}
	vec_each(check, &report->checks)
		if (check->outcome == CHECK_WAITING)
			revive_builds(cache, check);
	return cache;
}

static bool is_new_pass(const struct cache *cache, size_t index)
{
	const struct check *check = &cache->report->checks.items[index];
	return cache->entries[index] && check->outcome == CHECK_PASSED && !check->cached && !check->flaky &&
	       check->results.len <= MAX_RESULTS;
}

static void store(struct cache *cache, const struct check *check, const char *path,
		  const struct strings *touched)
{
	vec_each(file, touched)
		if (command_reads(check->component, check->command, *file))
			return;
	json_object *entry = json_new(cache->arena);
	json_put_bool(entry, "counted", check->tests.known);
	json_put_int(entry, "passed", check->tests.passed);
	json_put_int(entry, "skipped", check->tests.skipped);
	json_put_bool(entry, "is_floor", check->tests.is_floor);
	json_object *results = json_put_array(entry, "results");
	vec_each(result, &check->results) {
		json_object *item = json_put_object(results, NULL);
		json_put_string(item, "name", result->name);
		json_put_string(item, "file", result->file);
		json_put_bool(item, "passed", result->passed);
	}
	file_store(path, str_of(json_compact(cache->arena, entry)), NULL);
	/* Trimming reads the whole folder, so one entry in 256 pays for it. */
	if (str_starts(str_of(path_name(path)), "00"))
		dir_trim(path_parent(cache->arena, path), MAX_ENTRIES, 64 * MB);
}

void cache_remember(struct cache *cache)
{
	struct strings touched = { 0 };
	bool looked = false;
	for (size_t i = 0; i < cache->report->checks.len; i++) {
		if (!is_new_pass(cache, i))
			continue;
		if (!looked && !snapshot_touched_since(cache->arena, cache->snapshot, &touched, NULL))
			return;
		looked = true;
		store(cache, &cache->report->checks.items[i], cache->entries[i], &touched);
	}
}
