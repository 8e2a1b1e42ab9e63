#include "sensors/source.h"

#include "base/buf.h"
#include "imports/encoding.h"

static void mask(struct patterns *patterns, struct source *source, char *bare, char *code)
{
	const char *const *own = source->dialect->patterns;
	struct regex *lexer =
		patterns_get(patterns, str_format(patterns->arena, "(%s)|%s", own[PATTERN_COMMENT],
						  own[PATTERN_STRING] ? own[PATTERN_STRING] : "(*FAIL)"));
	for (struct regex_match match = { 0 }; regex_next(lexer, source->text, &match);) {
		struct str token = match.groups[0];
		size_t start = (size_t)(token.ptr - source->text.ptr);
		if (!match.groups[1].ptr) {
			if (token.len > 2)
				memset(code + start + 1, '~', token.len - 2);
			continue;
		}
		vec_push(patterns->arena, &source->comments, token);
		for (size_t i = start; i < start + token.len; i++)
			if (code[i] != '\n')
				bare[i] = code[i] = ' ';
	}
}

struct source source_read(struct patterns *patterns, const char *path, struct str bytes)
{
	bytes = encoding_decode(patterns->arena, bytes);
	size_t len = 0, stride = bytes.len + 1;
	char *text = arena_alloc(patterns->arena, 3, stride), *bare = text + stride, *code = bare + stride;
	for (size_t i = 0; i < bytes.len; i++)
		if (bytes.ptr[i] != '\r')
			text[len++] = bytes.ptr[i];
	memcpy(bare, text, len);
	memcpy(code, text, len);
	struct source source = { path, dialect_of(path), { text, len }, { bare, len }, { code, len } };
	for (size_t end = 0; (end = line_end(source.text, end)) < len; end++)
		vec_push(patterns->arena, &source.line_ends, end);
	if (source.dialect && len)
		mask(patterns, &source, bare, code);
	return source;
}

/* The views lie one after the other in one block. */
size_t source_offset(const struct source *source, struct str slice)
{
	return (size_t)(slice.ptr - source->text.ptr) % (size_t)(source->bare.ptr - source->text.ptr);
}

struct str source_view(const struct source *source, struct str view, struct str slice)
{
	return (struct str){ view.ptr + source_offset(source, slice), slice.len };
}

int source_line(const struct source *source, struct str slice)
{
	size_t offset = source_offset(source, slice), low = 0, high = source->line_ends.len;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (source->line_ends.items[middle] < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return (int)low + 1;
}

size_t line_start(struct str text, size_t offset)
{
	while (offset && text.ptr[offset - 1] != '\n')
		offset--;
	return offset;
}

size_t line_end(struct str text, size_t offset)
{
	const char *end = offset < text.len ? memchr(text.ptr + offset, '\n', text.len - offset) : NULL;
	return end ? (size_t)(end - text.ptr) : text.len;
}
