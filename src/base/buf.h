/* Text built piece by piece. Start with `struct buf out = { .arena = arena }`. */
#ifndef REIN_BASE_BUF_H
#define REIN_BASE_BUF_H

#include "base/str.h"

struct buf {
	struct arena *arena;
	char *ptr;
	size_t len, cap;
};

void buf_add(struct buf *buf, struct str text);
void buf_puts(struct buf *buf, const char *text);
void buf_putc(struct buf *buf, char c);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF(2, 3);

/* Adds each line of `text` after `indent`, and ends it with a newline. */
void buf_add_indented(struct buf *buf, const char *indent, struct str text);

/* Makes room for `count` more bytes and returns where they go; the caller advances `len`. */
char *buf_reserve(struct buf *buf, size_t count);

/* Both stay valid for the life of the arena, and are NUL-terminated until the next addition. */
struct str buf_str(struct buf *buf);
const char *buf_cstr(struct buf *buf) __attribute__((returns_nonnull));

#endif
