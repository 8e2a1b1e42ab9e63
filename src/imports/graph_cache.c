/*
 * What earlier runs learned. A file's scan holds for as long as its stamp does. Its edges also need all else
 * that a resolver saw to be as it was: the list of files, which of them are on the disk, the manifests that
 * it read, and what it was told of other files' scans. If any of that changed, all edges are made anew.
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"
#include "imports/graph_record.h"
#include "imports/graph_state.h"

#define MANY_FILES 1000 /* fewer are read sooner than the cached edges are verified */
#define MISSES_WORTH_SAVING 250
#define MAX_CACHES 8 /* one for each work tree */
#define MAX_CACHE_BYTES (256 * MB)

struct cached_file {
	uint64_t stamp;
	enum presence presence;
	unsigned consulted;
	struct str scan, edges; /* empty if unknown */
};

struct graph_cache {
	const char *path;
	struct str mapping;
	struct cached_file *files;
	struct str inputs;
	bool same_list;
	size_t wanted; /* files whose edges were asked for */
	bool verified, edges_hold;
	atomic_bool outdated;
};

/* Another build may lex or resolve differently. Without /proc, the version has to tell them apart. */
static uint64_t checksum(const struct graph *graph, struct str content)
{
	struct stat self = { 0 };
	if (stat("/proc/self/exe", &self) != 0)
		self.st_size = 0;
	const uint64_t parts[] = { table_hash(content), table_hash(str_of(REIN_VERSION)),
				   table_hash(str_of(graph->repo->root)), (uint64_t)self.st_size,
				   (uint64_t)self.st_mtime };
	return table_hash((struct str){ (const char *)parts, sizeof parts });
}

static void unmap(void *object)
{
	const struct str *mapping = object;
	munmap((void *)mapping->ptr, mapping->len);
}

