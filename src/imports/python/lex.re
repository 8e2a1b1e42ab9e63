/* Python's import statements, wherever they stand, and whether only a type checker runs them. */
#include "base/buf.h"
#include "imports/python/python.h"

#define NO_BLOCK (-1)
#define MAX_MODULE_NAME 4096 /* no path is longer, and each member holds a copy */

struct python {
	struct lexer *lexer;
	const char *at, *end;
	struct buf module;
	size_t brackets; /* open ones */
	long typing_indent; /* of the header of the block that only a type checker enters */
	long runtime_indent; /* of an `if not TYPE_CHECKING`, whose `else` is such a block */
};

/*!re2c
	re2c:api:style = free-form;
	re2c:flags:input = custom;
	re2c:define:YYCTYPE = "unsigned char";
	re2c:define:YYPEEK = "(unsigned char)*at";
	re2c:define:YYSKIP = "at++;";
	re2c:define:YYBACKUP = "marker = at;";
	re2c:define:YYRESTORE = "at = marker;";
	re2c:yyfill:enable = 0;

	letter = [a-zA-Z_\x80-\xff];
	name = letter (letter | [0-9])*;
	newline = "\r\n" | [\r\n];
	gap = [ \t\f] | "\\" newline;
	comment = "#" [^\r\n\x00]*;
	dotted = name (gap* "." gap* name)*;
	escape = "\\" ([^\x00] | "\r\n");
	flag = (name ".")* "TYPE_CHECKING";
	condition = flag | "(" gap* flag gap* ")";
	other_term = gap+ "and" gap+ ("not" gap+)? dotted (gap* [<>=!]+ gap* ("(" [0-9, ]* ")" | [0-9]+))?;
*/

/* Skips blanks; between brackets, line ends and comments too. */
static void skip_gaps(struct python *python, bool in_brackets)
{
	for (const char *at = python->at;; python->at = at) {
		/*!re2c
		gap { continue; }
		newline | comment { if (in_brackets) continue; return; }
		* { return; }
		*/
	}
}

/* Empty if no name comes next. */
static struct str take_name(struct python *python, bool in_brackets)
{
	skip_gaps(python, in_brackets);
	const char *start = python->at, *at = start;
	/*!re2c
	name { python->at = at; return (struct str){ start, (size_t)(at - start) }; }
	* { return (struct str){ start, 0 }; }
	*/
}

static bool take_mark(struct python *python, char mark, bool in_brackets)
{
	skip_gaps(python, in_brackets);
	if (*python->at != mark)
		return false;
	python->at++;
	return true;
}

static bool take_word(struct python *python, const char *word, bool in_brackets)
{
	const char *start = python->at;
	if (str_is(take_name(python, in_brackets), word))
		return true;
	python->at = start;
	return false;
}

/* Empty if there is none. It is valid until the next call. */
static struct str take_module(struct python *python)
{
	struct buf *module = &python->module;
	module->len = 0;
	while (take_mark(python, '.', false))
		buf_putc(module, '.');
	for (;;) {
		struct str name = take_name(python, false);
		if (str_is(name, "import")) {
			python->at = name.ptr;
			break;
		}
		buf_add(module, name);
		if (!name.len || !take_mark(python, '.', false))
			break;
		buf_putc(module, '.');
	}
	return str_take(buf_str(module), module->len > MAX_MODULE_NAME ? 0 : module->len);
}

/* Passes over `as NAME`. True if a comma follows. */
static bool take_separator(struct python *python, bool in_brackets)
{
	if (take_word(python, "as", in_brackets))
		take_name(python, in_brackets);
	return take_mark(python, ',', in_brackets);
}

static struct import *record(struct python *python, const char *keyword, struct str module)
{
	struct import *import = lexer_import(python->lexer, keyword, module);
	import->type_only = python->typing_indent != NO_BLOCK;
	return import;
}

static void read_import(struct python *python, const char *keyword)
{
	do {
		struct str module = take_module(python);
		if (!module.len || module.ptr[0] == '.')
			return;
		record(python, keyword, module);
	} while (take_separator(python, false));
}

