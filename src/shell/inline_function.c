/* The functions, lambdas and blocks that a script defines. */
#include "shell/inline_scanner.h"

#define RERUN_COST 8 /* for each token */

static const struct value *define(struct scanner *s, struct range parameters, struct range body)
{
	struct value *value = arena_new(s->pool->arena, struct value);
	value->kind = VALUE_FUNCTION;
	value->function = arena_new(s->pool->arena, struct function);
	*value->function = (struct function){ parameters, body };
	vec_push(s->pool->arena, &s->functions, value->function);
	return value;
}

static struct range take_until(struct scanner *s, size_t end)
{
	struct range range = { s->in.at, end };
	s->in.at = end;
	return range;
}

struct range scan_suite(struct scanner *s, size_t colon, unsigned indent)
{
	size_t at = colon + 1;
	for (; at < s->in.end && pool_spend(s->pool, 1); at = s->tokens.items[at].close + 1)
		if (s->tokens.items[at].kind == TOKEN_NEWLINE && s->tokens.items[at + 1].indent <= indent)
			break;
	return (struct range){ colon + 1, at };
}

/* Reads over the `end` of a Ruby body. */
static struct range take_ruby_body(struct scanner *s)
{
	size_t at = s->in.at;
	bool in_loop_header = false;
	for (int open = 1; at < s->in.end && pool_spend(s->pool, 1); at = s->tokens.items[at].close + 1) {
		const struct token *token = &s->tokens.items[at], *before = token - 1;
		bool is_first = before->kind == TOKEN_NEWLINE || token_is(before, "; = | do then else");
		in_loop_header = is_first ? token_is(token, "while until for") : in_loop_header;
		if (token_is(before, ".") || token_is(token + 1, ":"))
			continue;
		open += token_is(token, "def class module begin case") ||
			(token_is(token, "do") && !in_loop_header) ||
			(is_first && token_is(token, "if unless while until for"));
		if (token_is(token, "end") && --open == 0)
			break;
	}
	struct range body = take_until(s, at);
	scanner_take(s, "end");
	return body;
}

static struct range take_parameters(struct scanner *s)
{
	return scanner_sees(s, "(") ? scanner_take_group(s) : (struct range){ 0 };
}

static struct range take_body(struct scanner *s, unsigned indent)
{
	if (s->language == INLINE_RUBY)
		return take_ruby_body(s);
	s->in.at = scanner_find(s, s->in, s->language == INLINE_PYTHON ? ":" : "{");
	if (s->language != INLINE_PYTHON)
		return scanner_sees(s, "{") ? scanner_take_group(s) : (struct range){ 0 };
	return scanner_take(s, ":") ? take_until(s, scan_suite(s, s->in.at - 1, indent).end)
				    : (struct range){ 0 };
}

static const struct value *read_definition(struct scanner *s, unsigned indent)
{
	scanner_take(s, "*");
	const struct token *name = scanner_peek(s, 0);
	s->in.at += name->kind == TOKEN_NAME;
	struct range parameters = s->language == INLINE_RUBY && !scanner_sees(s, "(")
					  ? take_until(s, scanner_find(s, s->in, ";"))
					  : take_parameters(s);
	const struct value *function = define(s, parameters, take_body(s, indent));
	/* A method must not hide the function of its name: `def open(self)`. */
	bool is_method =
		parameters.at < parameters.end && token_is(&s->tokens.items[parameters.at], "self cls");
	if (name->kind == TOKEN_NAME && !is_method)
		scanner_variable(s, name->text)->value = function;
	return function;
}

static const struct value *read_lambda(struct scanner *s, struct range parameters)
{
	bool has_braces = s->language == INLINE_JAVASCRIPT && scanner_sees(s, "{");
	return define(s, parameters,
		      has_braces ? scanner_take_group(s) : take_until(s, scanner_find(s, s->in, ", for")));
}

const struct value *scan_function(struct scanner *s)
{
	static const char *const keywords[] = { [INLINE_PYTHON] = "def",
						[INLINE_JAVASCRIPT] = "function",
						[INLINE_RUBY] = "def",
						[INLINE_PERL] = "sub" };
	const struct token *first = scanner_peek(s, 0);
	if (scanner_take(s, keywords[s->language]))
		return read_definition(s, first->indent);
	if (s->language == INLINE_PYTHON && scanner_take(s, "lambda")) {
		struct range parameters = take_until(s, scanner_find(s, s->in, ":"));
		scanner_take(s, ":");
		return read_lambda(s, parameters);
	}
	bool has_parameters = first->kind == TOKEN_NAME || token_is(first, "(");
	if (s->language != INLINE_JAVASCRIPT || !has_parameters ||
	    !token_is(scanner_peek(s, first->close + 1 - s->in.at), "=>"))
		return NULL;
	struct range parameters =
		first->kind == TOKEN_NAME ? take_until(s, s->in.at + 1) : scanner_take_group(s);
	scanner_take(s, "=>");
	return read_lambda(s, parameters);
}

