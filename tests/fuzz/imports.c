/*
 * Any bytes, as a file of each language and extension, give imports that lie on the file's lines and that
 * come back from the cache as they went in.
 */
#include <assert.h>
#include <stdint.h>

#include "imports/graph_record.h"
#include "imports/language.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_scan(struct arena *arena, const struct scan *scan, size_t lines)
{
	struct buf bytes = { .arena = arena };
	record_put_scan(&bytes, scan);
	const struct scan *copy = record_scan(arena, buf_str(&bytes));
	assert(copy->imports.len == scan->imports.len && copy->declared.len == scan->declared.len);
	for (size_t i = 0; i < scan->imports.len; i++) {
		const struct import *a = &scan->imports.items[i], *b = &copy->imports.items[i];
		assert(a->line >= 1 && (size_t)a->line <= lines);
		assert(same(a->name, b->name) && same(a->member, b->member));
		assert(a->line == b->line && a->kind == b->kind && a->type_only == b->type_only);
	}
	for (size_t i = 0; i < scan->declared.len; i++)
		assert(same(scan->declared.items[i], copy->declared.items[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct str text = { str_dup(&arena, (struct str){ (const char *)data, size }), size };
	size_t lines = 1;
	for (size_t i = 0; i < size; i++)
		lines += data[i] == '\n';
	for (const struct language *language = languages; language->name; language++) {
		struct str extensions = str_of(language->lex ? language->extensions : "");
		for (struct str extension; str_next(&extensions, ' ', &extension);) {
			const char *path = str_format(&arena, "src/file%.*s", STR_ARG(extension));
			struct scan scan = language_scan(&arena, language, path, text);
			check_scan(&arena, &scan, lines);
		}
	}
	record_scan(&arena, text);
	record_edges(&arena, text, 10);
	arena_free(&arena);
	return 0;
}
