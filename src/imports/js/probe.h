/* From a module's path to its file: extensions, sources behind compiled names, and folders. */
#ifndef REIN_IMPORTS_JS_PROBE_H
#define REIN_IMPORTS_JS_PROBE_H

#include "imports/language.h"

/* What the answer depends on besides the name. */
struct js_search {
	struct resolver *resolver;
	bool from_javascript; /* then a.js comes before a.ts */
	bool is_require;
	const struct strings *conditions; /* the project's own, for `exports`; may be NULL */
};

/* `name`, seen from `dir`, as a normal path from the root. */
const char *js_path(struct arena *arena, const char *dir, const char *name);

/* The file, or else the folder's index. GRAPH_NONE if there is neither. */
size_t js_probe_file(const struct js_search *search, const char *path);

/* The same for `name` seen from `dir`; a folder may also name its entry in a package.json. */
size_t js_probe_module(const struct js_search *search, const char *dir, const char *name);

#endif