/* What precedes the checksum; empty unless that is right. */
static struct str map_content(struct graph *graph, struct graph_cache *cache)
{
	int fd = open(cache->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return str_of("");
	struct stat info;
	uint64_t stored;
	size_t size = fstat(fd, &info) == 0 && S_ISREG(info.st_mode) ? (size_t)info.st_size : 0;
	void *bytes = size > sizeof stored ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
	close(fd);
	if (bytes == MAP_FAILED)
		return str_of("");
	cache->mapping = (struct str){ bytes, size };
	arena_defer(graph->arena, unmap, &cache->mapping);
	struct str content = { bytes, size - sizeof stored };
	memcpy(&stored, content.ptr + content.len, sizeof stored);
	return stored == checksum(graph, content) ? content : str_of("");
}

/* Both lists are sorted. */
static void match_files(const struct graph *graph, struct graph_cache *cache, struct str in)
{
	size_t file = 0, listed = 0, matched = 0;
	for (const char *path; (path = record_take_text(&in)); listed++) {
		struct cached_file cached = { .stamp = record_take_number(&in) };
		cached.presence = (enum presence)record_take_number(&in);
		cached.consulted = (unsigned)record_take_number(&in);
		cached.scan = record_take_bytes(&in);
		cached.edges = record_take_bytes(&in);
		int order = -1;
		while (file < graph->paths.len && (order = strcmp(graph->paths.items[file], path)) < 0)
			file++;
		if (order == 0) {
			cache->files[file++] = cached;
			matched++;
		}
	}
	cache->same_list = matched == listed && matched == graph->paths.len;
}

void graph_use_cache(struct graph *graph)
{
	struct arena *arena = graph->arena;
	if (graph->cache || graph->paths.len < MANY_FILES)
		return;
	struct graph_cache *cache = graph->cache = arena_new(arena, struct graph_cache);
	cache->path = repo_state_path(arena, graph->repo,
				      path_join(arena, "imports", hash_of(arena, str_of(graph->repo->root))));
	cache->files = arena_alloc(arena, graph->paths.len, sizeof *cache->files);
	struct str in = map_content(graph, cache);
	cache->inputs = record_take_bytes(&in);
	match_files(graph, cache, in);
}

static bool is_unchanged(struct graph *graph, size_t file)
{
	uint64_t stamp = graph->cache->files[file].stamp;
	return stamp != STAMP_NONE && graph_is_on_disk(graph, file) && graph->files[file].stamp == stamp;
}

const struct scan *graph_cached_scan(struct graph_worker *worker, size_t file)
{
	struct graph *graph = worker->graph;
	if (!graph->cache || !graph->cache->files[file].scan.len || !is_unchanged(graph, file))
		return NULL;
	return record_scan(&worker->kept, graph->cache->files[file].scan);
}

static bool same_declarations(const struct scan *a, const struct scan *b)
{
	bool equal = a->declared.len == b->declared.len;
	for (size_t i = 0; equal && i < a->declared.len; i++)
		equal = same(a->declared.items[i], b->declared.items[i]);
	return equal;
}

static bool same_imports(const struct scan *a, const struct scan *b)
{
	bool equal = a->imports.len == b->imports.len;
	for (size_t i = 0; equal && i < a->imports.len; i++) {
		const struct import *x = &a->imports.items[i], *y = &b->imports.items[i];
		equal = same(x->name, y->name) && same(x->member, y->member) && x->kind == y->kind &&
			x->type_only == y->type_only;
	}
	return equal;
}

/* Whether other files' resolvers would see this one as they did. */
static bool looks_the_same(struct graph_worker *worker, size_t file)
{
	struct graph *graph = worker->graph;
	const struct cached_file *cached = &graph->cache->files[file];
	if (graph_is_on_disk(graph, file) != (cached->presence != PRESENCE_MISSING))
		return false;
	if (!cached->consulted || is_unchanged(graph, file))
		return true;
	graph_scan(worker, file);
	const struct scan *before = record_scan(&worker->kept, cached->scan), *now = graph->files[file].scan;
	return same_declarations(before, now) &&
	       (!(cached->consulted & CONSULTED_SCAN) || same_imports(before, now));
}

static void verify_file(struct graph_worker *worker, size_t file)
{
	if (!looks_the_same(worker, file))
		worker->graph->cache->outdated = true;
}

static bool inputs_hold(struct graph *graph)
{
	struct str in = graph->cache->inputs;
	for (const char *path; (path = record_take_text(&in));) {
		uint64_t stamp = record_take_number(&in);
		if (stamp == STAMP_NONE || stamp != graph_note_input(graph, path))
			return false;
	}
	return true;
}

static void adopt_edges(struct graph_worker *worker, size_t file)
{
	struct graph *graph = worker->graph;
	struct graph_file *entry = &graph->files[file];
	struct str edges = graph->cache->files[file].edges;
	if (entry->loaded || !edges.len || !is_unchanged(graph, file))
		return;
	entry->edges = record_edges(&worker->kept, edges, graph->paths.len);
	entry->loaded = true;
}

void graph_load_cached(struct graph *graph, size_t wanted)
{
	struct graph_cache *cache = graph->cache;
	if (!cache || cache->verified || (cache->wanted += wanted) < MANY_FILES)
		return;
	cache->verified = true;
	struct file_ids seen = { arena_alloc(graph->arena, graph->paths.len, sizeof(size_t)) };
	for (size_t file = 0; file < graph->paths.len; file++)
		if (cache->files[file].presence != PRESENCE_UNKNOWN)
			seen.items[seen.len++] = file;
	if (!cache->same_list || !inputs_hold(graph))
		return;
	graph_pool_run(&graph->pool, &seen, verify_file);
	cache->edges_hold = !cache->outdated;
	if (cache->edges_hold)
		graph_pool_run(&graph->pool, &seen, adopt_edges);
}

void graph_count_resolved(struct graph *graph, size_t count)
{
	if (graph->cache && graph->cache->verified)
		graph->misses += count;
}

/* What this run learned of a file, and the scan that it had no need of. `spare` backs the result. */
static struct cached_file describe(struct graph *graph, size_t file, struct buf spare[2])
{
	const struct graph_file *entry = &graph->files[file];
	struct cached_file cached = graph->cache->files[file];
	bool holds = graph->cache->edges_hold;
	cached.edges.len = 0;
	cached.consulted = entry->consulted | (holds ? cached.consulted : 0);
	cached.presence = entry->presence;
	spare[0].len = spare[1].len = 0;
	if (entry->scan) {
		record_put_scan(&spare[0], entry->scan);
		cached.scan = buf_str(&spare[0]);
		cached.stamp = cached.presence == PRESENCE_THERE ? entry->stamp : STAMP_NONE;
	}
	if (entry->loaded) {
		record_put_edges(&spare[1], &entry->edges);
		cached.edges = buf_str(&spare[1]);
	}
	return cached;
}

void graph_save_cache(struct graph *graph)
{
	if (!graph->cache || graph->misses < MISSES_WORTH_SAVING)
		return;
	graph->misses = 0;
	struct arena scratch = { 0 };
	struct buf out = { .arena = &scratch }, spare[2] = { out, out };
	vec_each(input, &graph->inputs) {
		record_put_text(&spare[0], input->path);
		record_put_number(&spare[0], input->stamp);
	}
	record_put_bytes(&out, buf_str(&spare[0]));
	for (size_t file = 0; file < graph->paths.len; file++) {
		struct cached_file cached = describe(graph, file, spare);
		record_put_text(&out, graph->paths.items[file]);
		record_put_number(&out, cached.stamp);
		record_put_number(&out, cached.presence);
		record_put_number(&out, cached.consulted);
		record_put_bytes(&out, cached.scan);
		record_put_bytes(&out, cached.edges);
	}
	uint64_t sum = checksum(graph, buf_str(&out));
	buf_add(&out, (struct str){ (const char *)&sum, sizeof sum });
	if (file_store(graph->cache->path, buf_str(&out), NULL))
		dir_trim(path_parent(&scratch, graph->cache->path), MAX_CACHES, MAX_CACHE_BYTES);
	arena_free(&scratch);
}
