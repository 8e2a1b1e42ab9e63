#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define RED_ZONE 16
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#define RED_ZONE 0
#endif

#define CHUNK_SIZE ((size_t)60 << 10)

struct arena_chunk {
	struct arena_chunk *previous;
	size_t used, size;
	alignas(max_align_t) char bytes[];
};

struct arena_cleanup {
	struct arena_cleanup *previous;
	void (*release)(void *);
	void *object;
};

void *arena_require(void *pointer)
{
	if (pointer)
		return pointer;
	fputs("rein: out of memory\n", stderr);
	abort();
}

static struct arena_chunk *add_chunk(struct arena *arena, size_t size)
{
	struct arena_chunk *chunk = arena_require(malloc(sizeof *chunk + size));
	*chunk = (struct arena_chunk){ .previous = arena->chunk, .size = size };
	ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
	arena->chunk = chunk;
	return chunk;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	size_t wanted;
	if (__builtin_mul_overflow(count, size, &wanted) || wanted > (size_t)-1 / 2)
		return arena_require(NULL);
	size_t padded = (wanted + RED_ZONE + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);

	struct arena_chunk *chunk = arena->chunk;
	if (!chunk || chunk->size - chunk->used < padded)
		chunk = add_chunk(arena, padded > CHUNK_SIZE ? padded : CHUNK_SIZE);
	char *memory = chunk->bytes + chunk->used;
	chunk->used += padded;
	ASAN_UNPOISON_MEMORY_REGION(memory, wanted);
	return memset(memory, 0, wanted);
}

void arena_defer(struct arena *arena, void (*release)(void *), void *object)
{
	struct arena_cleanup *cleanup = arena_new(arena, struct arena_cleanup);
	*cleanup = (struct arena_cleanup){ arena->cleanups, release, object };
	arena->cleanups = cleanup;
}

void arena_free(struct arena *arena)
{
	for (; arena->cleanups; arena->cleanups = arena->cleanups->previous)
		arena->cleanups->release(arena->cleanups->object);
	while (arena->chunk) {
		struct arena_chunk *previous = arena->chunk->previous;
		free(arena->chunk);
		arena->chunk = previous;
	}
}

void *vec_grow(struct arena *arena, void *items, size_t len, size_t *cap, size_t size)
{
	if (items && len < *cap)
		return items;
	*cap = len ? len * 2 : 4;
	void *larger = arena_alloc(arena, *cap, size);
	return items ? memcpy(larger, items, len * size) : larger;
}
