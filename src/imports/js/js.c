#include "imports/js/js.h"

#include "base/path.h"
#include "imports/js/package.h"
#include "imports/js/probe.h"
#include "imports/js/scan.h"
#include "imports/js/tsconfig.h"
#include "imports/js/workspace.h"

void js_lex_file(struct lexer *lexer)
{
	struct str extension = str_of(path_extension(lexer->path));
	/* Where there is no JSX, `<T>value` is a cast. */
	struct js_dialect dialect = { .types = str_among(extension, ".ts .tsx .mts .cts"),
				      .jsx = !str_among(extension, ".ts .mts .cts") };
	struct js_imports found = str_among(extension, ".vue .svelte")
					  ? js_scan_component(lexer->arena, lexer->text)
					  : js_scan(lexer->arena, lexer->text, dialect);
	vec_each(written, &found) {
		struct import *import = lexer_import(lexer, written->specifier.ptr, written->specifier);
		import->kind = (int)written->kind;
		import->type_only = written->type_only;
	}
}

/* Bundlers take loaders before a path and options after it: "raw-loader!./a.txt", "./b.svg?url". */
static const char *without_options(struct arena *arena, const char *name)
{
	const char *loaders_end = strrchr(name, '!');
	name = loaders_end ? loaders_end + 1 : name;
	return str_dup(arena, (struct str){ name, strcspn(name, "?") });
}

static size_t find_relative(const struct js_search *search, const char *name)
{
	struct resolver *resolver = search->resolver;
	size_t file = js_probe_module(search, resolver->dir, name);
	if (file != GRAPH_NONE)
		return file;

	const struct strings *roots = &js_tsconfig_for_file(resolver)->root_dirs;
	vec_each(root, roots) {
		const char *inside = path_inside(*root, resolver->dir);
		for (size_t i = 0; inside && i < roots->len && file == GRAPH_NONE; i++)
			file = js_probe_module(search, path_join(resolver->arena, roots->items[i], inside),
					       name);
	}
	return file;
}

static size_t find_aliased(const struct js_search *search, const struct js_tsconfig *config, const char *name)
{
	struct arena *arena = search->resolver->arena;
	const char *base = config->base_url ? config->base_url : config->paths_dir;
	struct js_match match = js_match_key(config->paths, name);
	for (size_t i = 0; i < json_length(match.value); i++) {
		const char *target = json_string(json_at(match.value, i));
		if (!target)
			continue;
		const char *dir = js_tsconfig_anchor(config, base, &target);
		size_t file = js_probe_module(search, dir, js_fill_stars(arena, target, match.star));
		if (file != GRAPH_NONE)
			return file;
	}
	return config->base_url ? js_probe_module(search, config->base_url, name) : GRAPH_NONE;
}

/* Vite's "/src/a", and SvelteKit's "$lib/a", whose tsconfig exists only after a build. */
static size_t find_from_package_root(const struct js_search *search, const char *dir, const char *name)
{
	struct str rest = str_of(name);
	if (str_skip(&rest, "/"))
		return js_probe_module(search, dir, rest.ptr);
	if (str_skip(&rest, "$lib") && (!rest.len || *rest.ptr == '/'))
		return js_probe_module(search, dir,
				       str_format(search->resolver->arena, "src/lib%s", rest.ptr));
	return GRAPH_NONE;
}

static size_t find_in_packages(const struct js_search *search, const char *name)
{
	const char *subpath;
	const struct js_package *package =
		js_workspace_find(search->resolver, search->resolver->dir, name, &subpath);
	return package ? js_package_entry(search, package, subpath) : GRAPH_NONE;
}

static size_t find_bare(struct js_search *search, const char **name)
{
	const struct js_tsconfig *config = js_tsconfig_for_file(search->resolver);
	search->conditions = &config->conditions;
	size_t file = find_aliased(search, config, *name);
	if (file != GRAPH_NONE)
		return file;

	const struct js_package *own = js_package_nearest(search->resolver, search->resolver->dir);
	file = **name == '#' ? js_package_import(search, own, name)
			     : find_from_package_root(search, own ? own->dir : ".", *name);
	return file != GRAPH_NONE ? file : find_in_packages(search, *name);
}

static bool is_relative(const char *name)
{
	size_t dots = strspn(name, ".");
	return (dots == 1 || dots == 2) && (!name[dots] || name[dots] == '/');
}

void js_resolve(struct resolver *resolver, const struct import *import)
{
	const char *extension = path_extension(resolver->path);
	struct js_search search = {
		.resolver = resolver,
		.from_javascript = str_among(str_of(extension), ".js .jsx .mjs .cjs"),
		.is_require = import->kind == JS_KIND_REQUIRE || same(extension, ".cts"),
	};
	const char *name = import->name;
	size_t file =
		import->kind == JS_KIND_PATH || is_relative(name) ? find_relative(&search, name) : GRAPH_NONE;
	if (file == GRAPH_NONE && import->kind != JS_KIND_PATH) {
		name = without_options(resolver->arena, name);
		file = is_relative(name) ? find_relative(&search, name) : find_bare(&search, &name);
	}
	if (file != GRAPH_NONE)
		resolver_edge(resolver, import, file);
	else if (*name && import->kind != JS_KIND_PATH && !is_relative(name))
		resolver_external(resolver, import, name);
}
