/* Rust: a path reaches the file of the last module that it names. */
#ifndef REIN_IMPORTS_RUST_H
#define REIN_IMPORTS_RUST_H

#include "imports/language.h"

enum rust_form {
	RUST_PATH, /* written inline */
	RUST_USE, /* `member` is the name that it binds, or "*" */
	RUST_MODULE, /* `mod name;`, and `member` is its #[path] */
	RUST_BLOCK, /* `mod name {`, which opens the next scope; `member` is its #[path] */
	RUST_INCLUDE,
	RUST_FORMS,
};

/* The `kind` of an import holds its form and its scope: 0 for the file, then each block in order. */
static inline enum rust_form rust_form(const struct import *import)
{
	return (enum rust_form)(import->kind % RUST_FORMS);
}

static inline size_t rust_scope(const struct import *import)
{
	return (size_t)(import->kind / RUST_FORMS);
}

void rust_lex(struct lexer *lexer);
void rust_resolve(struct resolver *resolver, const struct import *import);

#endif