const struct value *scan_block(struct scanner *s)
{
	struct range body, parameters = { 0 };
	if (s->language == INLINE_RUBY && scanner_sees(s, "{"))
		body = scanner_take_group(s);
	else if (s->language == INLINE_RUBY && scanner_take(s, "do"))
		body = take_ruby_body(s);
	else
		return NULL;
	if (body.at < body.end && token_is(&s->tokens.items[body.at], "|")) {
		parameters = (struct range){ body.at + 1,
					     scanner_find(s, (struct range){ body.at + 1, body.end }, "|") };
		body.at = parameters.end + 1;
	}
	return define(s, parameters, body);
}

/* The argument of that name, else the one at that position, else NULL. */
static const struct value *argument_for(struct scanner *s, const struct items *arguments, struct str name,
					size_t position)
{
	if (!pool_spend(s->pool, arguments->len))
		return NULL;
	vec_each(argument, arguments)
		if (argument->name.len && str_equal(argument->name, name))
			return argument->value;
	return position < arguments->len && !arguments->items[position].name.len
		       ? arguments->items[position].value
		       : NULL;
}

static const struct value *remaining(struct scanner *s, const struct items *arguments, size_t position)
{
	struct items rest = { 0 };
	for (; position < arguments->len && pool_spend(s->pool, 1); position++)
		vec_push(s->pool->arena, &rest, arguments->items[position]);
	return rest.len ? value_list(s->pool, rest) : &value_unknown;
}

static void bind_parameter(struct scanner *s, struct range parameter, const struct items *arguments,
			   size_t position)
{
	const struct token *first = &s->tokens.items[parameter.at];
	if (token_is(first, "* ...")) {
		scanner_set_local(s, first[1].text, remaining(s, arguments, position));
		return;
	}
	const struct value *value = argument_for(s, arguments, first->text, position);
	if (!value && token_is(first + 1, "=")) {
		struct items defaults =
			scan_items(s, (struct range){ parameter.at + 2, parameter.end }, false);
		value = defaults.len ? defaults.items[0].value : NULL;
	}
	if (first->kind == TOKEN_NAME)
		scanner_set_local(s, first->text, value ? value : &value_unknown);
	else
		scan_bind(s, parameter, value ? value : &value_unknown);
}

static void bind_parameters(struct scanner *s, struct range parameters, const struct items *arguments)
{
	if (s->language == INLINE_PERL)
		scanner_set_local(s, str_of("@_"), remaining(s, arguments, 0));
	if (s->language == INLINE_RUBY && parameters.at == parameters.end && arguments->len) {
		scanner_set_local(s, str_of("_1"), arguments->items[0].value);
		scanner_set_local(s, str_of("it"), arguments->items[0].value);
	}
	for (size_t position = 0, end; parameters.at < parameters.end; parameters.at = end + 1) {
		end = scanner_find(s, parameters, ",");
		bind_parameter(s, (struct range){ parameters.at, end }, arguments, position++);
	}
}

static size_t length_of(struct range range)
{
	return range.end > range.at ? range.end - range.at : 0;
}

const struct value *function_run(struct scanner *s, struct function *function, const struct items *arguments)
{
	size_t size = length_of(function->parameters) + length_of(function->body);
	if (function->is_running || !pool_spend(s->pool, function->has_run ? size * RERUN_COST : size))
		return &value_unknown;
	function->has_run = function->is_running = true;
	const struct value *outer = s->returned;
	size_t outer_locals = s->locals.len;
	s->returned = NULL;
	bind_parameters(s, function->parameters, arguments);

	struct items values = scan_items(s, function->body, false);
	const struct value *result = s->returned  ? s->returned
				     : values.len ? values.items[values.len - 1].value
						  : &value_unknown;
	while (s->locals.len > outer_locals)
		shadow_lift(s->locals.items[--s->locals.len]);
	s->returned = outer;
	function->is_running = false;
	return result;
}
