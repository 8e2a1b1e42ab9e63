#include "imports/js/forms.h"

#define MAX_WORDS 4 /* type a as b */

struct reader {
	struct js_found *found;
	struct js_lexer lexer;
	int token; /* the next one to take */
};

static void advance(struct reader *reader)
{
	do
		reader->token = js_lex(&reader->lexer);
	while (reader->token == JS_DIRECTIVE);
}

static bool take(struct reader *reader, int token)
{
	if (reader->token != token)
		return false;
	advance(reader);
	return true;
}

static bool at_word(const struct reader *reader, const char *word)
{
	return js_is_word(reader->token) && str_is(js_text(&reader->lexer), word);
}

static bool take_word(struct reader *reader, const char *word)
{
	return at_word(reader, word) && take(reader, reader->token);
}

static bool take_any_word(struct reader *reader)
{
	return js_is_word(reader->token) && take(reader, reader->token);
}

static bool take_string(struct reader *reader, struct str *content)
{
	if (reader->token != JS_STRING)
		return false;
	struct str quoted = js_text(&reader->lexer);
	*content = (struct str){ quoted.ptr + 1, quoted.len - 2 };
	return take(reader, JS_STRING);
}

static void add(struct reader *reader, struct js_import import)
{
	struct js_imports *imports = &reader->found->imports;
	/* The call in `import type x = require("x")` is read again on its own. */
	if (imports->len && imports->items[imports->len - 1].specifier.ptr == import.specifier.ptr)
		return;
	if (import.specifier.len && !memchr(import.specifier.ptr, '\0', import.specifier.len))
		vec_push(reader->found->arena, imports, import);
}

/* After `{`. True if there are names and each is marked as a type. */
static bool take_names(struct reader *reader)
{
	size_t names = 0, types = 0;
	while (js_is_word(reader->token) || reader->token == JS_STRING) {
		bool marked = at_word(reader, "type") || reader->token == JS_TYPEOF;
		size_t words = 0;
		while (words < MAX_WORDS && (take_any_word(reader) || take(reader, JS_STRING)))
			words++;
		names++;
		types += marked && words % 2 == 0; /* `type` and `type as t` name a value */
		take(reader, ',');
	}
	take(reader, '}');
	return names && types == names;
}

/* `{ a, b }`, `*` or `* as name`, then `from "x"`. */
static void read_bindings(struct reader *reader, bool type_only, bool has_default)
{
	if (take(reader, '{'))
		type_only |= take_names(reader) && !has_default;
	else if (!take(reader, '*'))
		return;
	else if (take_word(reader, "as"))
		advance(reader);

	struct js_import import = { .type_only = type_only };
	if (take_word(reader, "from") && take_string(reader, &import.specifier))
		add(reader, import);
}

/* Takes a word such as `type`, unless it is the name of the default import. */
static bool take_modifier(struct reader *reader, const char *word)
{
	struct reader ahead = *reader;
	if (!take_word(&ahead, word) || ahead.token == ',' || ahead.token == '=')
		return false;
	if (take_word(&ahead, "from") && ahead.token == JS_STRING)
		return false;
	return take_word(reader, word);
}

/* `["a", "b"]`, as AMD lists modules. */
static void read_list(struct reader *reader)
{
	struct js_import import = { .kind = JS_KIND_REQUIRE };
	if (!take(reader, '['))
		return;
	while (take_string(reader, &import.specifier) && (take(reader, ',') || reader->token == ']'))
		if (!str_among(import.specifier, "require exports module"))
			add(reader, import);
}

static void read_define(struct reader *reader)
{
	if (take(reader, '(') && (!take(reader, JS_STRING) || take(reader, ',')))
		read_list(reader);
}

static void read_require(struct reader *reader, bool type_only)
{
	struct js_import import = { .type_only = type_only, .kind = JS_KIND_REQUIRE };
	if (!take(reader, '('))
		return;
	if (!take_string(reader, &import.specifier))
		read_list(reader);
	else if (reader->token == ')' || reader->token == ',')
		add(reader, import);
}

/* After `import(`. The call gives a promise, so any member but a promise's is a type. */
static void read_import_call(struct reader *reader, bool after_typeof)
{
	struct js_import import = { 0 };
	if (!take_string(reader, &import.specifier) || (reader->token != ')' && reader->token != ','))
		return;
	if (take(reader, ','))
		while (take(reader, '{') || take(reader, '}') || take(reader, ':') || take(reader, ',') ||
		       take(reader, JS_STRING) || take(reader, JS_NAME) || take_word(reader, "with"))
			continue;
	bool names_type = take(reader, ')') && take(reader, '.') &&
			  !str_among(js_text(&reader->lexer), "then catch finally");
	import.type_only = reader->found->dialect.types && (after_typeof || names_type);
	add(reader, import);
}

static void read_import(struct reader *reader, bool after_typeof)
{
	struct js_import import = { 0 };
	if (take(reader, '(')) {
		read_import_call(reader, after_typeof);
		return;
	}
	if (take_string(reader, &import.specifier)) {
		add(reader, import);
		return;
	}
	import.type_only = take_modifier(reader, "type") || take_modifier(reader, "typeof");
	if (!take_modifier(reader, "defer"))
		take_modifier(reader, "source");

	bool has_default = take_any_word(reader);
	if (!has_default || take(reader, ','))
		read_bindings(reader, import.type_only, has_default);
	else if (take(reader, '=') && take(reader, JS_REQUIRE))
		read_require(reader, import.type_only);
	else if (take_word(reader, "from") && take_string(reader, &import.specifier))
		add(reader, import);
}

/* `/// <reference path="x" />`, or the same with `types`. */
static void read_directive(struct reader *reader, struct str comment)
{
	struct str rest;
	str_cut(comment, "<reference", NULL, &rest);
	rest = str_trim(rest);
	struct js_import import = { .type_only = str_skip(&rest, "types") };
	if (str_skip(&rest, "path"))
		import.kind = JS_KIND_PATH;
	rest = str_trim(rest);
	if (!str_skip(&rest, "="))
		return;
	rest = str_trim(rest);
	const char *quote = str_starts(rest, "'") ? "'" : "\"";
	if (str_skip(&rest, quote) && str_cut(rest, quote, &import.specifier, NULL))
		add(reader, import);
}

struct js_lexer js_form_read(struct js_found *found, struct js_lexer lexer, int token, int previous)
{
	struct reader reader = { found, lexer };
	if (token == JS_DIRECTIVE) {
		read_directive(&reader, js_text(&lexer));
		return lexer;
	}
	advance(&reader);
	if (token == JS_IMPORT)
		read_import(&reader, previous == JS_TYPEOF);
	else if (token == JS_EXPORT)
		read_bindings(&reader, take_word(&reader, "type"), false);
	else if (token == JS_REQUIRE)
		read_require(&reader, false);
	else if (token == JS_DEFINE)
		read_define(&reader);
	return reader.lexer;
}
