/*
 * What the files of the scanner share. It walks the tokens once, as if every branch were taken, and steps
 * over whatever it does not know. The body of a function is walked again for each call.
 */
#ifndef REIN_SHELL_INLINE_SCANNER_H
#define REIN_SHELL_INLINE_SCANNER_H

#include "base/table.h"
#include "shell/inline_lex.h"
#include "shell/inline_value.h"

/* Indices of tokens. */
struct range {
	size_t at, end;
};

struct function {
	struct range parameters, body;
	bool has_run, is_running;
};

struct variable {
	const struct value *value; /* NULL while it is unbound */
};

/* What a variable held before it was changed for a while. */
struct shadow {
	struct variable *variable; /* NULL if nothing was changed */
	const struct value *before;
};

struct scanner {
	struct pool pool[1];
	enum inline_language language;
	struct tokens tokens;
	struct range in;
	int depth;
	struct table variables;
	VEC(struct function *) functions;
	struct strings open_modules; /* from these, everything was imported */
	VEC(struct shadow) locals; /* of the functions that are running */
	const struct value *returned;
	struct inline_acts acts;
};

/* inline.c */

/* Past the range, it gives a TOKEN_END. */
const struct token *scanner_peek(const struct scanner *s, size_t ahead);
bool scanner_sees(const struct scanner *s, const char *texts);
bool scanner_take(struct scanner *s, const char *texts);

/* Steps over an opening token and all up to its close, and returns what is between them. */
struct range scanner_take_group(struct scanner *s);

/* The first of `texts` outside any brackets, or else the end of the statement or the range. */
size_t scanner_find(struct scanner *s, struct range range, const char *texts);

/* The source from the token `first` to the last one read. */
struct str scanner_since(const struct scanner *s, size_t first);

/* False if it is too deep to go on. Only a true one is followed by `s->depth--`. */
bool scanner_descend(struct scanner *s);

struct variable *scanner_variable(struct scanner *s, struct str name);

/* Sets a variable until the function that is running returns. */
void scanner_set_local(struct scanner *s, struct str name, const struct value *value);
void shadow_lift(struct shadow shadow);

/* inline_statement.c */

/* The values of the statements or arguments in `range`. Only in a call does `name=value` name one. */
struct items scan_items(struct scanner *s, struct range range, bool is_call);
struct item scan_argument(struct scanner *s);

/* Binds the names of a pattern such as `a, b` or `{ a, b: c }`. */
void scan_bind(struct scanner *s, struct range pattern, const struct value *value);

/* inline_import.c */

bool scan_import(struct scanner *s);
const struct value *scan_module(struct scanner *s, const char *name);

/* inline_function.c */

/* NULL, having read nothing, if no function comes next. */
const struct value *scan_function(struct scanner *s);
const struct value *scan_block(struct scanner *s); /* Ruby's */

/* The indented lines, or the rest of the line, after the colon at index `colon`. */
struct range scan_suite(struct scanner *s, size_t colon, unsigned indent);

const struct value *function_run(struct scanner *s, struct function *function, const struct items *arguments);

/* inline_filter.c */

/* If `condition` tests a file name, as `f.endswith(".log")` does, narrows the variable. */
struct shadow scan_narrow(struct scanner *s, struct range condition);

/* After `if`: reads the whole statement if its condition narrows something. */
void scan_if(struct scanner *s);

/* inline_operator.c and inline_operand.c */

/* Both read nothing if no operand comes next. */
const struct value *scan_expression(struct scanner *s);
const struct value *scan_operand(struct scanner *s);

const struct value *scan_member(struct scanner *s, const struct value *owner, struct str name);
const struct value *scan_index(struct scanner *s, const struct value *owner, const struct value *key);
const struct value *scan_apply(struct scanner *s, const struct value *callee, struct items arguments,
			       struct str source);

#endif
