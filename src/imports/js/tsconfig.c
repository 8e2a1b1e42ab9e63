#include "imports/js/tsconfig.h"

#include "base/buf.h"
#include "base/glob.h"
#include "base/path.h"
#include "imports/js/workspace.h"

#define MAX_FILES 64 /* that one config may extend, all told */

struct loader {
	struct resolver *resolver;
	struct js_tsconfig *config;
	struct strings open; /* the chain of files being read */
	size_t files;
};

const char *js_tsconfig_anchor(const struct js_tsconfig *config, const char *dir, const char **path)
{
	struct str rest = str_of(*path);
	if (!str_skip(&rest, "${configDir}"))
		return dir;
	*path = rest.ptr + (*rest.ptr == '/');
	return config->dir;
}

static const char *anchored(const struct loader *loader, const char *dir, const char *path)
{
	dir = js_tsconfig_anchor(loader->config, dir, &path);
	return js_path(loader->resolver->arena, dir, path);
}

static void set_path(const struct loader *loader, const char *dir, json_object *from, const char *key,
		     const char **to)
{
	json_object *value;
	if (json_object_object_get_ex(from, key, &value))
		*to = json_string(value) ? anchored(loader, dir, json_string(value)) : NULL;
}

static void set_paths(const struct loader *loader, const char *dir, json_object *from, const char *key,
		      struct strings *to)
{
	if (!json_get(from, key))
		return;
	*to = json_get_strings(loader->resolver->arena, from, key);
	vec_each(path, to)
		*path = anchored(loader, dir, *path);
}

static void apply(const struct loader *loader, const char *dir, json_object *json)
{
	struct js_tsconfig *config = loader->config;
	json_object *options = json_get(json, "compilerOptions");
	set_path(loader, dir, options, "baseUrl", &config->base_url);
	set_path(loader, dir, options, "rootDir", &config->root_dir);
	set_path(loader, dir, options, "outDir", &config->out_dir);
	set_paths(loader, dir, options, "rootDirs", &config->root_dirs);
	set_paths(loader, dir, json, "files", &config->files);
	set_paths(loader, dir, json, "include", &config->include);
	set_paths(loader, dir, json, "exclude", &config->exclude);
	config->lists_sources |= json_get(json, "files") || json_get(json, "include");
	if (json_get(options, "customConditions"))
		config->conditions = json_get_strings(loader->resolver->arena, options, "customConditions");
	if (json_get(options, "paths")) {
		config->paths = json_get(options, "paths");
		config->paths_dir = dir;
	}
}

static json_object *load(struct loader *loader, const char *path);

static bool extend_file(struct loader *loader, const char *path)
{
	struct arena *arena = loader->resolver->arena;
	return load(loader, path) || load(loader, str_format(arena, "%s.json", path)) ||
	       load(loader, path_join(arena, path, "tsconfig.json"));
}

static bool extend_package(struct loader *loader, const struct js_package *package, const char *subpath)
{
	struct arena *arena = loader->resolver->arena;
	struct js_match match = js_match_key(json_get(package->manifest, "exports"), subpath);
	const char *target = json_string(match.value);
	if (!target && same(subpath, "."))
		target = json_get_string(package->manifest, "tsconfig");
	return extend_file(loader, js_path(arena, package->dir,
					   target ? js_fill_stars(arena, target, match.star) : subpath));
}

static void extend(struct loader *loader, const char *dir, const char *name)
{
	struct arena *arena = loader->resolver->arena;
	if (*name == '.') {
		extend_file(loader, js_path(arena, dir, name));
		return;
	}
	const char *subpath;
	const struct js_package *package = js_workspace_find(loader->resolver, dir, name, &subpath);
	if (package && extend_package(loader, package, subpath))
		return;
	while (!extend_file(loader, js_path(arena, path_join(arena, dir, "node_modules"), name)) &&
	       !same(dir, "."))
		dir = path_parent(arena, dir);
}

