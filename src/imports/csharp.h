/* C#: a using opens a namespace, and a file reaches those of its types that it names. */
#ifndef REIN_IMPORTS_CSHARP_H
#define REIN_IMPORTS_CSHARP_H

#include "imports/language.h"

/*
 * The `member` of each import is the namespace that it stands in. A mention of ".Name" is a call, perhaps of
 * an extension method; that is declared as "Namespace..Name".
 */
enum csharp_kind {
	CSHARP_USING,
	CSHARP_GLOBAL_USING,
	CSHARP_USING_TYPE,
	CSHARP_MENTION
};

/* What a file that has one declares. */
#define CSHARP_HAS_GLOBAL_USINGS "global using"

void csharp_lex(struct lexer *lexer);
void csharp_resolve(struct resolver *resolver, const struct import *import);

#endif
