/*
 * Walks code, and passes over what only looks like it. Whether a slash opens a regular expression, or a `<`
 * an element, is guessed from the token before it. A guess that does not close is taken back, which also
 * keeps an unfinished edit from hiding the rest of the file.
 */
#include "imports/js/scan.h"

#include <stdint.h>

#include "imports/js/forms.h"
#include "imports/js/horizon.h"

#define MAX_DEPTH 200
#define MAX_REREADS 16 /* of the whole text, for guesses taken back */

struct scanner {
	struct js_lexer lexer;
	struct js_found found;
	const char *enough; /* the rest need not be read */
	size_t patience; /* the bytes that may still be read again */
	int depth;
	bool template_unclosed;
};

/* What a run of code remembers of its last tokens. */
struct context {
	int previous;
	bool after_value;
	size_t braces;
	uint64_t conditions; /* a bit for each open parenthesis: whether a statement follows it */
};

static bool walk_code(struct scanner *scanner);

static bool pass_regex(struct scanner *scanner)
{
	return js_lex_regex(&scanner->lexer);
}

static bool pass_template(struct scanner *scanner)
{
	int token;
	while ((token = js_lex_template(&scanner->lexer)) == '{' && walk_code(scanner))
		continue;
	return token == '`';
}

/* The arguments in `<List<Item> ...>`, after their `<`. */
static bool pass_type_arguments(struct scanner *scanner)
{
	for (size_t open = 1; open;) {
		int token = js_lex(&scanner->lexer);
		if (token == JS_END)
			return false;
		open += token == '<';
		open -= token == '>';
	}
	return true;
}

/* After `<`. Returns what ends the tag: '>', JS_TAG_EMPTY, or a token that no tag can hold. */
static int pass_tag(struct scanner *scanner)
{
	for (size_t count = 0;; count++) {
		int token = js_lex_tag(&scanner->lexer);
		if (token == JS_NAME)
			continue;
		if (!count)
			return token;
		if (token == '{' ? !walk_code(scanner) : token == '<' && !pass_type_arguments(scanner))
			return JS_END;
		if (token != '{' && token != '<' && token != '=' && token != JS_STRING)
			return token;
	}
}

static bool pass_element(struct scanner *scanner)
{
	size_t open = 0;
	for (int token = JS_TAG_OPEN;; token = js_lex_children(&scanner->lexer)) {
		if (token == JS_TAG_OPEN) {
			int last = pass_tag(scanner);
			if (last != '>' && last != JS_TAG_EMPTY)
				return false;
			open += last == '>';
		} else if (token == JS_TAG_CLOSE) {
			open--;
		} else if (token != '{' || !walk_code(scanner)) {
			return false;
		}
		if (!open)
			return true;
	}
}

static bool attempt(struct scanner *scanner, bool (*pass)(struct scanner *))
{
	if (!scanner->patience || scanner->depth == MAX_DEPTH)
		return false;
	const char *cursor = scanner->lexer.cursor;
	size_t imports = scanner->found.imports.len;
	bool comment_unclosed = scanner->lexer.comment_unclosed;
	scanner->depth++;
	bool passed = pass(scanner);
	scanner->depth--;
	if (passed)
		return true;

	/* The search for the end of a comment also read to the end of the text. */
	bool read_all = scanner->lexer.comment_unclosed != comment_unclosed;
	size_t wasted = (size_t)((read_all ? scanner->lexer.end : scanner->lexer.cursor) - cursor);
	scanner->patience -= wasted < scanner->patience ? wasted : scanner->patience;
	scanner->lexer.cursor = cursor;
	scanner->lexer.comment_unclosed = comment_unclosed;
	scanner->found.imports.len = imports;
	return false;
}

/* Acts on a token, and says whether it ends a value, after which a slash divides. */
static bool step(struct scanner *scanner, struct context *context, int token)
{
	if (js_starts_form(token)) {
		js_form_read(&scanner->found, scanner->lexer, token, context->previous);
		return true;
	}
	switch (token) {
	case JS_NAME:
	case JS_STRING:
	case JS_LITERAL:
	case ']':
		return true;
	case JS_STEP:
	case JS_DIRECTIVE:
		return context->after_value;
	case '!': /* TypeScript's `value!` */
		return context->after_value && (unsigned char)scanner->lexer.start[-1] > ' ';
	case '(':
		context->conditions = context->conditions << 1 | (context->previous == JS_CONDITION);
		return false;
	case ')': {
		bool ends_condition = context->conditions & 1;
		context->conditions >>= 1;
		return !ends_condition;
	}
	case '`':
		scanner->template_unclosed |= !attempt(scanner, pass_template);
		return true;
	case '/':
		return !context->after_value && attempt(scanner, pass_regex);
	case '<':
		return !context->after_value && scanner->found.dialect.jsx && attempt(scanner, pass_element);
	default:
		return false;
	}
}

/* True at a `}` that closes a brace from before the call, false where the reading ends. */
static bool walk_code(struct scanner *scanner)
{
	struct context context = { 0 };
	for (int token; (token = js_lex(&scanner->lexer)) != JS_END; context.previous = token) {
		if (context.previous == '.' && js_is_word(token))
			token = JS_NAME;
		else if (token == '{')
			context.braces++;
		else if (token == '}' && !context.braces--)
			return true;
		context.after_value = step(scanner, &context, token);
		/* Without patience, each guess that is still open would read the rest once more. */
		if (scanner->depth ? !scanner->patience : scanner->lexer.cursor > scanner->enough)
			break;
	}
	return false;
}

/* They count only above the first statement. */
static void read_directives(struct scanner *scanner)
{
	struct js_lexer lexer = scanner->lexer;
	while (js_lex(&lexer) == JS_DIRECTIVE)
		js_form_read(&scanner->found, lexer, JS_DIRECTIVE, JS_END);
}

/* One stray backtick turns all later code into text and back, so believe what starts a line. */
static void salvage(struct js_found *found, struct str source)
{
	struct js_lexer lexer = { .start = source.ptr, .end = source.ptr + source.len };
	for (struct str line; str_next_line(&source, &line);) {
		if (line.ptr < lexer.start || (!str_starts(line, "import ") && !str_starts(line, "export ")))
			continue;
		lexer.cursor = line.ptr;
		int token = js_lex(&lexer);
		lexer = js_form_read(found, lexer, token, JS_END);
	}
}

/* Only the end of the text shows whether a backtick is a stray one, which matters if `salvage` has lines. */
static const char *end_of_interest(struct arena *arena, struct str source)
{
	struct str head = js_horizon(arena, source);
	bool may_need_salvage = memchr(head.ptr, '`', head.len) &&
				(str_contains(head, "\nimport") || str_contains(head, "\nexport"));
	return source.ptr + (may_need_salvage ? source.len : head.len);
}

struct js_imports js_scan(struct arena *arena, struct str source, struct js_dialect dialect)
{
	struct scanner scanner = {
		.lexer = { .cursor = source.ptr, .end = source.ptr + source.len },
		.found = { arena, dialect },
		.enough = end_of_interest(arena, source),
		.patience = MAX_REREADS * source.len,
	};
	read_directives(&scanner);
	while (walk_code(&scanner))
		continue;
	if (scanner.template_unclosed)
		salvage(&scanner.found, source);
	return scanner.found.imports;
}
