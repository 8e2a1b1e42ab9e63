/* What package.json and tsconfig.json share: their syntax, and maps whose keys may hold a star. */
#ifndef REIN_IMPORTS_JS_MANIFEST_H
#define REIN_IMPORTS_JS_MANIFEST_H

#include "base/json.h"
#include "imports/language.h"

/* JSON with comments and trailing commas, at a path from the root. NULL if it is missing or broken. */
json_object *js_manifest_read(struct resolver *resolver, const char *path);

struct js_match {
	json_object *value; /* NULL if no key matches */
	struct str star; /* what the key's star stands for */
};

/* The key that is `name`, or else the matching one with the most before its star. */
struct js_match js_match_key(json_object *map, const char *name);

const char *js_fill_stars(struct arena *arena, const char *target, struct str star);

#endif
