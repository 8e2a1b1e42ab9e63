#include "imports/rust/tree.h"

#include "base/path.h"
#include "imports/rust/cargo.h"
#include "imports/rust/rust.h"

struct tree {
	const char *dir;
	const struct rust_module *library;
	VEC(struct rust_file *) files;
	size_t grown; /* the files before this one have their children */
};

static struct rust_file *find_file(const struct tree *tree, size_t id)
{
	vec_each(file, &tree->files)
		if ((*file)->file == id)
			return *file;
	return NULL;
}

static struct rust_module *add_scope(struct arena *arena, struct rust_file *file, struct rust_module module)
{
	struct rust_module *scope = arena_new(arena, struct rust_module);
	*scope = module;
	vec_push(arena, &file->scopes, scope);
	return scope;
}

/* A file that two crates share stays where it was met first. NULL if there is no such file. */
static const struct rust_module *place(struct resolver *resolver, struct tree *tree, const char *path,
				       const struct rust_module *parent, const char *dir)
{
	struct arena *arena = resolver->arena;
	path = path_normalize(arena, path);
	size_t id = same(path_extension(path), ".rs") ? resolver_find(resolver, path) : GRAPH_NONE;
	if (id == GRAPH_NONE)
		return NULL;
	struct rust_file *file = find_file(tree, id);
	if (file)
		return file->scopes.items[0];
	file = arena_new(arena, struct rust_file);
	file->file = id;
	vec_push(arena, &tree->files, file);
	return add_scope(arena, file,
			 (struct rust_module){ parent, tree->dir, dir ? dir : path_parent(arena, path), id });
}

static const struct rust_module *child_of(struct resolver *resolver, struct tree *tree,
					  struct rust_file *file, const struct rust_module *parent,
					  const struct import *item)
{
	struct arena *arena = resolver->arena;
	const char *base = parent->dir;
	if (item->member && !rust_scope(item))
		base = path_parent(arena, resolver_path(resolver, file->file));
	const char *path = path_join(arena, base, item->member ? item->member : item->name);
	if (rust_form(item) == RUST_BLOCK)
		return add_scope(arena, file, (struct rust_module){ parent, tree->dir, path, file->file });
	if (item->member)
		return place(resolver, tree, path, parent, NULL);
	const struct rust_module *child =
		place(resolver, tree, str_format(arena, "%s.rs", path), parent, path);
	return child ? child : place(resolver, tree, path_join(arena, path, "mod.rs"), parent, NULL);
}

static void add_use(struct arena *arena, struct rust_module *module, const struct import *use)
{
	void **slot = table_put(arena, &module->uses, str_of(use->member));
	if (!*slot)
		*slot = arena_new(arena, struct rust_uses);
	struct rust_uses *uses = *slot;
	/* Many functions of a module may each repeat one. */
	vec_each(earlier, uses)
		if (same((*earlier)->name, use->name))
			return;
	vec_push(arena, uses, use);
}

const struct rust_uses *rust_tree_uses(const struct rust_module *module, struct str name)
{
	static const struct rust_uses none;
	const struct rust_uses *uses = table_get(&module->uses, name);
	return uses ? uses : &none;
}

static void read_items(struct resolver *resolver, struct tree *tree, struct rust_file *file)
{
	vec_each(item, &resolver_scan(resolver, file->file)->imports) {
		struct rust_module *module = file->scopes.items[rust_scope(item)];
		const struct rust_module *child = NULL;
		if (rust_form(item) == RUST_USE)
			add_use(resolver->arena, module, item);
		else if (rust_form(item) == RUST_MODULE || rust_form(item) == RUST_BLOCK)
			child = child_of(resolver, tree, file, module, item);
		if (child)
			vec_push(resolver->arena, &module->children, { item->name, child });
	}
}

static const struct rust_module *add_crate(struct resolver *resolver, struct tree *tree, const char *path,
					   const struct rust_module *parent)
{
	const struct rust_module *root = place(resolver, tree, path, parent, NULL);
	while (tree->grown < tree->files.len)
		read_items(resolver, tree, tree->files.items[tree->grown++]);
	return root;
}

/* Cargo finds NAME.rs and NAME/main.rs in four folders by itself. */
static bool is_target(struct str path)
{
	struct str rest;
	if (!str_skip(&path, "src/bin/") && !str_skip(&path, "tests/") && !str_skip(&path, "examples/") &&
	    !str_skip(&path, "benches/"))
		return false;
	return !str_cut(path, "/", NULL, &rest) || str_is(rest, "main.rs");
}

static const void *make_tree(struct resolver *resolver, const char *dir)
{
	static const char *const usual[] = { "src/main.rs", "build.rs", "lib.rs", "main.rs" };
	struct tree *tree = arena_new(resolver->arena, struct tree);
	const struct cargo *cargo = cargo_of(resolver, dir);
	tree->dir = dir;
	tree->library = add_crate(resolver, tree, cargo->library_path, NULL);
	vec_each(target, &cargo->targets)
		add_crate(resolver, tree, *target, NULL);
	for (size_t i = 0; i < COUNT_OF(usual); i++)
		add_crate(resolver, tree, path_join(resolver->arena, dir, usual[i]), NULL);
	vec_each(path, graph_files(resolver->graph)) {
		const char *inside = same(dir, ".") ? *path : path_inside(dir, *path);
		if (inside && is_target(str_of(inside)))
			add_crate(resolver, tree, *path, NULL);
	}
	return tree;
}

/* Without Cargo, the folder of the nearest root of a crate stands for the package. */
static const char *package_of(struct resolver *resolver, const char *dir)
{
	static const char *const marks[] = { "Cargo.toml", "lib.rs", "main.rs" };
	for (size_t i = 0; i < COUNT_OF(marks); i++) {
		size_t file = resolver_nearest(resolver, dir, marks[i]);
		if (file != GRAPH_NONE)
			return path_parent(resolver->arena, resolver_path(resolver, file));
	}
	return dir;
}

static const void *make_file(struct resolver *resolver, const char *path)
{
	const char *dir = package_of(resolver, path_parent(resolver->arena, path));
	const struct tree *tree = resolver_shared(resolver, make_tree, dir);
	size_t id = graph_find(resolver->graph, path);
	const struct rust_file *file = find_file(tree, id);
	if (file)
		return file;
	struct tree own = { tree->dir };
	add_crate(resolver, &own, path, tree->files.len ? tree->files.items[0]->scopes.items[0] : NULL);
	return find_file(&own, id);
}

const struct rust_file *rust_tree_file(struct resolver *resolver, const char *path)
{
	return resolver_shared(resolver, make_file, path);
}

const struct rust_module *rust_tree_library(struct resolver *resolver, const char *dir)
{
	const struct tree *tree = resolver_shared(resolver, make_tree, dir);
	return tree->library;
}
