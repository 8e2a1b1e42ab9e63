/* What a tsconfig.json or jsconfig.json says about finding modules, with all that it extends. */
#ifndef REIN_IMPORTS_JS_TSCONFIG_H
#define REIN_IMPORTS_JS_TSCONFIG_H

#include "imports/js/manifest.h"

/* Paths are from the root. What is not set is NULL or empty. */
struct js_tsconfig {
	const char *dir;
	const char *base_url, *root_dir, *out_dir;
	json_object *paths;
	const char *paths_dir; /* of the file that sets `paths` */
	struct strings root_dirs, conditions;
	struct strings files, include, exclude;
	bool lists_sources; /* has `files` or `include`, though they may be empty */
	struct strings references;
};

/* Neither gives NULL: a config that is missing or broken is empty. */
const struct js_tsconfig *js_tsconfig_at(struct resolver *resolver, const char *path);

/* The nearest one to the file being resolved, or the project that it refers to and that holds the file. */
const struct js_tsconfig *js_tsconfig_for_file(struct resolver *resolver);

/* The folder that `*path` starts from: `dir`, unless it begins with ${configDir}, which is then removed. */
const char *js_tsconfig_anchor(const struct js_tsconfig *config, const char *dir, const char **path);

#endif
