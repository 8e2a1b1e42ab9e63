/* What resolvers share between files and threads. */
#include "imports/graph_state.h"

#define MAX_DEPTH 500 /* of values that ask for others */

struct shared_value {
	struct str key;
	const void *value;
	bool made;
};

static struct table *shelf_of(struct arena *arena, struct shared_shelves *shelves, resolver_make *make)
{
	vec_each(shelf, shelves)
		if (shelf->make == make)
			return &shelf->values;
	vec_push(arena, shelves, { make });
	return &shelves->items[shelves->len - 1].values;
}

/* The caller holds the lock. NULL if the value cannot be had yet. */
static struct shared_value *find_or_make(struct resolver *resolver, resolver_make *make, const char *key)
{
	struct graph *graph = resolver->graph;
	struct arena *arena = &graph->shared_arena;
	struct table *shelf = shelf_of(arena, &graph->shared, make);
	struct shared_value *shared = table_get(shelf, str_of(key));
	if (shared || graph->shared_depth == MAX_DEPTH)
		return shared && shared->made ? shared : NULL;

	shared = arena_new(arena, struct shared_value);
	shared->key = str_of(str_dup(arena, str_of(key)));
	*table_put(arena, shelf, shared->key) = shared;
	struct resolver lasting = *resolver;
	lasting.arena = arena;
	graph->shared_depth++;
	shared->value = make(&lasting, shared->key.ptr);
	graph->shared_depth--;
	shared->made = true;
	return shared;
}

const void *resolver_shared(struct resolver *resolver, resolver_make *make, const char *key)
{
	struct graph_worker *worker = resolver->worker;
	struct shared_value *shared = table_get(shelf_of(&worker->kept, &worker->seen, make), str_of(key));
	if (shared)
		return shared->value;
	pthread_mutex_lock(&resolver->graph->lock);
	shared = find_or_make(resolver, make, key);
	pthread_mutex_unlock(&resolver->graph->lock);
	if (!shared)
		return NULL;
	*table_put(&worker->kept, shelf_of(&worker->kept, &worker->seen, make), shared->key) = shared;
	return shared->value;
}

static const char *family_of(const struct language *language)
{
	return !language ? NULL : language->family ? language->family : language->name;
}

static void add_declarer(struct arena *arena, struct table *index, const char *name, size_t file)
{
	void **slot = table_put(arena, index, str_of(name));
	if (!*slot)
		*slot = arena_new(arena, struct file_ids);
	struct file_ids *files = *slot;
	if (!files->len || files->items[files->len - 1] != file)
		vec_push(arena, files, file);
}

/* The graph's own workers are busy or waiting for this, so it takes others. */
static const void *index_declarations(struct resolver *resolver, const char *family)
{
	struct graph *graph = resolver->graph;
	struct file_ids members = { 0 };
	for (size_t file = 0; file < graph->paths.len; file++)
		if (same(family_of(graph->files[file].language), family))
			vec_push(resolver->arena, &members, file);
	struct graph_pool pool = graph_pool_new(resolver->arena, graph);
	graph_pool_run(&pool, &members, graph_scan);

	struct table *index = arena_new(resolver->arena, struct table);
	vec_each(file, &members) {
		const struct scan *scan = graph->files[*file].scan;
		graph->files[*file].consulted |= CONSULTED_DECLARATIONS;
		vec_each(name, &scan->declared)
			add_declarer(resolver->arena, index, *name, *file);
	}
	return index;
}

struct file_ids resolver_declarers(struct resolver *resolver, const char *name)
{
	const char *family = family_of(resolver->graph->files[resolver->file].language);
	const struct table *index = resolver_shared(resolver, index_declarations, family);
	const struct file_ids *files = index ? table_get(index, str_of(name)) : NULL;
	return files ? *files : (struct file_ids){ 0 };
}
