/* Scans and edges as bytes, for the cache. Only the build that wrote them reads them. */
#ifndef REIN_IMPORTS_GRAPH_RECORD_H
#define REIN_IMPORTS_GRAPH_RECORD_H

#include "base/buf.h"
#include "imports/language.h"

void record_put_number(struct buf *out, uint64_t number);
void record_put_bytes(struct buf *out, struct str bytes);
void record_put_text(struct buf *out, const char *text); /* may be NULL */
void record_put_scan(struct buf *out, const struct scan *scan);
void record_put_edges(struct buf *out, const struct graph_edges *edges);

/* Each takes its value off `*in` and borrows from it. None reads past the end: what is missing is empty. */
uint64_t record_take_number(struct str *in);
struct str record_take_bytes(struct str *in);
const char *record_take_text(struct str *in);

const struct scan *record_scan(struct arena *arena, struct str bytes);
struct graph_edges record_edges(struct arena *arena, struct str bytes, size_t file_count);

#endif
