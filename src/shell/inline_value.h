/* What an expression in an inline script may stand for, and how bash would write that. */
#ifndef REIN_SHELL_INLINE_VALUE_H
#define REIN_SHELL_INLINE_VALUE_H

#include "base/str.h"

/* Memory, and a ration of work that keeps the scan linear. Once that is spent, results are unknown. */
struct pool {
	struct arena *arena;
	size_t ration;
	bool is_spent;
};

bool pool_spend(struct pool *pool, size_t count);

enum piece_kind {
	PIECE_LITERAL,
	PIECE_GLOB,
	PIECE_EXPANSION, /* what follows the dollar sign */
};

struct piece {
	enum piece_kind kind;
	struct str text; /* never empty */
};

struct spelling {
	struct piece *items;
	size_t len, cap;
};

struct item {
	struct str name; /* of a keyword argument or a field */
	const struct value *value;
};

struct items {
	struct item *items;
	size_t len, cap;
};

enum value_kind {
	VALUE_TEXT, /* also what is not known */
	VALUE_NUMBER,
	VALUE_LIST, /* also a tuple, an object or a map */
	VALUE_SYMBOL, /* a name that the script did not define, such as "os.path" */
	VALUE_FUNCTION,
};

struct value {
	enum value_kind kind;
	bool is_path; /* an object with methods such as rename, and not a mere string */
	VEC(struct spelling) choices; /* of a text or number: one or more that it may be, as in a loop */
	struct items *list; /* shared by all who hold the value, and may grow */
	const char *symbol;
	struct function *function;
};

extern const struct value value_unknown;

const struct value *value_piece(struct pool *pool, enum piece_kind kind, struct str text);
const struct value *value_literal(struct pool *pool, const char *text);
const struct value *value_symbol(struct pool *pool, const char *symbol);
const struct value *value_list(struct pool *pool, struct items items);
const struct value *value_list_of(struct pool *pool, const struct value *only);

/* Where these need a text, anything else counts as an unknown one. */
const struct value *value_text(const struct value *value);
const struct value *value_path(struct pool *pool, const struct value *value, bool is_path);
const struct value *value_concat(struct pool *pool, const struct value *left, const struct value *right);
const struct value *value_either(struct pool *pool, const struct value *left, const struct value *right);

/* With `restarts`, an absolute `name` replaces the folder. */
const struct value *value_join(struct pool *pool, const struct value *folder, const struct value *name,
			       bool restarts);
const struct value *value_folder(struct pool *pool, const struct value *path);
const struct value *value_base(struct pool *pool, const struct value *path);
const struct value *value_glob(struct pool *pool, const struct value *pattern);
const struct value *value_expand_home(struct pool *pool, const struct value *path);

/* NULL unless every choice starts or ends so. The blanks after a prefix go with it. */
const struct value *value_without_prefix(struct pool *pool, const struct value *value, const char *prefix);
const struct value *value_without_suffix(struct pool *pool, const struct value *value, const char *suffix);

/* Any one item of a list; a text is its own element. */
const struct value *value_element(struct pool *pool, const struct value *value);

/* Adds `value`, or the unnamed items of it and of the lists within it. */
void value_flatten(struct pool *pool, const struct value *value, struct items *into);

/* The text, if all of it is known; else NULL. */
const char *value_constant(struct pool *pool, const struct value *value);

/* The length of its pieces, and one more. */
size_t spelling_size(const struct spelling *spelling);

/* One of the choices, as a word of bash or as a whole command line. `choice` wraps around. */
const char *value_as_word(struct pool *pool, const struct value *value, size_t choice);
const char *value_as_line(struct pool *pool, const struct value *value, size_t choice);

#endif
