/* The project's own packages, and the source files behind the entries that a package.json names. */
#ifndef REIN_IMPORTS_JS_PACKAGE_H
#define REIN_IMPORTS_JS_PACKAGE_H

#include "imports/js/manifest.h"
#include "imports/js/probe.h"

struct js_package {
	const char *dir;
	const char *name; /* may be NULL */
	json_object *manifest;
};

/* Both give NULL if there is none. */
const struct js_package *js_package_at(struct resolver *resolver, const char *dir);
const struct js_package *js_package_nearest(struct resolver *resolver, const char *dir);

/* What the folder stands for: `main` and its like, or else the index. */
size_t js_package_main(const struct js_search *search, const struct js_package *package);

/* What the package's name stands for with `subpath`, such as "." or "./button", after it. */
size_t js_package_entry(const struct js_search *search, const struct js_package *package,
			const char *subpath);

/* Looks up a "#name" in `imports`. If it stands for another package, `*name` becomes that one's. */
size_t js_package_import(const struct js_search *search, const struct js_package *package, const char **name);

#endif
