/* Names, strings, members and calls. */
#include <ctype.h>

#include "base/buf.h"
#include "shell/inline_builtin.h"

#define MAX_SYMBOL 64

/* Words that end an expression, or the arguments of a call without brackets. */
static const char *const stoppers[] = {
	[INLINE_PYTHON] = "if elif else for and or in as is import from return",
	[INLINE_JAVASCRIPT] = "if else for while in return",
	[INLINE_RUBY] = "if elsif else unless while until for do end then and or in return",
	[INLINE_PERL] = "if elsif else unless while until for foreach and or return",
};

static bool has_bare_calls(const struct scanner *s)
{
	return s->language == INLINE_RUBY || s->language == INLINE_PERL;
}

/* A symbol, or what it stands for if it is a constant. */
static const struct value *resolve(struct scanner *s, const char *owner, struct str name)
{
	if (strlen(owner) + name.len > MAX_SYMBOL)
		return &value_unknown;
	struct buf dotted = { .arena = s->pool->arena };
	buf_puts(&dotted, owner);
	buf_puts(&dotted, *owner ? "." : "");
	buf_add(&dotted, s->language == INLINE_JAVASCRIPT && str_ends(name, "Sync")
				 ? str_take(name, name.len - strlen("Sync"))
				 : name);
	const char *symbol = builtin_canonical(s->language, buf_cstr(&dotted));
	return symbol[0] == '=' ? value_literal(s->pool, symbol + 1) : value_symbol(s->pool, symbol);
}

static const struct value *look_up(struct scanner *s, struct str name)
{
	const struct value *value = scanner_variable(s, name)->value;
	if (value)
		return value;
	vec_each(module, &s->open_modules) {
		value = resolve(s, *module, name);
		if (value->symbol && builtin_find(s->language, str_of(value->symbol)))
			return value;
	}
	return resolve(s, "", name);
}

static const struct value *field_of(struct scanner *s, const struct items *fields, struct str name)
{
	if (pool_spend(s->pool, fields->len))
		vec_each(field, fields)
			if (field->name.len && str_equal(field->name, name))
				return field->value;
	return &value_unknown;
}

static const struct value *environment(struct scanner *s, struct str name)
{
	for (size_t i = 0; i < name.len; i++)
		if (!is_name_char(name.ptr[i]))
			return &value_unknown;
	return name.len ? value_piece(s->pool, PIECE_EXPANSION, name) : &value_unknown;
}

const struct value *scan_member(struct scanner *s, const struct value *owner, struct str name)
{
	if (owner->symbol)
		return same(owner->symbol, "ENV") ? environment(s, name) : resolve(s, owner->symbol, name);
	if (owner->list)
		return field_of(s, owner->list, name);
	if (str_is(name, "parent"))
		return value_folder(s->pool, owner);
	if (str_is(name, "name"))
		return value_path(s->pool, value_base(s->pool, owner), false);
	return str_is(name, "path") ? value_text(owner) : &value_unknown;
}

const struct value *scan_index(struct scanner *s, const struct value *owner, const struct value *key)
{
	const char *name = value_constant(s->pool, key);
	long index;
	if (!name)
		return owner->list ? value_element(s->pool, owner) : &value_unknown;
	if (!str_to_long(str_of(name), &index))
		return scan_member(s, owner, str_of(name));
	if (same(owner->symbol, "ARGV")) {
		long number = index >= 0 && index < 9 ? index + has_bare_calls(s) : 0;
		return number ? environment(s, str_of(str_format(s->pool->arena, "%ld", number)))
			      : &value_unknown;
	}
	return owner->list && (size_t)index < owner->list->len ? owner->list->items[index].value
							       : &value_unknown;
}

static const struct value *run_builtin(struct scanner *s, const struct builtin *builtin,
				       struct items arguments, struct str source)
{
	const struct value *result =
		builtin ? builtin->run(s, &(struct call){ builtin, arguments, source }) : &value_unknown;
	/* A block is given what the call yields, as in Dir.glob("*") { |f| ... }. */
	vec_each(argument, &arguments) {
		struct function *function = argument->value->function;
		if (function && !function->has_run)
			function_run(s, function,
				     value_list_of(s->pool, s->language == INLINE_RUBY
								    ? value_element(s->pool, result)
								    : &value_unknown)
					     ->list);
	}
	return result;
}

const struct value *scan_apply(struct scanner *s, const struct value *callee, struct items arguments,
			       struct str source)
{
	if (!scanner_descend(s))
		return &value_unknown;
	const struct value *result =
		callee->function
			? function_run(s, callee->function, &arguments)
			: run_builtin(s,
				      callee->symbol ? builtin_find(s->language, str_of(callee->symbol))
						     : NULL,
				      arguments, source);
	s->depth--;
	return result;
}

