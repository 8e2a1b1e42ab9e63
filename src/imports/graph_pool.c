/* Spreading files over threads, which live only while there is work. */
#include "base/threads.h"
#include "imports/graph_state.h"

#define FILES_PER_THREAD 16 /* fewer do not pay for starting one */
#define FILES_PER_TURN 4
#define CACHE_LINE 128

struct shift {
	const struct graph_pool *pool;
	const struct file_ids *files;
	void (*job)(struct graph_worker *worker, size_t file);
	atomic_size_t next;
};

static void release_worker(void *worker)
{
	arena_free(&((struct graph_worker *)worker)->kept);
}

struct graph_pool graph_pool_new(struct arena *arena, struct graph *graph)
{
	struct graph_pool pool = { .len = threads_available() };
	pool.workers = arena_alloc(arena, pool.len, sizeof(struct graph_worker *));
	for (size_t i = 0; i < pool.len; i++) {
		struct graph_worker *worker = arena_alloc(arena, 1, sizeof *worker + CACHE_LINE);
		worker->graph = graph;
		worker->text.arena = &worker->kept;
		arena_defer(arena, release_worker, worker);
		pool.workers[i] = worker;
	}
	return pool;
}

static void work(void *context, size_t number)
{
	struct shift *shift = context;
	const struct file_ids *files = shift->files;
	for (size_t first; (first = atomic_fetch_add(&shift->next, FILES_PER_TURN)) < files->len;)
		for (size_t i = first; i < first + FILES_PER_TURN && i < files->len; i++)
			shift->job(shift->pool->workers[number], files->items[i]);
}

void graph_pool_run(const struct graph_pool *pool, const struct file_ids *files,
		    void (*job)(struct graph_worker *worker, size_t file))
{
	struct shift shift = { pool, files, job };
	size_t useful = files->len / FILES_PER_THREAD;
	threads_run(useful < pool->len ? useful : pool->len, work, &shift);
}
