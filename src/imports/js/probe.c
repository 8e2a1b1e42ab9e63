#include "imports/js/probe.h"

#include "base/buf.h"
#include "base/path.h"
#include "imports/js/package.h"

/* Declarations come after code: a rule about a module is about what runs. */
#define OTHERS " .mjs .cjs .mts .cts .d.ts .json .vue .svelte"
#define JAVASCRIPT_FIRST ".js .jsx .ts .tsx" OTHERS
#define TYPESCRIPT_FIRST ".ts .tsx .js .jsx" OTHERS

/* What a name with the extension of compiled code may stand for. */
static const struct {
	const char *extension, *sources;
} compiled[] = {
	{ ".js", ".ts .tsx .js .jsx .d.ts" },
	{ ".jsx", ".tsx .ts .jsx .d.ts" },
	{ ".mjs", ".mts .mjs .d.mts" },
	{ ".cjs", ".cts .cjs .d.cts" },
};

const char *js_path(struct arena *arena, const char *dir, const char *name)
{
	return path_normalize(arena, path_join(arena, dir, *name ? name : "."));
}

static size_t first_with(struct resolver *resolver, struct str stem, const char *extensions)
{
	struct buf path = { .arena = resolver->arena };
	buf_add(&path, stem);
	size_t file = GRAPH_NONE;
	for (struct str rest = str_of(extensions), extension;
	     file == GRAPH_NONE && str_next(&rest, ' ', &extension);) {
		path.len = stem.len;
		buf_add(&path, extension);
		file = resolver_find(resolver, buf_cstr(&path));
	}
	return file;
}

static size_t add_extension(const struct js_search *search, const char *stem)
{
	return first_with(search->resolver, str_of(stem),
			  search->from_javascript ? JAVASCRIPT_FIRST : TYPESCRIPT_FIRST);
}

static size_t find_source(const struct js_search *search, const char *path)
{
	const char *extension = path_extension(path);
	for (size_t i = 0; i < COUNT_OF(compiled); i++)
		if (same(extension, compiled[i].extension))
			return first_with(search->resolver,
					  (struct str){ path, strlen(path) - strlen(extension) },
					  compiled[i].sources);
	return GRAPH_NONE;
}

static size_t find_file(const struct js_search *search, const char *path)
{
	/* A script without an extension, such as `build` beside build.ts, is no module to TypeScript. */
	bool as_written = search->from_javascript || *path_extension(path);
	size_t exact = as_written ? resolver_find(search->resolver, path) : GRAPH_NONE;
	if (exact != GRAPH_NONE && search->from_javascript)
		return exact;
	size_t file = find_source(search, path);
	file = file == GRAPH_NONE ? exact : file;
	return file == GRAPH_NONE ? add_extension(search, path) : file;
}

static size_t find_index(const struct js_search *search, const char *dir)
{
	return add_extension(search, path_join(search->resolver->arena, dir, "index"));
}

size_t js_probe_file(const struct js_search *search, const char *path)
{
	size_t file = find_file(search, path);
	return file == GRAPH_NONE ? find_index(search, path) : file;
}

size_t js_probe_module(const struct js_search *search, const char *dir, const char *name)
{
	const char *path = js_path(search->resolver->arena, dir, name);
	const char *slash = strrchr(name, '/'), *last = slash ? slash + 1 : name;
	bool names_folder = !*last || same(last, ".") || same(last, "..");
	size_t file = names_folder ? GRAPH_NONE : find_file(search, path);
	if (file != GRAPH_NONE)
		return file;
	const struct js_package *package = js_package_at(search->resolver, path);
	return package ? js_package_main(search, package) : find_index(search, path);
}
