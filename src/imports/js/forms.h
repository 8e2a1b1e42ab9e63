/* The ways to write an import. */
#ifndef REIN_IMPORTS_JS_FORMS_H
#define REIN_IMPORTS_JS_FORMS_H

#include "imports/js/lexer.h"
#include "imports/js/scan.h"

struct js_found {
	struct arena *arena;
	struct js_dialect dialect;
	struct js_imports imports;
};

/*
 * Adds what is imported by the form, if any, that starts with `token`, which `lexer` has just read.
 * Returns the lexer as it is after the first token that does not belong.
 */
struct js_lexer js_form_read(struct js_found *found, struct js_lexer lexer, int token, int previous);

#endif
