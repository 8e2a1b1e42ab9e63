/* Any bytes, as a script of any dialect or as a component, give specifiers that lie within them. */
#include <assert.h>
#include <stdint.h>

#include "imports/js/scan.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(struct js_imports imports, struct str source)
{
	vec_each(import, &imports) {
		struct str name = import->specifier;
		assert(name.len && name.ptr > source.ptr && name.ptr + name.len <= source.ptr + source.len);
		assert(!memchr(name.ptr, '\0', name.len));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = { 0 };
	struct str source = { str_dup(&arena, (struct str){ (const char *)data, size }), size };
	check(js_scan(&arena, source, (struct js_dialect){ .types = true }), source);
	check(js_scan(&arena, source, (struct js_dialect){ .jsx = true }), source);
	check(js_scan_component(&arena, source), source);
	arena_free(&arena);
	return 0;
}
