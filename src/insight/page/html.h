/* Writing HTML in which other people's words stay words. */
#ifndef REIN_INSIGHT_PAGE_HTML_H
#define REIN_INSIGHT_PAGE_HTML_H

#include <stdint.h>

#include "base/buf.h"
#include "base/list.h"

/*
 * `format` is markup. Each %s is text, fit for an element or a quoted attribute: its secrets are masked, and
 * it is escaped and cut at 500 bytes. It may be NULL. The other conversions are %d, %zu, %.1f and %%.
 */
void html_add(struct buf *out, const char *format, ...) PRINTF(2, 3);

/* Text as above, in which what stands between backticks is code. */
void html_prose(struct buf *out, const char *text);

/* Preformatted text of up to 1,500 bytes. */
void html_block(struct buf *out, const char *text);

/* What a section says in place of data. `advice` is prose, and may be NULL. */
void html_empty(struct buf *out, const char *text, const char *advice);

/* Says that `total - shown` things were left out, if any were. `where` is prose. */
void html_more(struct buf *out, size_t shown, size_t total, const char *where);

/* "1,234", and from 100,000 on "123K" or "1.2M". */
const char *html_number(struct arena *arena, int64_t number);
const char *html_count(struct arena *arena, int64_t number, const char *noun); /* "1,234 calls" */

/* A bar of which `part` is filled. It only illustrates a number that stands beside it. */
void html_bar(struct buf *out, int64_t part, int64_t whole, const char *tone);

struct html_table {
	struct buf *out;
	struct strings heads;
	size_t column;
};

/* A head that starts with '>' is of numbers. On a narrow screen each row becomes a card. */
struct html_table html_table_open(struct buf *out, const char *caption, const char *const *heads);

/* The next cell, as html_add would write it. Rows begin and end by themselves. */
void html_cell(struct html_table *table, const char *format, ...) PRINTF(2, 3);
void html_table_close(struct html_table *table);

#endif
