/* A YAML document as a tree that knows its lines. JSON is YAML too. Getters accept NULL. */
#ifndef REIN_BASE_NODE_H
#define REIN_BASE_NODE_H

#include "base/list.h"

enum node_kind {
	NODE_NULL,
	NODE_TEXT,
	NODE_LIST,
	NODE_MAP,
};

struct node_entry {
	const char *key; /* NULL in a list */
	int line;
	const struct node *value;
};

struct node {
	enum node_kind kind;
	int line;
	const char *text; /* a scalar as written: numbers and booleans are text too */
	bool quoted;
	size_t weight; /* the nodes at and below this one, with aliases expanded */
	VEC(struct node_entry) entries; /* in order; a repeated key is kept, for the caller to judge */
};

struct node_error {
	int line;
	const char *message;
	const char *fix;
};

/*
 * Parses one document, in UTF-8 or in UTF-16 with a BOM. Aliases and `<<` merges are expanded. Returns
 * NULL on a syntax error, or if the tree is absurdly deep or large.
 */
const struct node *node_parse(struct arena *arena, struct str source, struct node_error *err);

const struct node_entry *node_find(const struct node *map, const char *key);
const struct node *node_get(const struct node *map, const char *key);
const char *node_text(const struct node *node); /* NULL unless it is a scalar */

/* False unless the scalar is an integer, or one of true, false, yes, no, on and off in any case. */
bool node_long(const struct node *node, long *value);
bool node_bool(const struct node *node, bool *value);

/* The scalars of a list; a lone scalar is a list of one. */
struct strings node_strings(struct arena *arena, const struct node *node);

/* `text` as a YAML scalar that reads back the same in any context; quoted only if it must be. */
const char *node_quote(struct arena *arena, const char *text);

#endif