static bool sees_bare_argument(const struct scanner *s)
{
	const struct token *next = scanner_peek(s, 0);
	if (next->kind == TOKEN_NAME)
		return !token_is(next, stoppers[s->language]);
	return next->kind == TOKEN_QUOTE || next->kind == TOKEN_NUMBER ||
	       (next->after_blank && token_is(next, "[ *") && !scanner_peek(s, 1)->after_blank);
}

/* Adds the arguments, with or without brackets, and any block. */
static void read_arguments(struct scanner *s, struct items *arguments)
{
	if (scanner_sees(s, "(")) {
		struct items listed = scan_items(s, scanner_take_group(s), true);
		vec_each(item, &listed)
			vec_push(s->pool->arena, arguments, *item);
	} else if (sees_bare_argument(s)) {
		do
			vec_push(s->pool->arena, arguments, scan_argument(s));
		while (scanner_take(s, ","));
	}
	const struct value *block = scan_block(s);
	if (block)
		vec_push(s->pool->arena, arguments, (struct item){ .value = block });
}

static const struct value *read_call(struct scanner *s, const struct value *callee, size_t first)
{
	struct items arguments = { 0 };
	read_arguments(s, &arguments);
	return scan_apply(s, callee, arguments, scanner_since(s, first));
}

static bool is_callable(const struct scanner *s, const struct value *value)
{
	return value->function || (value->symbol && builtin_find(s->language, str_of(value->symbol)));
}

/* In Ruby and Perl, naming a function calls it. */
static const struct value *call_if_bare(struct scanner *s, const struct value *value, size_t first)
{
	bool is_variable = strchr("$@%", s->tokens.items[first].text.ptr[0]);
	bool is_class = same(value->symbol, "Pathname") && scanner_sees(s, ".");
	if (!has_bare_calls(s) || is_variable || is_class || scanner_sees(s, "=> ::") ||
	    !is_callable(s, value))
		return value;
	return read_call(s, value, first);
}

static const struct builtin *find_method(struct scanner *s, const struct value *owner, struct str name)
{
	char key[MAX_SYMBOL];
	if (name.len >= sizeof key)
		return NULL;
	memcpy(key + 1, name.ptr, name.len);
	for (const char *mark = owner->is_path ? "/." : "."; *mark; mark++) {
		key[0] = *mark;
		const struct builtin *method = builtin_find(s->language, (struct str){ key, name.len + 1 });
		if (method)
			return method;
	}
	return NULL;
}

/* After the dot. */
static const struct value *read_member(struct scanner *s, const struct value *owner, size_t first)
{
	struct str name = s->tokens.items[s->in.at++].text;
	bool is_called = scanner_sees(s, "(") || has_bare_calls(s);
	const struct value *member =
		owner->symbol && is_called ? resolve(s, owner->symbol, name) : scan_member(s, owner, name);
	if (is_callable(s, member))
		return call_if_bare(s, member, first);
	const struct builtin *method = is_called ? find_method(s, owner, name) : NULL;
	if (!method && !(s->language == INLINE_RUBY && scanner_sees(s, "( { do")))
		return member;
	struct items arguments = *value_list_of(s->pool, owner)->list;
	read_arguments(s, &arguments);
	return run_builtin(s, method, arguments, scanner_since(s, first));
}

static const struct value *read_subscript(struct scanner *s, const struct value *owner, size_t first)
{
	bool is_key = scanner_sees(s, "{");
	struct range inside = scanner_take_group(s);
	const struct token *word = &s->tokens.items[inside.at];
	if (is_key && inside.end == inside.at + 1 && isalpha((unsigned char)word->text.ptr[0]))
		return scan_member(s, owner, word->text);
	bool is_slice = scanner_find(s, inside, ": .. ...") < inside.end;
	struct items keys = scan_items(s, inside, false);
	if (same(owner->symbol, "Dir"))
		return scan_apply(s, value_symbol(s->pool, "Dir.glob"), keys, scanner_since(s, first));
	if (is_slice)
		return owner->choices.len ? &value_unknown
					  : value_list_of(s->pool, value_element(s->pool, owner));
	return scan_index(s, owner, keys.len == 1 ? keys.items[0].value : &value_unknown);
}

