/* The modules of a package's crates, as their `mod` items lay them out. */
#ifndef REIN_IMPORTS_RUST_TREE_H
#define REIN_IMPORTS_RUST_TREE_H

#include "base/table.h"
#include "imports/language.h"

struct rust_child {
	const char *name; /* several may share one, each for another platform */
	const struct rust_module *module;
};

struct rust_module {
	const struct rust_module *parent; /* NULL at the root of a crate */
	const char *package; /* its folder */
	const char *dir; /* where the files of its children are */
	size_t file;
	VEC(struct rust_child) children;
	struct table uses; /* see rust_tree_uses */
};

struct rust_uses {
	const struct import **items;
	size_t len, cap;
};

/* The modules of one file, by scope. */
struct rust_file {
	size_t file;
	VEC(struct rust_module *) scopes;
};

/* A file that no `mod` reaches counts as a child of the first crate. NULL if it has left the disk. */
const struct rust_file *rust_tree_file(struct resolver *resolver, const char *path);

/* Those that bind `name` in the module. The name of a glob is a star. */
const struct rust_uses *rust_tree_uses(const struct rust_module *module, struct str name);

/* The root of the library of the package in `dir`, or NULL. */
const struct rust_module *rust_tree_library(struct resolver *resolver, const char *dir);

#endif
