#include "imports/language.h"

#include "base/buf.h"
#include "base/path.h"

const struct language *language_of(const char *path)
{
	struct str extension = str_of(path_extension(path));
	if (!extension.len)
		return NULL;
	for (const struct language *language = languages; language->name; language++)
		if (str_among(extension, language->extensions))
			return language;
	return NULL;
}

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

struct scan language_scan(struct arena *arena, const struct language *language, const char *path,
			  struct str text)
{
	if (str_starts(text, "\xFF\xFE") || str_starts(text, "\xFE\xFF"))
		text = from_utf16(arena, text, text.ptr[0] == '\xFF');
	text = str_without_bom(text);
	struct lexer lexer = { .arena = arena, .path = path, .text = text, .counted = text.ptr };
	language->lex(&lexer);
	return lexer.scan;
}

static int count_newlines(const char *from, const char *to)
{
	int count = 0;
	for (; (from = memchr(from, '\n', (size_t)(to - from))); from++)
		count++;
	return count;
}

int lexer_line(struct lexer *lexer, const char *at)
{
	lexer->newlines += at < lexer->counted ? -count_newlines(at, lexer->counted)
					       : count_newlines(lexer->counted, at);
	lexer->counted = at;
	return lexer->newlines + 1;
}

struct import *lexer_import(struct lexer *lexer, const char *at, struct str name)
{
	vec_push(lexer->arena, &lexer->scan.imports,
		 { .name = str_dup(lexer->arena, name), .line = lexer_line(lexer, at) });
	return &lexer->scan.imports.items[lexer->scan.imports.len - 1];
}

void lexer_declare(struct lexer *lexer, struct str name)
{
	strings_add(lexer->arena, &lexer->scan.declared, str_dup(lexer->arena, name));
}
