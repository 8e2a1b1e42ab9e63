/*
 * Writing Markdown in which a model's or a user's words stay words: on GitHub they mention nobody, close
 * nothing, and are neither a link nor HTML. Secrets are masked. Each text may be NULL, and is cut at `max`
 * bytes. None of this is for the cell of a table.
 */
#ifndef REIN_RECORDS_MARKDOWN_H
#define REIN_RECORDS_MARKDOWN_H

#include "base/buf.h"
#include "records/run.h"

/* On one line. What the text itself puts between backticks stays code. */
const char *markdown_text(struct arena *arena, const char *text, size_t max);

/* On one line, as code. */
const char *markdown_code(struct arena *arena, const char *text, size_t max);

/* At least `least` backticks, and more than `text` has in a row. */
const char *markdown_fence(struct arena *arena, struct str text, size_t least);

/* A fenced block, and a blank line. */
void markdown_add_block(struct buf *out, const char *text, size_t max);

/* A heading of the third level over a list, and a blank line; nothing if the list is empty. */
void markdown_add_list(struct buf *out, const char *title, const struct strings *texts);

/*
 * Such a section for the open remarks of each severity, and one for each other state; each remark with its
 * place and its fix. Once `out` nears the most that GitHub takes, the rest are only counted.
 */
void markdown_add_remarks(struct buf *out, const struct remarks *remarks);

#endif