/* Applies what the file extends, then the file. NULL if it cannot be read, or closes a loop. */
static json_object *load(struct loader *loader, const char *path)
{
	struct arena *arena = loader->resolver->arena;
	if (*path == '/' || loader->files == MAX_FILES || strings_have(&loader->open, path))
		return NULL;
	json_object *json = js_manifest_read(loader->resolver, path);
	if (!json)
		return NULL;
	loader->files++;

	const char *dir = path_parent(arena, path);
	struct strings bases = json_get_strings(arena, json, "extends");
	if (json_get_string(json, "extends"))
		strings_add(arena, &bases, json_get_string(json, "extends"));
	strings_add(arena, &loader->open, path);
	vec_each(base, &bases)
		extend(loader, dir, *base);
	loader->open.len--;
	apply(loader, dir, json);
	return json;
}

/* In a tsconfig only `*` and `?` are special, and a folder stands for all that is in it. */
static void make_globs(struct arena *arena, struct strings *patterns)
{
	vec_each(pattern, patterns) {
		struct buf glob = { .arena = arena };
		for (const char *at = *pattern; *at; at++) {
			if (strchr("[]{}\\!", *at))
				buf_putc(&glob, '\\');
			buf_putc(&glob, *at);
		}
		*pattern = same(*pattern, ".") ? "**" : str_format(arena, "/%s", buf_cstr(&glob));
	}
}

static const void *make_config(struct resolver *resolver, const char *path)
{
	struct arena *arena = resolver->arena;
	struct js_tsconfig *config = arena_new(arena, struct js_tsconfig);
	config->dir = path_parent(arena, path);
	struct loader loader = { resolver, config };
	json_object *references = json_get(load(&loader, path), "references");
	for (size_t i = 0; i < json_length(references); i++) {
		const char *name = json_get_string(json_at(references, i), "path");
		if (!name)
			continue;
		name = js_path(arena, config->dir, name);
		strings_add(arena, &config->references,
			    str_ends(str_of(name), ".json") ? name : path_join(arena, name, "tsconfig.json"));
	}
	if (!config->lists_sources)
		strings_add(arena, &config->include, config->dir);
	make_globs(arena, &config->include);
	make_globs(arena, &config->exclude);
	return config;
}

const struct js_tsconfig *js_tsconfig_at(struct resolver *resolver, const char *path)
{
	return resolver_shared(resolver, make_config, path);
}

/* The config nearest to `dir`. */
static const void *make_nearest(struct resolver *resolver, const char *dir)
{
	static const struct js_tsconfig none = { .dir = "." };
	size_t file = GRAPH_NONE;
	for (bool more = true; more && file == GRAPH_NONE; dir = path_parent(resolver->arena, dir)) {
		file = resolver_find(resolver, path_join(resolver->arena, dir, "tsconfig.json"));
		if (file == GRAPH_NONE)
			file = resolver_find(resolver, path_join(resolver->arena, dir, "jsconfig.json"));
		more = !same(dir, ".");
	}
	return file == GRAPH_NONE ? &none : js_tsconfig_at(resolver, resolver_path(resolver, file));
}

static bool holds(const struct js_tsconfig *config, const char *path)
{
	return strings_have(&config->files, path) ||
	       (glob_list_covers(&config->include, path) && !glob_list_covers(&config->exclude, path));
}

static const struct js_tsconfig *find_referenced(struct resolver *resolver, const struct js_tsconfig *config,
						 struct strings *seen)
{
	vec_each(path, &config->references) {
		if (strings_have(seen, *path))
			continue;
		strings_add(resolver->arena, seen, *path);
		const struct js_tsconfig *project = js_tsconfig_at(resolver, *path);
		if (!holds(project, resolver->path))
			project = find_referenced(resolver, project, seen);
		if (project)
			return project;
	}
	return NULL;
}

const struct js_tsconfig *js_tsconfig_for_file(struct resolver *resolver)
{
	const struct js_tsconfig *nearest = resolver_shared(resolver, make_nearest, resolver->dir);
	if (!nearest->references.len || holds(nearest, resolver->path))
		return nearest;
	struct strings seen = { 0 };
	const struct js_tsconfig *referenced = find_referenced(resolver, nearest, &seen);
	return referenced ? referenced : nearest;
}