/* `from` also follows `yield` and `raise`, but then no `import` follows it. */
static void read_from(struct python *python, const char *keyword)
{
	struct str module = take_module(python);
	if (!module.len || !take_word(python, "import", false))
		return;
	bool in_brackets = take_mark(python, '(', false), any = false;
	do {
		struct str member = take_name(python, in_brackets);
		if (!member.len && any)
			break;
		record(python, keyword, module)->member =
			member.len ? str_dup(python->lexer->arena, member) : NULL;
		any = true;
	} while (take_separator(python, in_brackets));
	python->brackets = in_brackets && !take_mark(python, ')', true);
}

/* After the opening quote. One that is never closed ends with its line, so the rest is still read. */
static void skip_string(struct python *python, char quote)
{
	for (const char *at = python->at, *marker;; python->at = at) {
		/*!re2c
		([^"'\\\r\n\x00] | escape)+ { continue; }
		["'] { if (at[-1] != quote) continue; python->at = at; return; }
		[\r\n] { return; }
		* { if (at > python->end) return; continue; }
		*/
	}
}

static void skip_long_string(struct python *python, char quote)
{
	for (const char *at = python->at, *marker;; python->at = at) {
		/*!re2c
		([^"'\\\x00] | escape)+ { continue; }
		'"""' | "'''" { if (at[-1] != quote) continue; python->at = at; return; }
		* { if (at > python->end) return; continue; }
		*/
	}
}

enum opening {
	OPENS_NOTHING, /* a blank line or a comment */
	OPENS_STATEMENT, /* whatever brackets a broken line above left open */
	OPENS_TYPING,
	OPENS_RUNTIME,
	OPENS_ELSE,
	OPENS_OTHER,
};

static enum opening opening_of(const char *at)
{
	const char *marker;
	/*!re2c
	[\r\n#\x00] { return OPENS_NOTHING; }
	("import" | "def" | "class") gap | "from" gap [a-zA-Z0-9_. \t]* gap "import" gap { return OPENS_STATEMENT; }
	"el"? "if" gap* condition other_term* gap* ":" { return OPENS_TYPING; }
	"el"? "if" gap+ "not" gap* condition gap* ":" { return OPENS_RUNTIME; }
	"else" gap* ":" { return OPENS_ELSE; }
	* { return OPENS_OTHER; }
	*/
}

static void start_line(struct python *python)
{
	long indent = 0;
	const char *at = python->at;
	for (; *at == ' ' || *at == '\t' || *at == '\f'; at++)
		indent = *at == '\f' ? 0 : indent + 1;
	python->at = at;
	enum opening opening = opening_of(at);
	if (opening == OPENS_NOTHING || (opening == OPENS_OTHER && python->brackets))
		return;
	python->brackets = 0;
	bool only_types = opening == OPENS_TYPING || (opening == OPENS_ELSE && indent == python->runtime_indent);
	if (indent <= python->typing_indent)
		python->typing_indent = NO_BLOCK;
	if (indent <= python->runtime_indent)
		python->runtime_indent = NO_BLOCK;
	if (only_types && python->typing_indent == NO_BLOCK)
		python->typing_indent = indent;
	if (opening == OPENS_RUNTIME)
		python->runtime_indent = indent;
}

/* False at the end of the text. */
static bool step(struct python *python)
{
	for (const char *at = python->at, *marker;;) {
		const char *token = at;
		/*!re2c
		"import" { python->at = at; read_import(python, token); return true; }
		"from" { python->at = at; read_from(python, token); return true; }
		name | comment | "\\" newline { continue; }
		[([{] { python->brackets++; continue; }
		[)\]}] { python->brackets -= python->brackets > 0; continue; }
		["'] { python->at = at; skip_string(python, *token); return true; }
		'"""' | "'''" { python->at = at; skip_long_string(python, *token); return true; }
		newline { python->at = at; start_line(python); return true; }
		[\x00] { if (at > python->end) return false; continue; }
		* { continue; }
		*/
	}
}

/* Most files have it near the top, and searching for a word is much faster than lexing. */
static const char *past_last_import(struct str text)
{
	for (struct str rest; str_cut(text, "import", NULL, &rest);)
		text = rest;
	return text.ptr;
}

void python_lex(struct lexer *lexer)
{
	struct python python = { .lexer = lexer,
				 .at = lexer->text.ptr,
				 .end = lexer->text.ptr + lexer->text.len,
				 .module = { .arena = lexer->arena },
				 .typing_indent = NO_BLOCK,
				 .runtime_indent = NO_BLOCK };
	const char *stop = past_last_import(lexer->text);
	start_line(&python);
	while (python.at < stop && step(&python))
		continue;
}
