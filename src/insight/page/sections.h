/* The sections of the page. To add one, write its function and give it a row in the table of page.c. */
#ifndef REIN_INSIGHT_PAGE_SECTIONS_H
#define REIN_INSIGHT_PAGE_SECTIONS_H

#include "insight/page/html.h"
#include "insight/page/page.h"

/* Each writes what stands under its heading, in a size that does not grow with the data. */
void section_next(struct buf *out, const struct page *page);
void section_trends(struct buf *out, const struct page *page);
void section_delivery(struct buf *out, const struct page *page);
void section_runs(struct buf *out, const struct page *page);
void section_sessions(struct buf *out, const struct page *page);
void section_refusals(struct buf *out, const struct page *page);
void section_checks(struct buf *out, const struct page *page);
void section_architecture(struct buf *out, const struct page *page);
void section_scenarios(struct buf *out, const struct page *page);
void section_experiments(struct buf *out, const struct page *page);

/* Fills in `page->advice` from the rest of it. */
void section_advise(struct arena *arena, struct page *page);

/* A figure in a `dl` of the class "tiles". With a NULL `value` it is not measured, and `note` says why. */
void section_tile(struct buf *out, const char *title, const char *value, const char *note, bool is_bad);

/* A record of the journal, with what was said. */
void section_example(struct buf *out, const struct activity_example *example);

/* "file:line", or "" if it has no file. */
const char *section_place(struct arena *arena, const char *file, int line);

#endif
