/* From a file's imports to its edges, and the look-ups that resolvers use. */
#include "base/path.h"
#include "imports/encoding.h"
#include "imports/graph_state.h"

static void add_edge(struct graph_worker *worker, const struct import *import, size_t to,
		     const char *external)
{
	vec_push(&worker->kept, &worker->edges, { to, external, import->line, import->type_only });
}

static void merge_edge(struct graph_edge *edge, const struct import *import)
{
	edge->type_only = edge->type_only && import->type_only;
	if (import->line < edge->line)
		edge->line = import->line;
}

void resolver_edge(struct resolver *resolver, const struct import *import, size_t to)
{
	struct graph_worker *worker = resolver->worker;
	if (to == GRAPH_NONE || to == resolver->file)
		return;
	if (!worker->edge_at)
		worker->edge_at = arena_alloc(&worker->kept, resolver->graph->paths.len, sizeof(uint32_t));
	size_t at = worker->edge_at[to];
	if (at < worker->edges.len && worker->edges.items[at].to == to) {
		merge_edge(&worker->edges.items[at], import);
		return;
	}
	worker->edge_at[to] = (uint32_t)worker->edges.len;
	add_edge(worker, import, to, NULL);
}

void resolver_external(struct resolver *resolver, const struct import *import, const char *name)
{
	struct graph_worker *worker = resolver->worker;
	size_t *at = table_get(&worker->externals, str_of(name));
	if (at) {
		merge_edge(&worker->edges.items[*at], import);
		return;
	}
	const char *kept = str_dup(&worker->kept, str_of(name));
	at = arena_new(resolver->arena, size_t);
	*at = worker->edges.len;
	*table_put(resolver->arena, &worker->externals, str_of(kept)) = at;
	add_edge(worker, import, GRAPH_NONE, kept);
}

void graph_resolve(struct graph_worker *worker, size_t file)
{
	struct graph *graph = worker->graph;
	struct graph_file *entry = &graph->files[file];
	const char *path = graph->paths.items[file];
	struct arena scratch = { 0 };
	struct resolver resolver = { .arena = &scratch,
				     .graph = graph,
				     .root = graph->repo->root,
				     .file = file,
				     .path = path,
				     .dir = path_parent(&scratch, path),
				     .scan = entry->scan,
				     .worker = worker };
	worker->edges.len = 0;
	worker->externals = (struct table){ 0 };
	vec_each(import, &resolver.scan->imports)
		entry->language->resolve(&resolver, import);
	arena_free(&scratch);

	size_t count = worker->edges.len;
	if (!count)
		return;
	struct graph_edge *kept = arena_alloc(&worker->kept, count, sizeof *kept);
	memcpy(kept, worker->edges.items, count * sizeof *kept);
	entry->edges = (struct graph_edges){ kept, count, count };
}

size_t resolver_find(struct resolver *resolver, const char *path)
{
	size_t file = graph_find(resolver->graph, path);
	return file != GRAPH_NONE && graph_is_on_disk(resolver->graph, file) ? file : GRAPH_NONE;
}

const char *resolver_path(const struct resolver *resolver, size_t file)
{
	return resolver->graph->paths.items[file];
}

/* Orders `path` against all that lies in `dir`: 0 if it is one of them. */
static int compare_to_dir(const char *path, struct str dir)
{
	int order = strncmp(path, dir.ptr, dir.len);
	return order || !dir.len ? order : (unsigned char)path[dir.len] - '/';
}

/* The first path whose order against `dir` is at least `least`. */
static size_t search(const struct strings *paths, struct str dir, int least)
{
	size_t low = 0, high = paths->len;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (compare_to_dir(paths->items[middle], dir) < least)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct str dir_prefix(const char *dir)
{
	return str_of(same(dir, ".") ? "" : dir);
}

bool resolver_has_dir(const struct resolver *resolver, const char *dir)
{
	const struct strings *paths = &resolver->graph->paths;
	size_t first = search(paths, dir_prefix(dir), 0);
	return first < paths->len && compare_to_dir(paths->items[first], dir_prefix(dir)) == 0;
}

struct file_ids resolver_files_in(struct resolver *resolver, const char *dir)
{
	const struct strings *paths = &resolver->graph->paths;
	struct str prefix = dir_prefix(dir);
	struct file_ids found = { 0 };
	for (size_t file = search(paths, prefix, 0), end = search(paths, prefix, 1); file < end;) {
		const char *path = paths->items[file], *slash = strchr(path + prefix.len + 1, '/');
		if (!slash && graph_is_on_disk(resolver->graph, file))
			vec_push(resolver->arena, &found, file);
		file = slash ? search(paths, (struct str){ path, (size_t)(slash - path) }, 1) : file + 1;
	}
	return found;
}

struct file_ids resolver_files_named(struct resolver *resolver, const char *name)
{
	const struct strings *paths = &resolver->graph->paths;
	struct file_ids found = { 0 };
	for (size_t file = 0; file < paths->len; file++)
		if (same(path_name(paths->items[file]), name) && graph_is_on_disk(resolver->graph, file))
			vec_push(resolver->arena, &found, file);
	return found;
}

size_t resolver_nearest(struct resolver *resolver, const char *dir, const char *name)
{
	for (;; dir = path_parent(resolver->arena, dir)) {
		size_t file = resolver_find(resolver, path_join(resolver->arena, dir, name));
		if (file != GRAPH_NONE || same(dir, ".") || same(dir, "/"))
			return file;
	}
}

bool resolver_read(struct resolver *resolver, const char *path, struct str *text)
{
	if (resolver->graph->cache)
		graph_note_input(resolver->graph, path);
	const char *absolute = path_join(resolver->arena, resolver->root, path);
	if (!file_read(resolver->arena, absolute, GRAPH_MAX_SOURCE, text, NULL))
		return false;
	*text = encoding_decode(resolver->arena, *text);
	return true;
}

void resolver_reject(struct resolver *resolver, const char *path)
{
	struct graph *graph = resolver->graph;
	pthread_mutex_lock(&graph->lock);
	strings_add(&graph->shared_arena, &graph->rejected, str_dup(&graph->shared_arena, str_of(path)));
	strings_sort(&graph->rejected);
	pthread_mutex_unlock(&graph->lock);
}

const struct scan *resolver_scan(struct resolver *resolver, size_t file)
{
	struct graph_file *entry = &resolver->graph->files[file];
	if (!(entry->consulted & CONSULTED_SCAN))
		entry->consulted |= CONSULTED_SCAN;
	graph_scan(resolver->worker, file);
	return entry->scan;
}
