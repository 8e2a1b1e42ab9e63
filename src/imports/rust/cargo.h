/* What a Cargo.toml says about the files of its crates and their dependencies. */
#ifndef REIN_IMPORTS_RUST_CARGO_H
#define REIN_IMPORTS_RUST_CARGO_H

#include "imports/language.h"

struct cargo_dependency {
	const char *name; /* as code writes it */
	const char *dir; /* from the root; NULL unless it has a path */
	bool inherited; /* from the workspace */
};

struct cargo_dependencies {
	struct cargo_dependency *items;
	size_t len, cap;
};

struct cargo {
	const char *library; /* the name by which code knows it; NULL in a bare workspace */
	const char *library_path; /* from the root, like `targets` */
	struct strings targets; /* only those that are given a path */
	struct cargo_dependencies dependencies, shared, patched;
};

/* Of the package in `dir`. Empty, never NULL, without a manifest. */
const struct cargo *cargo_of(struct resolver *resolver, const char *dir);

/* The same dependencies, with the paths that the workspace gives or patches in. */
const struct cargo_dependencies *cargo_dependencies(struct resolver *resolver, const char *dir);

#endif
