/* JavaScript and TypeScript, also in Vue and Svelte components. */
#ifndef REIN_IMPORTS_JS_JS_H
#define REIN_IMPORTS_JS_JS_H

#include "imports/language.h"

void js_lex_file(struct lexer *lexer);
void js_resolve(struct resolver *resolver, const struct import *import);

#endif
