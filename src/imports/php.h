/* PHP: classes, functions and constants by their declarations, and files by literal require. */
#ifndef REIN_IMPORTS_PHP_H
#define REIN_IMPORTS_PHP_H

#include "imports/language.h"

void php_lex(struct lexer *lexer);
void php_resolve(struct resolver *resolver, const struct import *import);

#endif
