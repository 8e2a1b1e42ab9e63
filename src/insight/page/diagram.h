/* The architecture as an SVG picture in rows, with what is imported below what imports it. */
#ifndef REIN_INSIGHT_PAGE_DIAGRAM_H
#define REIN_INSIGHT_PAGE_DIAGRAM_H

#include "base/buf.h"
#include "insight/architecture.h"

/* With at most `columns` boxes in a row. `name` is its class, and starts the IDs in it. */
void diagram_add(struct buf *out, const struct architecture *architecture, size_t columns, const char *name);

#endif
