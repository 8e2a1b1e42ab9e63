/*
 * JSON as a flat list of its values, for input that is large and mostly passed over: scanning copies and
 * decodes nothing. Getters accept NULL and values of the wrong type, as those of base/json.h do.
 */
#ifndef REIN_BASE_TAPE_H
#define REIN_BASE_TAPE_H

#include <stdint.h>

#include "base/buf.h"

/* The children of a value follow it; in an object, each follows its key. */
struct cell {
	const char *ptr; /* its text, with quotes or brackets */
	uint32_t len;
	uint32_t size; /* in cells, itself included */
};

/* Zeroed, it is ready. Its memory serves one scan after another. */
struct tape {
	struct cell *cells;
	size_t len, cap;
	bool whole; /* the last text was JSON to its end */
};

/*
 * The root of `text`, which must be an object or array, or else NULL. If the text breaks off or goes wrong,
 * the root holds what came before. Cells borrow from the text and last until the next scan.
 */
const struct cell *tape_scan(struct tape *tape, struct str text);
void tape_free(struct tape *tape);

/* The same with a tape that lives in `arena`, and NULL unless the text is whole. */
const struct cell *tape_parse(struct arena *arena, struct str text);

static inline bool cell_is_object(const struct cell *cell)
{
	return cell && cell->ptr[0] == '{';
}

static inline bool cell_is_array(const struct cell *cell)
{
	return cell && cell->ptr[0] == '[';
}

static inline bool cell_is_string(const struct cell *cell)
{
	return cell && cell->ptr[0] == '"';
}

static inline bool cell_is_number(const struct cell *cell)
{
	return cell && (cell->ptr[0] == '-' || (cell->ptr[0] >= '0' && cell->ptr[0] <= '9'));
}

static inline bool cell_is_true(const struct cell *cell)
{
	return cell && cell->ptr[0] == 't';
}

/* The value as JSON. */
static inline struct str cell_json(const struct cell *cell)
{
	return cell ? (struct str){ cell->ptr, cell->len } : str_of(NULL);
}

/* A string with its escapes left in, which will do for a name. */
static inline struct str cell_raw(const struct cell *cell)
{
	return cell_is_string(cell) ? (struct str){ cell->ptr + 1, cell->len - 2 } : str_of(NULL);
}

const struct cell *cell_find(const struct cell *object, struct str key); /* NULL for null too */

static inline const struct cell *cell_get(const struct cell *object, const char *key)
{
	return cell_find(object, str_of(key));
}

static inline struct str cell_name(const struct cell *object, const char *key)
{
	return cell_raw(cell_get(object, key));
}

/* The whole part of a number, up to 10^18. */
int64_t cell_int(const struct cell *cell);

/* Decodes a string; half a surrogate pair becomes U+FFFD. A NUL follows the result of cell_text. */
void cell_add_text(struct buf *out, const struct cell *cell);
struct str cell_text(struct arena *arena, const struct cell *cell);

/* Declare `item`, each element of an array, or `key`, each key of an object, whose value is `key + 1`. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define cell_each(item, array) \
	for (const struct cell *item##_in = (array), \
			       *item = cell_is_array(item##_in) ? item##_in + 1 : NULL; \
	     item && item < item##_in + item##_in->size; item += item->size)
#define cell_each_key(key, object) \
	for (const struct cell *key##_in = (object), *key = cell_is_object(key##_in) ? key##_in + 1 : NULL; \
	     key && key < key##_in + key##_in->size; key += 1 + key[1].size)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
