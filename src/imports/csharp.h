/* C#: a using opens a namespace, and a file reaches those of its types that it names. */
#ifndef REIN_IMPORTS_CSHARP_H
#define REIN_IMPORTS_CSHARP_H

#include "imports/language.h"

void csharp_lex(struct lexer *lexer);
void csharp_resolve(struct resolver *resolver, const struct import *import);

#endif
