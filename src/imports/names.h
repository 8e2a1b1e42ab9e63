/* For languages whose files find each other by declared names: C#, Java, Kotlin and PHP. */
#ifndef REIN_IMPORTS_NAMES_H
#define REIN_IMPORTS_NAMES_H

#include "imports/language.h"

/* A name that a file mentions. */
struct mention {
	struct str name;
	const char *at;
	const char *scope; /* becomes the `member` of the import; may be NULL */
	int kind;
	bool firm; /* it stands where only a type can, so no variable or member hides it */
};

struct mentions {
	VEC(struct mention) all;
	struct strings types, values; /* what the file itself defines or imports, which hides other files */
};

/* Records each distinct mention whose first part is not hidden as an import, at its first place. */
void names_import(struct lexer *lexer, struct mentions *mentions);

void names_hide(struct arena *arena, struct strings *hiding, struct str name);

/* ".name": how a member is mentioned, and how an extension that it may mean is declared in its scope. */
struct str names_member(struct arena *arena, struct str name);

struct str names_last_part(struct str name);

/* "scope.name", or the name alone in the empty scope. */
const char *names_join(struct arena *arena, const char *scope, struct str name);

/* Adds edges to the nearest files that declare `name`. False if none does. */
bool names_reach(struct resolver *resolver, const struct import *import, const char *name);

/* The same for the first parts of `name`, at least `min_parts`, that `scope` declares. Members may follow. */
bool names_reach_in(struct resolver *resolver, const struct import *import, const char *scope,
		    struct str name, size_t min_parts);

/* Whether a file declares "name.*", as each does for its package or namespace. */
bool names_have_scope(struct resolver *resolver, const char *name);

static inline bool names_is_capital(struct str name)
{
	return name.len && ((name.ptr[0] >= 'A' && name.ptr[0] <= 'Z') || (name.ptr[0] & 0x80));
}

#endif
