/* Which file imports which. Files are read on demand, so a question about a few costs little. */
#ifndef REIN_IMPORTS_GRAPH_H
#define REIN_IMPORTS_GRAPH_H

#include <stdint.h>

#include "base/list.h"
#include "core/repo.h"

#define GRAPH_NONE SIZE_MAX

struct graph_edge {
	size_t to; /* a file; GRAPH_NONE if the import leads out of the project */
	const char *external; /* then as written, such as "lodash/fp", "django.db" or "net/http" */
	int line;
	bool type_only; /* every import of `to` in this file is */
};

/* One for each distinct target, at its first import. */
struct graph_edges {
	struct graph_edge *items;
	size_t len, cap;
};

enum graph_status {
	GRAPH_NOT_SOURCE,
	GRAPH_SOURCE,
	GRAPH_UNSUPPORTED, /* source, in a language whose imports rein cannot resolve */
	GRAPH_SKIPPED, /* too large or unreadable; known only once it is loaded */
};

struct graph;

/* Lists what git tracks or does not ignore. It lives in `arena`. NULL if git fails. */
struct graph *graph_open(struct arena *arena, const struct repo *repo, struct error *err);

/*
 * Lets a large tree's graph reuse what earlier runs learned, and keep what this one does, in the state
 * folder. The edges are the same, but more files may be loaded than were asked for. Call it before loading
 * any.
 */
void graph_use_cache(struct graph *graph);

/* Sorted paths from the root; a file is its index here. A tracked file may be missing from the disk. */
const struct strings *graph_files(const struct graph *graph);
size_t graph_find(const struct graph *graph, const char *path); /* GRAPH_NONE if it is not there */
enum graph_status graph_status(const struct graph *graph, size_t file);
const char *graph_language(const struct graph *graph, size_t file); /* such as "Ruby"; NULL for no source */
const char *graph_skip_reason(const struct graph *graph, size_t file); /* such as "it is over 16 MB" */

/* Reads and resolves these files, on all cores. Those already loaded cost nothing. */
void graph_load(struct graph *graph, const size_t *files, size_t count);

/* The same, and also all that they reach through imports. */
void graph_load_reachable(struct graph *graph, const size_t *files, size_t count);

/* The sorted manifests that the loaded files' imports depend on, and that could not be used. */
const struct strings *graph_broken_manifests(const struct graph *graph);
#define GRAPH_BROKEN_MANIFEST "it is not valid JSON, so its aliases and packages are not followed"

/* None for a file that is not loaded. */
const struct graph_edges *graph_edges(const struct graph *graph, size_t file);

#endif
