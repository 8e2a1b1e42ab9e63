#include "imports/js/package.h"

#include "base/path.h"
#include "imports/js/tsconfig.h"

#define OUTPUT_FOLDERS "dist build lib out esm cjs es dts types"

static const void *make_package(struct resolver *resolver, const char *dir)
{
	struct js_package *package = arena_new(resolver->arena, struct js_package);
	package->dir = dir;
	package->manifest = js_manifest_read(resolver, path_join(resolver->arena, dir, "package.json"));
	package->name = json_get_string(package->manifest, "name");
	return package;
}

const struct js_package *js_package_at(struct resolver *resolver, const char *dir)
{
	if (resolver_find(resolver, path_join(resolver->arena, dir, "package.json")) == GRAPH_NONE)
		return NULL;
	return resolver_shared(resolver, make_package, dir);
}

const struct js_package *js_package_nearest(struct resolver *resolver, const char *dir)
{
	size_t file = resolver_nearest(resolver, dir, "package.json");
	if (file == GRAPH_NONE)
		return NULL;
	return resolver_shared(resolver, make_package,
			       path_parent(resolver->arena, resolver_path(resolver, file)));
}

/* The source of a compiled file or declaration, whichever module format it was written in. */
static size_t find_compiled_from(const struct js_search *search, const char *dir, const char *output)
{
	struct arena *arena = search->resolver->arena;
	size_t file = js_probe_file(search, js_path(arena, dir, output));
	struct str stem = str_of(output), extension = str_of(path_extension(output));
	if (file != GRAPH_NONE || !str_among(extension, ".js .mjs .cjs .ts .mts .cts"))
		return file;
	stem.len -= extension.len;
	if (str_ends(stem, ".d"))
		stem.len -= strlen(".d");
	return js_probe_file(search, js_path(arena, dir, str_dup(arena, stem)));
}

static size_t find_by_tsconfig(const struct js_search *search, const struct js_package *package,
			       const char *path)
{
	struct arena *arena = search->resolver->arena;
	size_t file = GRAPH_NONE;
	for (const char *const *name = WORDS("tsconfig.json", "tsconfig.build.json");
	     *name && file == GRAPH_NONE; name++) {
		const struct js_tsconfig *config =
			js_tsconfig_at(search->resolver, path_join(arena, package->dir, *name));
		const char *output = config->out_dir ? path_inside(config->out_dir, path) : NULL;
		const char *sources =
			config->root_dir ? config->root_dir : path_join(arena, package->dir, "src");
		if (output)
			file = find_compiled_from(search, sources, output);
	}
	return file;
}

/* Bundlers do not say where their output comes from, but dist/esm/a.js is made from src/a or a. */
static size_t find_by_convention(const struct js_search *search, const struct js_package *package,
				 const char *target)
{
	const char *src = path_join(search->resolver->arena, package->dir, "src");
	struct str rest = str_of(target), folder;
	str_skip(&rest, "./");
	size_t file = find_compiled_from(search, src, rest.ptr);
	while (file == GRAPH_NONE && str_cut(rest, "/", &folder, &rest) &&
	       str_among(folder, OUTPUT_FOLDERS)) {
		file = find_compiled_from(search, src, rest.ptr);
		if (file == GRAPH_NONE)
			file = find_compiled_from(search, package->dir, rest.ptr);
	}
	return file;
}

static size_t find_target(const struct js_search *search, const struct js_package *package,
			  const char *target)
{
	const char *path = js_path(search->resolver->arena, package->dir, target);
	size_t file = find_by_tsconfig(search, package, path);
	if (file == GRAPH_NONE)
		file = js_probe_file(search, path);
	return file == GRAPH_NONE ? find_by_convention(search, package, target) : file;
}

size_t js_package_main(const struct js_search *search, const struct js_package *package)
{
	for (const char *const *field = WORDS("source", "main", "module", "types", "typings"); *field;
	     field++) {
		const char *target = json_get_string(package->manifest, *field);
		size_t file = target ? find_target(search, package, target) : GRAPH_NONE;
		if (file != GRAPH_NONE)
			return file;
	}
	return find_target(search, package, "index");
}

static bool condition_holds(const struct js_search *search, const char *condition)
{
	return same(condition, search->is_require ? "require" : "import") ||
	       str_among(str_of(condition), "source node default") ||
	       (search->conditions && strings_have(search->conditions, condition));
}

/* Adds the targets in `value` to `held` if their conditions hold, and else to `others`. */
static void list_targets(const struct js_search *search, json_object *value, struct strings *held,
			 struct strings *others)
{
	if (json_string(value))
		strings_add(search->resolver->arena, held, json_string(value));
	for (size_t i = 0; i < json_length(value); i++)
		list_targets(search, json_at(value, i), held, others);
	if (!json_object_is_type(value, json_type_object))
		return;
	json_object_object_foreach(value, condition, inner)
		list_targets(search, inner, condition_holds(search, condition) ? held : others, others);
}

/* A target for another platform, or a declaration, is better than none: the dependency is there. */
static size_t find_mapped(const struct js_search *search, const struct js_package *package,
			  struct js_match match, const char **other_package)
{
	struct arena *arena = search->resolver->arena;
	struct strings targets = { 0 }, others = { 0 };
	list_targets(search, match.value, &targets, &others);
	strings_add_all(arena, &targets, &others);
	vec_each(pattern, &targets) {
		const char *target = js_fill_stars(arena, *pattern, match.star);
		if (*target != '.' && other_package) {
			*other_package = target;
			break;
		}
		size_t file = find_target(search, package, target);
		if (file != GRAPH_NONE)
			return file;
	}
	return GRAPH_NONE;
}

static bool maps_subpaths(json_object *exports)
{
	struct lh_entry *first =
		json_object_is_type(exports, json_type_object) ? json_object_get_object(exports)->head : NULL;
	return first && *(const char *)first->k == '.';
}

size_t js_package_entry(const struct js_search *search, const struct js_package *package, const char *subpath)
{
	json_object *exports = json_get(package->manifest, "exports");
	bool is_main = same(subpath, ".");
	if (!exports && !is_main) {
		size_t file = js_probe_module(search, package->dir, subpath);
		return file == GRAPH_NONE ? find_target(search, package, subpath) : file;
	}
	struct js_match match = { is_main ? exports : NULL, str_of("") };
	if (maps_subpaths(exports))
		match = js_match_key(exports, subpath);
	size_t file = find_mapped(search, package, match, NULL);
	return file == GRAPH_NONE && is_main && (match.value || !exports) ? js_package_main(search, package)
									  : file;
}

size_t js_package_import(const struct js_search *search, const struct js_package *package, const char **name)
{
	if (!package)
		return GRAPH_NONE;
	return find_mapped(search, package, js_match_key(json_get(package->manifest, "imports"), *name),
			   name);
}
