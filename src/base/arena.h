/* Memory that is freed all at once, and arrays that grow in it. */
#ifndef REIN_BASE_ARENA_H
#define REIN_BASE_ARENA_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A zeroed arena is empty and ready for use. */
struct arena {
	struct arena_chunk *chunk;
	struct arena_cleanup *cleanups;
};

/* Zeroed and aligned for any type. Running out of memory ends the process. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define arena_new(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))

/* Ties a library's object to the arena: `release(object)` runs when the arena is freed. */
void arena_defer(struct arena *arena, void (*release)(void *), void *object);

/* Frees everything; the arena can then be used again. */
void arena_free(struct arena *arena);

/* Returns `pointer`, the result of an allocation made elsewhere, or ends the process if it is NULL. */
void *arena_require(void *pointer) __attribute__((returns_nonnull));

/* A growing array; zeroed, it is empty. Pushing may move `items`. */
#define VEC(type) \
	struct { \
		type *items; /* NOLINT(bugprone-macro-parentheses) */ \
		size_t len, cap; \
	}

#define vec_push(arena, vec, ...) \
	do { \
		__typeof__(*(vec)->items) pushed_ = __VA_ARGS__; \
		(vec)->items = vec_grow(arena, (vec)->items, (vec)->len, &(vec)->cap, sizeof pushed_); \
		(vec)->items[(vec)->len++] = pushed_; \
	} while (0)

/* Declares `item`, a pointer to each element in turn. */
#define vec_each(item, vec) \
	for (__typeof__(*(vec)->items) *item = (vec)->items; /* NOLINT(bugprone-macro-parentheses) */ \
	     (item) && (item) < (vec)->items + (vec)->len; (item)++)

void *vec_grow(struct arena *arena, void *items, size_t len, size_t *cap, size_t size)
	__attribute__((returns_nonnull));

#endif
