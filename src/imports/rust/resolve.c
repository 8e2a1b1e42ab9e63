#include "imports/rust/rust.h"

#include "base/path.h"
#include "imports/names.h"
#include "imports/rust/cargo.h"
#include "imports/rust/tree.h"

#define MAX_DEPTH 16
#define MAX_STEPS 4096

/* Globs may form loops, so a lookup never enters a `use` that it is already following. */
struct search {
	struct resolver *resolver;
	const struct import *following[MAX_DEPTH];
	size_t depth, steps;
};

struct reach {
	const struct rust_module *module; /* the last that the path names; NULL if it leaves the project */
	bool whole; /* nothing follows it */
};

static struct reach follow(struct search *search, const struct rust_module *from, const char *path);

static const struct rust_module *crate_root(const struct rust_module *module)
{
	while (module->parent)
		module = module->parent;
	return module;
}

static const struct rust_module *used_module(struct search *search, const struct rust_module *from,
					     const struct import *use)
{
	for (size_t i = 0; i < search->depth; i++)
		if (search->following[i] == use)
			return NULL;
	if (search->depth == MAX_DEPTH || ++search->steps > MAX_STEPS)
		return NULL;
	search->following[search->depth++] = use;
	struct reach reach = follow(search, from, use->name);
	search->depth--;
	return reach.whole ? reach.module : NULL;
}

/* The module that `name` means in `module`, as its child or by a `use` that names it. */
static const struct rust_module *named(struct search *search, const struct rust_module *module,
				       struct str name)
{
	vec_each(child, &module->children)
		if (str_is(name, child->name))
			return child->module;
	const struct rust_uses *uses = rust_tree_uses(module, name);
	vec_each(use, uses) {
		const struct rust_module *found = used_module(search, module, *use);
		if (found)
			return found;
	}
	return NULL;
}

/* The same, or through globs. */
static const struct rust_module *visible(struct search *search, const struct rust_module *module,
					 struct str name)
{
	const struct rust_module *found = named(search, module, name);
	if (names_is_capital(name))
		return found;
	const struct rust_uses *globs = rust_tree_uses(module, str_of("*"));
	vec_each(use, globs) {
		const struct rust_module *source = found ? NULL : used_module(search, module, *use);
		if (source) {
			search->following[search->depth++] = *use;
			found = visible(search, source, name);
			search->depth--;
		}
	}
	return found;
}

/* Whether `name` is a crate that the package knows; `*library` is NULL unless it is one of the project. */
static bool find_crate(struct resolver *resolver, const char *package, struct str name,
		       const struct rust_module **library)
{
	const char *own = cargo_of(resolver, package)->library;
	*library = own && str_is(name, own) ? rust_tree_library(resolver, package) : NULL;
	if (*library)
		return true;
	vec_each(dependency, cargo_dependencies(resolver, package)) {
		bool local = dependency->dir && resolver_has_dir(resolver, dependency->dir);
		const char *other = local ? cargo_of(resolver, dependency->dir)->library : NULL;
		if (str_is(name, dependency->name) || (other && str_is(name, other))) {
			*library = local ? rust_tree_library(resolver, dependency->dir) : NULL;
			return true;
		}
	}
	return str_among(name, "std core alloc proc_macro");
}

static const struct rust_module *first_module(struct search *search, const struct rust_module *from,
					      struct str name)
{
	if (str_is(name, "crate"))
		return crate_root(from);
	if (str_among(name, "self super"))
		return str_is(name, "self") ? from : from->parent;
	const struct rust_module *found = named(search, from, name);
	if (found || names_is_capital(name) || find_crate(search->resolver, from->package, name, &found))
		return found;
	found = visible(search, from, name);
	/* Before the 2018 edition, a `use` began at the root. */
	return found || !search->depth ? found : named(search, crate_root(from), name);
}

static struct str next_segment(struct str *path)
{
	struct str segment, rest;
	*path = str_cut(*path, "::", &segment, &rest) ? rest : str_of("");
	return segment;
}

static struct reach follow(struct search *search, const struct rust_module *from, const char *path)
{
	struct str rest = str_of(path);
	const struct rust_module *module = first_module(search, from, next_segment(&rest));
	while (module && rest.len) {
		struct str name = next_segment(&rest);
		const struct rust_module *next =
			str_is(name, "super") ? module->parent : visible(search, module, name);
		if (!next)
			return (struct reach){ module, false };
		module = next;
	}
	return (struct reach){ module, true };
}

/* Modules of one name are there for different platforms or features, and all count. */
static void reach_variants(struct resolver *resolver, const struct import *import,
			   const struct rust_module *module)
{
	resolver_edge(resolver, import, module->file);
	if (!module->parent)
		return;
	const char *name = NULL;
	vec_each(child, &module->parent->children) {
		if (child->module == module)
			name = child->name;
		if (same(child->name, name))
			resolver_edge(resolver, import, child->module->file);
	}
}

static bool is_bound(const struct rust_module *module, const struct import *import, struct str name)
{
	const struct rust_uses *uses = rust_tree_uses(module, name);
	vec_each(use, uses)
		if (!same((*use)->name, import->name))
			return true;
	return false;
}

/* A path that begins with a type or an imported name is no import. An unknown one in a `use` is a crate. */
static bool is_external(struct resolver *resolver, const struct rust_module *from,
			const struct import *import)
{
	struct str path = str_of(import->name), first = next_segment(&path);
	const struct rust_module *library;
	if (str_among(first, "crate self super"))
		return false;
	return find_crate(resolver, from->package, first, &library) ||
	       (rust_form(import) == RUST_USE && !names_is_capital(first) && !is_bound(from, import, first));
}

void rust_resolve(struct resolver *resolver, const struct import *import)
{
	struct arena *arena = resolver->arena;
	if (rust_form(import) == RUST_INCLUDE) {
		const char *path = path_normalize(arena, path_join(arena, resolver->dir, import->name));
		resolver_edge(resolver, import, resolver_find(resolver, path));
	}
	if (rust_form(import) != RUST_USE && rust_form(import) != RUST_PATH)
		return;
	const struct rust_file *file = rust_tree_file(resolver, resolver->path);
	if (!file || rust_scope(import) >= file->scopes.len)
		return;
	const struct rust_module *from = file->scopes.items[rust_scope(import)];
	struct search search = { resolver, { import }, rust_form(import) == RUST_USE };
	const struct rust_module *module = follow(&search, from, import->name).module;
	if (module)
		reach_variants(resolver, import, module);
	else if (is_external(resolver, from, import))
		resolver_external(resolver, import, import->name);
}
