/* Python. An import's `name` is the module with its leading dots; `member` is what `from` takes out of it. */
#ifndef REIN_IMPORTS_PYTHON_PYTHON_H
#define REIN_IMPORTS_PYTHON_PYTHON_H

#include "imports/language.h"

void python_lex(struct lexer *lexer);
void python_resolve(struct resolver *resolver, const struct import *import);

/*
 * The folders in which the file being resolved may find the top-level module `top`, best first. Nobody
 * writes sys.path down, so they follow from the layout and from the projects' manifests.
 */
struct strings python_roots(struct resolver *resolver, struct str top);

/* The file of the module or package whose path, without an extension, is `stem`; or GRAPH_NONE. */
size_t python_module_at(struct resolver *resolver, const char *stem);

#endif
