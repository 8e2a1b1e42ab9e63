/* Markdown as OpenSpec sees it: line by line, with JavaScript's idea of white space. Not CommonMark. */
#ifndef REIN_SPEC_MARKDOWN_H
#define REIN_SPEC_MARKDOWN_H

#include "base/str.h"

struct markdown_line {
	struct str text;
	struct str title; /* of a heading */
	int level; /* of a heading outside code fences; else 0 */
	bool bare; /* a heading with one blank and no more: it ends a section, but starts none */
	bool fenced;
};

struct markdown {
	struct str source;
	VEC(struct markdown_line) lines; /* never empty */
	bool has_bom;
	int open_fence; /* the line on which a fence opens that never closes; else 0 */
};

/* Drops a BOM, and ends a line at LF, CRLF or CR. The result may borrow from `source`. */
const struct markdown *markdown_read(struct arena *arena, struct str source);

/* Cuts at LF, and changes nothing. */
const struct markdown *markdown_split(struct arena *arena, struct str source);

/* The lines from the index `from` up to `to`, as one text. */
struct str markdown_span(const struct markdown *text, size_t from, size_t to);

/* The index of the first heading after `at` that is at most `level` deep, or the number of lines. */
size_t markdown_section_end(const struct markdown *text, size_t at, int level);

/* The same for the next heading of exactly two hashes. */
size_t markdown_next_section(const struct markdown *text, size_t at);

/* The index of the first `## TITLE` from `from` on, or the number of lines. */
size_t markdown_find_section(const struct markdown *text, size_t from, const char *title);

/* A copy of `text` in which HTML comments are blanks. One that never closes runs to the end. */
struct str markdown_blank_comments(struct arena *arena, struct str text);

/* Each takes something off the front of `*s`, and says whether it was there. */
bool markdown_skip_space(struct str *s);
bool markdown_skip_word(struct str *s, const char *word); /* in any case */
bool markdown_skip_list_marker(struct str *s);

struct str markdown_take_digits(struct str *s);
struct str markdown_take_character(struct str *s);

struct str markdown_trim(struct str s);
struct str markdown_trim_end(struct str s);
bool markdown_is_word(struct str s, const char *word); /* in any case */

/* The column at which what follows `s` starts, with tab stops of four. */
size_t markdown_width(struct str s);
struct str markdown_indent(struct str line);

/* In UTF-16 units. */
size_t markdown_length(struct str s);

/* Whether two names differ only in letter case and in the length of their runs of white space. */
bool markdown_alike(const char *a, const char *b);

#endif
