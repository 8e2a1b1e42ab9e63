#include "imports/encoding.h"

#include "base/buf.h"

/* No syntax needs more than ASCII; other characters become UTF-8 so that names still match paths. */
static struct str from_utf16(struct arena *arena, struct str text, size_t high_byte)
{
	struct buf out = { .arena = arena };
	const unsigned char *bytes = (const unsigned char *)text.ptr;
	for (size_t i = 2; i + 1 < text.len; i += 2) {
		unsigned unit = (unsigned)bytes[i + high_byte] << 8 | bytes[i + 1 - high_byte];
		if (unit >= 0x800) {
			buf_putc(&out, (char)(0xE0 | unit >> 12));
			buf_putc(&out, (char)(0x80 | (unit >> 6 & 0x3F)));
		} else if (unit >= 0x80) {
			buf_putc(&out, (char)(0xC0 | unit >> 6));
		}
		buf_putc(&out, (char)(unit < 0x80 ? unit : 0x80 | (unit & 0x3F)));
	}
	return buf_str(&out);
}

struct str encoding_decode(struct arena *arena, struct str bytes)
{
	bool is_utf16 = str_starts(bytes, "\xFF\xFE") || str_starts(bytes, "\xFE\xFF");
	return str_without_bom(is_utf16 ? from_utf16(arena, bytes, bytes.ptr[0] == '\xFF') : bytes);
}
