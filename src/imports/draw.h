/* The loaded part of a graph, as text. */
#ifndef REIN_IMPORTS_DRAW_H
#define REIN_IMPORTS_DRAW_H

#include "base/buf.h"
#include "imports/graph.h"

/* A line for each edge between files. A path with a control character is quoted, as git does. */
void draw_tsv(struct buf *out, const struct graph *graph);

/* A node for each folder of source files. An arrow counts its edges, and is dashed if all are type-only. */
void draw_dot(struct buf *out, const struct graph *graph);
void draw_mermaid(struct buf *out, const struct graph *graph);

#endif
