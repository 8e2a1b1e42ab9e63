/*
 * What a language gives the graph: a lexer, from one file's text to its imports, and a resolver, from an
 * import to files. Both run on many threads at once, so neither may keep state of its own.
 * A resolver learns of the disk only through the functions here, or cached edges would go stale.
 */
#ifndef REIN_IMPORTS_LANGUAGE_H
#define REIN_IMPORTS_LANGUAGE_H

#include "imports/graph.h"

struct import {
	const char *name; /* as written: "./a", "..models", "java.util.List" */
	const char *member; /* a second name, for the language's own use; may be NULL */
	int line;
	int kind; /* for the language's own use */
	bool type_only;
};

/* What a file says. It must follow from the path and the text alone, as it may be cached. */
struct scan {
	VEC(struct import) imports;
	struct strings declared; /* names by which other files find this one, such as "com.shop.Cart" */
};

struct lexer {
	struct arena *arena; /* scratch, freed after the file */
	const char *path; /* from the root */
	struct str text; /* any bytes, NULs too, without a BOM; one more NUL follows them */
	struct scan scan;
	const char *counted; /* the lines before this place are counted */
	int newlines;
};

/* Records a copy of `name`, on the line of `at`. The caller may fill in the rest until the next call. */
struct import *lexer_import(struct lexer *lexer, const char *at, struct str name);
void lexer_declare(struct lexer *lexer, struct str name);

/* One file's imports being resolved. */
struct resolver {
	struct arena *arena; /* scratch, freed after the file */
	struct graph *graph; /* for graph_files */
	const char *root; /* absolute */
	size_t file;
	const char *path, *dir; /* of the file, from the root; `dir` is "." at the top */
	const struct scan *scan;
	struct graph_worker *worker;
};

struct file_ids {
	size_t *items;
	size_t len, cap;
};

/* The results. An import may have any number. Repeats, GRAPH_NONE and the file itself are dropped. */
void resolver_edge(struct resolver *resolver, const struct import *import, size_t to);
void resolver_external(struct resolver *resolver, const struct import *import, const char *name);

/* The file at a normal path from the root; GRAPH_NONE if git ignores it or it is not on the disk. */
size_t resolver_find(struct resolver *resolver, const char *path);
const char *resolver_path(const struct resolver *resolver, size_t file);

/* Whether any file lies in or below `dir`. */
bool resolver_has_dir(const struct resolver *resolver, const char *dir);

/* The files directly in `dir`; all those with the base name `name`. Both take a search, so remember them. */
struct file_ids resolver_files_in(struct resolver *resolver, const char *dir);
struct file_ids resolver_files_named(struct resolver *resolver, const char *name);

/* The file `name` in `dir` or the nearest folder above it, or GRAPH_NONE. */
size_t resolver_nearest(struct resolver *resolver, const char *dir, const char *name);

/* Reads a path from the root, ignored or not, into `resolver->arena`. No BOM; a NUL follows. */
bool resolver_read(struct resolver *resolver, const char *path, struct str *text);

/* Notes that a manifest which was read makes no sense, so that edges may be missing. */
void resolver_reject(struct resolver *resolver, const char *path);
/* What another file says; empty if it is no source or cannot be read. No edge may rest on its lines. */
const struct scan *resolver_scan(struct resolver *resolver, size_t file);

/* The files of this language's family that declare `name`, in order. The first call scans them all. */
struct file_ids resolver_declarers(struct resolver *resolver, const char *name);

/*
 * Shared state, such as a parsed tsconfig: what `make(resolver, key)` returned the first time that any
 * thread asked for this `make` and `key`. While it runs, `resolver->arena` and `key` last as long as the
 * graph. It may ask for other values; asking for one that is still being made, as in a loop of `extends`,
 * gives NULL. The value must not depend on the file being resolved, and must not be changed later.
 */
typedef const void *resolver_make(struct resolver *resolver, const char *key);
const void *resolver_shared(struct resolver *resolver, resolver_make *make, const char *key);

struct language {
	const char *name;
	const char *extensions; /* with their dots, between single spaces */
	void (*lex)(struct lexer *lexer); /* NULL if the language is not supported */
	void (*resolve)(struct resolver *resolver, const struct import *import);
	const char *family; /* languages that see each other's declarations share one; NULL for its own */
};

/* Ends with a NULL name. */
extern const struct language languages[];

const struct language *language_of(const char *path); /* NULL if the file is no source */

/* Runs the language's lexer on `text`, which a NUL must follow. The result lives in `arena`. */
struct scan language_scan(struct arena *arena, const struct language *language, const char *path,
			  struct str text);

#endif
