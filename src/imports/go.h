/* Go: an import reaches the files of a package, in the module, a local replacement or the workspace. */
#ifndef REIN_IMPORTS_GO_H
#define REIN_IMPORTS_GO_H

#include "imports/language.h"

void go_lex(struct lexer *lexer);
void go_resolve(struct resolver *resolver, const struct import *import);

#endif
