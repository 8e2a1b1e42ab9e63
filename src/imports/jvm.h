/* Java and Kotlin: names are looked up in what files declare, whatever their folders. */
#ifndef REIN_IMPORTS_JVM_H
#define REIN_IMPORTS_JVM_H

#include "imports/language.h"

void java_lex(struct lexer *lexer);
void kotlin_lex(struct lexer *lexer);
void jvm_resolve(struct resolver *resolver, const struct import *import);

#endif
