#include "base/buf.h"

char *buf_reserve(struct buf *buf, size_t count)
{
	if (!buf->ptr || buf->cap - buf->len <= count) {
		size_t needed = buf->len + count + 1;
		size_t doubled = buf->cap ? buf->cap * 2 : 64;
		buf->cap = needed > doubled ? needed : doubled;
		char *larger = arena_alloc(buf->arena, buf->cap, 1);
		buf->ptr = buf->ptr ? memcpy(larger, buf->ptr, buf->len) : larger;
	}
	return buf->ptr + buf->len;
}

void buf_add(struct buf *buf, struct str text)
{
	if (!text.len)
		return;
	memcpy(buf_reserve(buf, text.len), text.ptr, text.len);
	buf->len += text.len;
}

void buf_puts(struct buf *buf, const char *text)
{
	buf_add(buf, str_of(text));
}

void buf_putc(struct buf *buf, char c)
{
	*buf_reserve(buf, 1) = c;
	buf->len++;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	buf_puts(buf, str_vformat(buf->arena, format, args));
	va_end(args);
}

void buf_add_indented(struct buf *buf, const char *indent, struct str text)
{
	for (struct str line; str_next_line(&text, &line);) {
		if (line.len)
			buf_puts(buf, indent);
		buf_add(buf, line);
		buf_putc(buf, '\n');
	}
}

const char *buf_cstr(struct buf *buf)
{
	*buf_reserve(buf, 0) = '\0';
	return buf->ptr;
}

struct str buf_str(struct buf *buf)
{
	const char *text = buf_cstr(buf);
	return (struct str){ text, buf->len };
}
