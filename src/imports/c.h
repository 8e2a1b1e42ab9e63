/* C and C++: every #include, in any branch of an #if. */
#ifndef REIN_IMPORTS_C_H
#define REIN_IMPORTS_C_H

#include "imports/language.h"

void c_lex(struct lexer *lexer);
void c_resolve(struct resolver *resolver, const struct import *import);

#endif
