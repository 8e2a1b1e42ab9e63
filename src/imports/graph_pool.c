/* Spreading files over threads, which live only while there is work. */
#include <sched.h>
#include <unistd.h>

#include "imports/graph_state.h"

#define MAX_WORKERS 32
#define FILES_PER_THREAD 16 /* fewer do not pay for starting one */
#define FILES_PER_TURN 4
#define STACK_SIZE (8 * MB) /* some systems give a thread only 128 KB */
#define CACHE_LINE 128

struct shift {
	const struct file_ids *files;
	void (*job)(struct graph_worker *worker, size_t file);
	atomic_size_t next;
};

struct hand {
	struct shift *shift;
	struct graph_worker *worker;
	pthread_t thread;
};

static long count_cores(void)
{
#ifdef CPU_COUNT
	cpu_set_t allowed;
	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		return CPU_COUNT(&allowed);
#endif
	return sysconf(_SC_NPROCESSORS_ONLN);
}

static void release_worker(void *worker)
{
	arena_free(&((struct graph_worker *)worker)->kept);
}

struct graph_pool graph_pool_new(struct arena *arena, struct graph *graph)
{
	long cores = count_cores();
	struct graph_pool pool = { .len = cores < 1 ? 1 : cores > MAX_WORKERS ? MAX_WORKERS : (size_t)cores };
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

static void *work(void *argument)
{
	const struct hand *hand = argument;
	struct shift *shift = hand->shift;
	const struct file_ids *files = shift->files;
	for (size_t first; (first = atomic_fetch_add(&shift->next, FILES_PER_TURN)) < files->len;)
		for (size_t i = first; i < first + FILES_PER_TURN && i < files->len; i++)
			shift->job(hand->worker, files->items[i]);
	return NULL;
}

static bool start(struct hand *hand)
{
	pthread_attr_t attributes;
	if (pthread_attr_init(&attributes) != 0)
		return false;
	bool started = pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0 &&
		       pthread_create(&hand->thread, &attributes, work, hand) == 0;
	pthread_attr_destroy(&attributes);
	return started;
}

/* The caller works too, so all is done even if no thread can be started. */
void graph_pool_run(const struct graph_pool *pool, const struct file_ids *files,
		    void (*job)(struct graph_worker *worker, size_t file))
{
	struct shift shift = { .files = files, .job = job };
	struct hand hands[MAX_WORKERS];
	hands[0] = (struct hand){ &shift, pool->workers[0] };
	size_t count = 1;
	for (; count < pool->len && count < files->len / FILES_PER_THREAD; count++) {
		hands[count] = (struct hand){ &shift, pool->workers[count] };
		if (!start(&hands[count]))
			break;
	}
	work(&hands[0]);
	while (--count)
		pthread_join(hands[count].thread, NULL);
}
