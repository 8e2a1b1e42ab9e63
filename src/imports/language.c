#include "imports/language.h"

#include "base/path.h"
#include "imports/encoding.h"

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

struct scan language_scan(struct arena *arena, const struct language *language, const char *path,
			  struct str text)
{
	text = encoding_decode(arena, text);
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

/* Cheap if places come in about the order of the text. */
static int lexer_line(struct lexer *lexer, const char *at)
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
