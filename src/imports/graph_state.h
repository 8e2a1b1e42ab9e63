/* The inside of the graph, for the graph_*.c files alone. */
#ifndef REIN_IMPORTS_GRAPH_STATE_H
#define REIN_IMPORTS_GRAPH_STATE_H

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/table.h"
#include "imports/language.h"

#define GRAPH_MAX_SOURCE (16 * MB)

enum presence {
	PRESENCE_UNKNOWN,
	PRESENCE_THERE,
	PRESENCE_MISSING, /* or no regular file */
	PRESENCE_TOO_LARGE,
	PRESENCE_UNREADABLE,
};

/* What resolvers of other files were told of a file. */
enum {
	CONSULTED_DECLARATIONS = 1,
	CONSULTED_SCAN = 2,
};

/* A stamp is a number that changes whenever its file does. */
#define STAMP_NONE 0 /* matches nothing: the file is unreadable, or changed within the clock's last tick */
#define STAMP_MISSING 1

/* A path that a resolver read, or tried to. */
struct graph_input {
	const char *path;
	uint64_t stamp;
};

/* Any thread may fill in the atomic members; two that race find the same. */
struct graph_file {
	const struct language *language;
	_Atomic(const struct scan *) scan;
	_Atomic(enum presence) presence;
	_Atomic(uint64_t) stamp; /* set before `presence` */
	atomic_uint consulted;
	bool loaded;
	struct graph_edges edges;
};

/* The values of resolver_shared that one function made. */
struct shared_shelf {
	resolver_make *make;
	struct table values;
};

struct shared_shelves {
	struct shared_shelf *items;
	size_t len, cap;
};

/* What one thread owns. */
struct graph_worker {
	struct graph *graph;
	struct arena kept; /* lasts as long as the graph */
	struct buf text; /* the file being scanned */
	struct shared_shelves seen; /* shared values that it can have without the lock */

	/* The edges of the file being resolved, and where each target is among them. */
	struct graph_edges edges;
	uint32_t *edge_at; /* by file; an entry may be left from an earlier file */
	struct table externals;
};

struct graph_pool {
	struct graph_worker **workers;
	size_t len;
};

struct graph {
	struct arena *arena; /* the caller's; no worker touches it */
	const struct repo *repo;
	int root_fd;
	struct strings paths;
	struct graph_file *files;
	struct table by_path;
	struct graph_pool pool;
	struct timespec opened;
	struct graph_cache *cache; /* NULL if none is used */
	atomic_size_t misses; /* work that a newer cache would have saved */

	pthread_mutex_t lock; /* recursive; guards the rest */
	struct arena shared_arena;
	struct shared_shelves shared;
	int shared_depth;
	VEC(struct graph_input) inputs;
	struct table input_stamps;
	struct strings rejected;
};

/* A worker for each core. They and all that they keep live in `arena`. */
struct graph_pool graph_pool_new(struct arena *arena, struct graph *graph);

/* Calls `job` once for each file, and returns when all are done. */
void graph_pool_run(const struct graph_pool *pool, const struct file_ids *files,
		    void (*job)(struct graph_worker *worker, size_t file));

bool graph_is_on_disk(struct graph *graph, size_t file);

/* Call it before reading a path that edges depend on. Returns the stamp that it had the first time. */
uint64_t graph_note_input(struct graph *graph, const char *path);

/* Reads and lexes the file, unless that is done, and sets its `scan`. */
void graph_scan(struct graph_worker *worker, size_t file);

/* Sets the edges of a file that has been scanned. */
void graph_resolve(struct graph_worker *worker, size_t file);

/* NULL unless the cache has the file as it is now. */
const struct scan *graph_cached_scan(struct graph_worker *worker, size_t file);

/* Call it before loading `wanted` more files. Once they are many, it loads all whose cached edges hold. */
void graph_load_cached(struct graph *graph, size_t wanted);

/* The cache is written anew only once enough files had to be lexed or resolved in spite of it. */
void graph_count_resolved(struct graph *graph, size_t count);
void graph_save_cache(struct graph *graph);

#endif
