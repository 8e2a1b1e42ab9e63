/* The imports that a JavaScript or TypeScript file writes, not yet resolved. */
#ifndef REIN_IMPORTS_JS_SCAN_H
#define REIN_IMPORTS_JS_SCAN_H

#include "base/str.h"

enum js_kind {
	JS_KIND_IMPORT,
	JS_KIND_REQUIRE,
	JS_KIND_PATH, /* relative even without a leading dot */
};

struct js_import {
	struct str specifier; /* a slice of the source */
	enum js_kind kind;
	bool type_only;
};

struct js_imports {
	struct js_import *items;
	size_t len, cap;
};

struct js_dialect {
	bool types, jsx;
};

/* Any bytes will do, in linear time, but a NUL must follow them. */
struct js_imports js_scan(struct arena *arena, struct str source, struct js_dialect dialect);

/* The same for the script blocks of a Vue or Svelte component. */
struct js_imports js_scan_component(struct arena *arena, struct str source);

#endif
