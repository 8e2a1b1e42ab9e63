/* The modules of a package's crates, as their `mod` items lay them out. */
#ifndef REIN_IMPORTS_RUST_TREE_H
#define REIN_IMPORTS_RUST_TREE_H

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
	VEC(const struct import *) uses;
};

/* The modules of one file, by scope. */
struct rust_file {
	size_t file;
	VEC(struct rust_module *) scopes;
};

/* A file that no `mod` reaches counts as a child of the first crate. NULL if it has left the disk. */
const struct rust_file *rust_tree_file(struct resolver *resolver, const char *path);

/* The root of the library of the package in `dir`, or NULL. */
const struct rust_module *rust_tree_library(struct resolver *resolver, const char *dir);

#endif