static const struct value *read_quote(struct scanner *s)
{
	size_t first = s->in.at;
	struct range inside = scanner_take_group(s);
	const struct value *text = NULL;
	for (size_t at = inside.at; at < inside.end; at = s->tokens.items[at].close + 1) {
		const struct token *token = &s->tokens.items[at];
		const struct value *piece = value_piece(s->pool, PIECE_LITERAL, token->text);
		if (token->kind == TOKEN_HOLE) {
			struct items values = scan_items(s, (struct range){ at + 1, token->close }, false);
			piece = values.len == 1
					? value_path(s->pool, value_element(s->pool, values.items[0].value),
						     false)
					: &value_unknown;
		}
		text = text ? value_concat(s->pool, text, piece) : piece;
	}
	text = text ? text : value_literal(s->pool, "");
	if (s->tokens.items[first].quote == QUOTE_TEXT)
		return text;
	return run_builtin(s, builtin_of_quote(s->tokens.items[first].quote),
			   *value_list_of(s->pool, text)->list, scanner_since(s, first));
}

static const struct value *read_postfixes(struct scanner *s, const struct value *value, size_t first)
{
	static const char *const dots[] = { [INLINE_PYTHON] = ".",
					    [INLINE_JAVASCRIPT] = ". ?.",
					    [INLINE_RUBY] = ". &. ::",
					    [INLINE_PERL] = "-> ::" };
	for (;;) {
		const struct token *next = scanner_peek(s, 0);
		bool is_perl_key = s->language == INLINE_PERL && !next->after_blank &&
				   next[-1].kind == TOKEN_NAME && next[-1].text.ptr[0] == '$';
		if (token_is(next, dots[s->language]) && scanner_peek(s, 1)->kind == TOKEN_NAME) {
			s->in.at++;
			value = read_member(s, value, first);
		} else if (s->language == INLINE_PERL && token_is(next, "->") &&
			   scanner_peek(s, 1)->kind == TOKEN_OPEN) {
			s->in.at++;
			value = scanner_sees(s, "(") ? read_call(s, value, first)
						     : read_subscript(s, value, first);
		} else if (token_is(next, "(") && !(has_bare_calls(s) && next->after_blank)) {
			value = read_call(s, value, first);
		} else if (token_is(next, is_perl_key ? "[ {" : "[") &&
			   !(has_bare_calls(s) && next->after_blank)) {
			value = read_subscript(s, value, first);
		} else if (next->kind == TOKEN_QUOTE && s->language == INLINE_PYTHON &&
			   next[-1].kind == TOKEN_CLOSE) {
			value = value_concat(s->pool, value, read_quote(s));
		} else if (next->kind == TOKEN_QUOTE && s->language == INLINE_JAVASCRIPT && value->symbol) {
			const struct value *template = read_quote(s);
			value = scan_apply(s, value, *value_list_of(s->pool, template)->list,
					   scanner_since(s, first));
		} else {
			return value;
		}
	}
}

static const struct value *read_name(struct scanner *s)
{
	size_t first = s->in.at++;
	struct str name = s->tokens.items[first].text;
	if (s->language == INLINE_PERL && name.ptr[0] == '$' && !scanner_peek(s, 0)->after_blank &&
	    scanner_sees(s, "[ {"))
		name = str_of(str_format(s->pool->arena, "%c%.*s", scanner_sees(s, "[") ? '@' : '%',
					 STR_ARG(str_drop(name, 1))));
	return call_if_bare(s, look_up(s, name), first);
}

static const struct value *read_brackets(struct scanner *s)
{
	bool is_round = scanner_sees(s, "(");
	struct range inside = scanner_take_group(s);
	struct items items = scan_items(s, inside, false);
	bool is_sequence = items.len != 1 || scanner_find(s, inside, ", for") < inside.end;
	return is_round && !is_sequence ? items.items[0].value : value_list(s->pool, items);
}

static const struct value *read_number(struct scanner *s)
{
	struct value *number = arena_new(s->pool->arena, struct value);
	number->kind = VALUE_NUMBER;
	number->choices = value_piece(s->pool, PIECE_LITERAL, s->tokens.items[s->in.at++].text)->choices;
	return number;
}

const struct value *scan_operand(struct scanner *s)
{
	size_t first = s->in.at;
	const struct token *token = scanner_peek(s, 0);
	const struct value *value = scan_function(s);
	if (value)
		return value;
	if (token->kind == TOKEN_NAME && !token_is(token, stoppers[s->language]))
		value = read_name(s);
	else if (token->kind == TOKEN_OPEN)
		value = read_brackets(s);
	else if (token->kind == TOKEN_QUOTE)
		value = read_quote(s);
	else if (token->kind == TOKEN_NUMBER)
		value = read_number(s);
	else
		return &value_unknown;
	/* What follows a block starts another statement. */
	return token_is(token, "{") && !scanner_sees(s, ".") ? value : read_postfixes(s, value, first);
}
