/* The escapes of $'...'. */
#include "shell/parse.h"

/* Takes up to `max` digits off `*rest`; false if there is none. */
static bool take_number(struct str *rest, unsigned base, size_t max, unsigned *value)
{
	static const char digits[] = "0123456789abcdef";
	size_t count = 0;
	for (*value = 0; count < max && count < rest->len; count++) {
		char c = rest->ptr[count];
		const char *digit = memchr(digits, c >= 'A' && c <= 'F' ? c - 'A' + 'a' : c, base);
		if (!digit)
			break;
		*value = *value * base + (unsigned)(digit - digits);
	}
	*rest = str_drop(*rest, count);
	return count > 0;
}

static void add_utf8(struct buf *out, unsigned code)
{
	static const unsigned leads[] = { 0x00, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	buf_putc(out, (char)(leads[more] | code >> (6 * more)));
	while (more--)
		buf_putc(out, (char)(0x80 | (code >> (6 * more) & 0x3f)));
}

/* `*rest` starts after a backslash, and is not empty. */
static void add_escape(struct buf *out, struct str *rest)
{
	static const char letters[] = "abeEfnrtv\\'\"?", meanings[] = "\a\b\033\033\f\n\r\t\v\\'\"?";
	unsigned value;
	if (take_number(rest, 8, 3, &value)) {
		buf_putc(out, (char)value);
		return;
	}
	char c = rest->ptr[0];
	*rest = str_drop(*rest, 1);
	const char *letter = strchr(letters, c);
	if (letter) {
		buf_putc(out, meanings[letter - letters]);
	} else if (c == 'x' && str_skip(rest, "{")) {
		take_number(rest, 16, rest->len, &value);
		str_skip(rest, "}");
		buf_putc(out, (char)value);
	} else if (c == 'x' && take_number(rest, 16, 2, &value)) {
		buf_putc(out, (char)value);
	} else if ((c == 'u' || c == 'U') && take_number(rest, 16, c == 'u' ? 4 : 8, &value)) {
		add_utf8(out, value);
	} else if (c == 'c' && rest->len) {
		buf_putc(out, (char)(rest->ptr[0] == '?' ? 0x7f : rest->ptr[0] & 0x1f));
		*rest = str_drop(*rest, str_starts(*rest, "\\\\") ? 2 : 1);
	} else {
		buf_putc(out, '\\');
		buf_putc(out, c);
	}
}

struct str parse_escaped(struct parser *p)
{
	const char *start = p->in.at;
	while (p->in.at < p->in.end && *p->in.at != '\'')
		p->in.at += *p->in.at == '\\' && p->in.at + 1 < p->in.end ? 2 : 1;
	struct str rest = { start, (size_t)(p->in.at - start) };
	if (!parser_take(p, "'"))
		parser_fail_at(p, start, "a quote is never closed");

	struct buf out = { .arena = p->arena };
	while (rest.len) {
		char c = rest.ptr[0];
		rest = str_drop(rest, 1);
		if (c == '\\' && rest.len)
			add_escape(&out, &rest);
		else
			buf_putc(&out, c);
	}
	/* As in bash, a NUL ends the text. */
	return str_of(buf_cstr(&out));
}
