#include "imports/graph.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/path.h"
#include "core/git.h"
#include "imports/graph_state.h"

static void release_graph(void *object)
{
	struct graph *graph = object;
	arena_free(&graph->shared_arena);
	pthread_mutex_destroy(&graph->lock);
	close(graph->root_fd);
}

static void init_lock(pthread_mutex_t *lock)
{
	pthread_mutexattr_t attributes;
	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
	pthread_mutex_init(lock, &attributes);
	pthread_mutexattr_destroy(&attributes);
}

static void index_files(struct graph *graph)
{
	graph->files = arena_alloc(graph->arena, graph->paths.len, sizeof *graph->files);
	table_reserve(graph->arena, &graph->by_path, graph->paths.len);
	const char *last_extension = "";
	const struct language *language = NULL;
	for (size_t file = 0; file < graph->paths.len; file++) {
		const char *path = graph->paths.items[file], *extension = path_extension(path);
		if (!same(extension, last_extension))
			language = language_of(path);
		last_extension = extension;
		graph->files[file].language = language;
		*table_put(graph->arena, &graph->by_path, str_of(path)) = &graph->files[file];
	}
}

/* Git lists a repository or worktree inside this one as "NAME/", and does not enter it. */
static void drop_nested_repositories(struct strings *paths)
{
	size_t kept = 0;
	vec_each(path, paths)
		if (*path_name(*path))
			paths->items[kept++] = *path;
	paths->len = kept;
}

struct graph *graph_open(struct arena *arena, const struct repo *repo, struct error *err)
{
	struct graph *graph = arena_new(arena, struct graph);
	graph->arena = arena;
	graph->repo = repo;
	clock_gettime(CLOCK_REALTIME, &graph->opened);
	if (!git_files(arena, repo->root, &graph->paths, err))
		return NULL;
	graph->root_fd = open(repo->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (graph->root_fd < 0) {
		error_set(err, errno, "cannot open %s", repo->root);
		return NULL;
	}
	drop_nested_repositories(&graph->paths);
	index_files(graph);
	init_lock(&graph->lock);
	graph->pool = graph_pool_new(arena, graph);
	arena_defer(arena, release_graph, graph);
	return graph;
}

const struct strings *graph_files(const struct graph *graph)
{
	return &graph->paths;
}

size_t graph_find(const struct graph *graph, const char *path)
{
	const struct graph_file *entry = table_get(&graph->by_path, str_of(path));
	return entry ? (size_t)(entry - graph->files) : GRAPH_NONE;
}

enum graph_status graph_status(const struct graph *graph, size_t file)
{
	const struct language *language = graph->files[file].language;
	if (!language)
		return GRAPH_NOT_SOURCE;
	if (!language->lex)
		return GRAPH_UNSUPPORTED;
	return graph_skip_reason(graph, file) ? GRAPH_SKIPPED : GRAPH_SOURCE;
}

const char *graph_language(const struct graph *graph, size_t file)
{
	const struct language *language = graph->files[file].language;
	return language ? language->name : NULL;
}

const char *graph_skip_reason(const struct graph *graph, size_t file)
{
	enum presence presence = graph->files[file].presence;
	return presence == PRESENCE_TOO_LARGE	 ? "it is over 16 MB"
	       : presence == PRESENCE_UNREADABLE ? "it cannot be read"
						 : NULL;
}

const struct strings *graph_broken_manifests(const struct graph *graph)
{
	return &graph->rejected;
}

const struct graph_edges *graph_edges(const struct graph *graph, size_t file)
{
	return &graph->files[file].edges;
}

static void load(struct graph *graph, const size_t *files, size_t count)
{
	graph_load_cached(graph, count);
	struct file_ids fresh = { arena_alloc(graph->arena, count, sizeof(size_t)) };
	for (size_t i = 0; i < count; i++) {
		struct graph_file *entry = &graph->files[files[i]];
		if (!entry->loaded && entry->language && entry->language->lex)
			fresh.items[fresh.len++] = files[i];
		entry->loaded = true;
	}
	/* Reading them all first saves asking the disk whether each import's target is there. */
	graph_pool_run(&graph->pool, &fresh, graph_scan);
	graph_pool_run(&graph->pool, &fresh, graph_resolve);
	graph_count_resolved(graph, fresh.len);
}

void graph_load(struct graph *graph, const size_t *files, size_t count)
{
	load(graph, files, count);
	graph_save_cache(graph);
}

struct walk {
	struct file_ids queue;
	bool *queued;
};

static void enqueue(struct walk *walk, size_t file)
{
	if (file == GRAPH_NONE || walk->queued[file])
		return;
	walk->queued[file] = true;
	walk->queue.items[walk->queue.len++] = file;
}

void graph_load_reachable(struct graph *graph, const size_t *files, size_t count)
{
	struct arena scratch = { 0 };
	struct walk walk = { .queue.items = arena_alloc(&scratch, graph->paths.len, sizeof(size_t)),
			     .queued = arena_alloc(&scratch, graph->paths.len, sizeof(bool)) };
	for (size_t i = 0; i < count; i++)
		enqueue(&walk, files[i]);
	for (size_t done = 0; done < walk.queue.len;) {
		size_t end = walk.queue.len;
		load(graph, walk.queue.items + done, end - done);
		for (; done < end; done++)
			vec_each(edge, graph_edges(graph, walk.queue.items[done]))
				enqueue(&walk, edge->to);
	}
	arena_free(&scratch);
	graph_save_cache(graph);
}
