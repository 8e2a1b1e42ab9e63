/* Statements, arguments, loops and patterns. */
#include "shell/inline_scanner.h"

#define DECLARERS "const let var my our"

/* Keywords that say nothing about the value after them. */
static const char *const fillers[] = {
	[INLINE_PYTHON] = "elif else while try except finally with async assert",
	[INLINE_JAVASCRIPT] = "else while do try finally export default",
	[INLINE_RUBY] = "elsif else unless while until then do end begin rescue ensure",
	[INLINE_PERL] = "elsif else unless while until do",
};

static void bind_name(struct scanner *s, const struct token *name, const struct value *value)
{
	if (name->kind != TOKEN_NAME)
		return;
	if (s->language == INLINE_PYTHON || (name > s->tokens.items && token_is(name - 1, DECLARERS)))
		scanner_set_local(s, name->text, value);
	else
		scanner_variable(s, name->text)->value = value;
}

static void bind_fields(struct scanner *s, struct range fields, const struct value *value)
{
	for (size_t end; fields.at < fields.end; fields.at = end + 1) {
		end = scanner_find(s, fields, ",");
		const struct token *field = &s->tokens.items[fields.at];
		if (field->kind != TOKEN_NAME)
			continue;
		bool is_renamed = token_is(field + 1, ": as");
		struct range target = is_renamed ? (struct range){ fields.at + 2, end }
						 : (struct range){ fields.at, fields.at + 1 };
		scan_bind(s, target, scan_member(s, value, field->text));
	}
}

static void bind_positions(struct scanner *s, struct range targets, const struct value *value)
{
	for (size_t position = 0, end; targets.at < targets.end; targets.at = end + 1, position++) {
		end = scanner_find(s, targets, ",");
		const struct value *key = value_literal(s->pool, str_format(s->pool->arena, "%zu", position));
		scan_bind(s, (struct range){ targets.at, end }, scan_index(s, value, key));
	}
}

void scan_bind(struct scanner *s, struct range pattern, const struct value *value)
{
	while (pattern.at < pattern.end && token_is(&s->tokens.items[pattern.at], DECLARERS))
		pattern.at++;
	if (pattern.at >= pattern.end || !scanner_descend(s))
		return;
	const struct token *first = &s->tokens.items[pattern.at];
	struct range inside = { pattern.at + 1, first->close };
	if (scanner_find(s, pattern, ",") < pattern.end && !s->pool->is_spent)
		bind_positions(s, pattern, value);
	else if (token_is(first, "{"))
		bind_fields(s, inside, value);
	else if (first->kind == TOKEN_OPEN)
		bind_positions(s, inside, value);
	else
		bind_name(s, first, value);
	s->depth--;
}

/* Several values with commas between them make a list. */
static const struct value *read_values(struct scanner *s)
{
	const struct value *first = scan_expression(s);
	if (!scanner_sees(s, ","))
		return first;
	const struct value *list = value_list_of(s->pool, first);
	while (scanner_take(s, ","))
		vec_push(s->pool->arena, list->list, (struct item){ .value = scan_expression(s) });
	return list;
}

/* Perl: `for my $f (...)`, `for (...)` and `... for LIST`. */
static void read_perl_loop(struct scanner *s)
{
	scanner_take(s, "my our");
	bool is_named = scanner_peek(s, 0)->kind == TOKEN_NAME && scanner_peek(s, 0)->text.ptr[0] == '$' &&
			token_is(scanner_peek(s, 1), "(");
	struct str name = is_named ? s->tokens.items[s->in.at++].text : str_of("$_");
	struct items items = { 0 };
	value_flatten(s->pool, read_values(s), &items);
	scanner_variable(s, name)->value = value_element(s->pool, value_list(s->pool, items));
}

/* `a, b in LIST`, up to the end of the list. */
static void read_iteration(struct scanner *s)
{
	struct range pattern = { s->in.at,
				 scanner_find(s, s->in, s->language == INLINE_JAVASCRIPT ? "in of" : "in") };
	if (pattern.end == s->in.end || !token_is(&s->tokens.items[pattern.end], "in of"))
		return;
	s->in.at = pattern.end + 1;
	bool gives_keys = s->language == INLINE_JAVASCRIPT && token_is(&s->tokens.items[pattern.end], "in");
	const struct value *all = read_values(s);
	scan_bind(s, pattern, gives_keys || all->choices.len ? &value_unknown : value_element(s->pool, all));
}

/* After `for`. A loop's body is walked once, with its variable standing for every item. */
static void read_loop(struct scanner *s)
{
	scanner_take(s, "await");
	if (s->language == INLINE_PERL) {
		read_perl_loop(s);
	} else if (s->language == INLINE_JAVASCRIPT && scanner_sees(s, "(")) {
		struct range header = scanner_take_group(s), outer = s->in;
		s->in = header;
		read_iteration(s);
		scan_items(s, s->in, false);
		s->in = outer;
	} else {
		read_iteration(s);
	}
}

/* Python's comprehensions and Perl's `unlink for LIST` have their loops after the body. */
static const struct value *read_trailing_loops(struct scanner *s, size_t loop)
{
	struct range body = { s->in.at, loop };
	struct shadow narrowing = { 0 };
	for (s->in.at = loop; scanner_take(s, "for foreach");)
		read_loop(s);
	if (scanner_take(s, "if"))
		narrowing = scan_narrow(s, s->in);
	struct items items = scan_items(s, body, false);
	shadow_lift(narrowing);
	if (narrowing.variable)
		s->in.at = s->in.end;
	return items.len == 1 ? items.items[0].value : &value_unknown;
}

static bool read_multiple_assignment(struct scanner *s)
{
	size_t count = 0;
	while (scanner_peek(s, count)->kind == TOKEN_NAME && token_is(scanner_peek(s, count + 1), ","))
		count += 2;
	if (!count || !token_is(scanner_peek(s, count + 1), "="))
		return false;
	struct range pattern = { s->in.at, s->in.at + count + 1 };
	s->in.at = pattern.end + 1;
	scan_bind(s, pattern, read_values(s));
	return true;
}

/* `name: Type = value` */
static bool read_annotated(struct scanner *s)
{
	const struct token *name = scanner_peek(s, 0);
	if (name->kind != TOKEN_NAME || !token_is(scanner_peek(s, 1), ":") ||
	    token_is(name, fillers[INLINE_PYTHON]))
		return false;
	size_t sign = scanner_find(s, s->in, "=");
	if (sign == s->in.end || !token_is(&s->tokens.items[sign], "="))
		return false;
	s->in.at = sign + 1;
	bind_name(s, name, scan_expression(s));
	return true;
}

static const struct token *token_before(const struct scanner *s)
{
	static const struct token start = { .kind = TOKEN_NEWLINE };
	return s->in.at ? &s->tokens.items[s->in.at - 1] : &start;
}

static bool starts_statement(const struct scanner *s)
{
	return token_before(s)->kind == TOKEN_NEWLINE || token_is(token_before(s), ";");
}

static bool may_precede_loop(const struct scanner *s)
{
	const struct token *before = token_before(s);
	if (s->language != INLINE_PERL)
		return s->language == INLINE_PYTHON && before->kind == TOKEN_OPEN;
	bool after_block = before->kind == TOKEN_CLOSE && str_is(before->text, "}");
	return (before->kind == TOKEN_OPEN || after_block || starts_statement(s)) &&
	       !scanner_sees(s, "{ if elsif else unless while until sub");
}

/* The index of a `for` that comes after its body, or 0. */
static size_t find_trailing_loop(struct scanner *s)
{
	if (!may_precede_loop(s))
		return 0;
	size_t loop = scanner_find(s, s->in, "for foreach");
	return loop > s->in.at && loop < s->in.end && token_is(&s->tokens.items[loop], "for foreach") ? loop
												      : 0;
}

/* Reads a statement that has no value; false if none comes next. */
static bool read_statement(struct scanner *s)
{
	if (scanner_peek(s, 0)->kind != TOKEN_NAME)
		return false;
	if (scanner_take(s, "for foreach")) {
		read_loop(s);
	} else if (scanner_take(s, "return")) {
		s->returned = scan_expression(s);
	} else if (scanner_take(s, "if")) {
		scan_if(s);
	} else if (!scanner_take(s, fillers[s->language]) && !scan_import(s)) {
		return starts_statement(s) && s->language != INLINE_JAVASCRIPT &&
		       (read_multiple_assignment(s) || (s->language == INLINE_PYTHON && read_annotated(s)));
	}
	return true;
}

/* The `name:` of a field, the `name =>` of an option, or the `name=` of a keyword argument. */
static struct str take_label(struct scanner *s, bool is_call)
{
	const struct token *label = scanner_peek(s, 0);
	bool is_quoted =
		label->kind == TOKEN_QUOTE && label->close == s->in.at + 2 && label[1].kind == TOKEN_TEXT;
	static const char *const signs[] = {
		[INLINE_PYTHON] = "=", [INLINE_JAVASCRIPT] = ":", [INLINE_RUBY] = ": =>", [INLINE_PERL] = "=>"
	};
	bool is_key = s->language == INLINE_PYTHON && is_quoted;
	if (!is_quoted && (label->kind != TOKEN_NAME || (s->language == INLINE_PYTHON && !is_call)))
		return str_of("");
	if (!token_is(scanner_peek(s, is_quoted ? 3 : 1), is_key ? ":" : signs[s->language]))
		return str_of("");
	s->in.at += is_quoted ? 4 : 2;
	return label[is_quoted].text;
}

struct item scan_argument(struct scanner *s)
{
	struct str name = take_label(s, true);
	scanner_take(s, "* & ...");
	return (struct item){ name, scan_expression(s) };
}

static void add_spread(struct scanner *s, struct items *items, const struct value *value)
{
	if (!value->list || !pool_spend(s->pool, value->list->len)) {
		vec_push(s->pool->arena, items, (struct item){ .value = value_element(s->pool, value) });
		return;
	}
	vec_each(item, value->list)
		vec_push(s->pool->arena, items, *item);
}

/* False if nothing that has a value comes next. */
static bool read_item(struct scanner *s, struct items *items, bool is_call)
{
	size_t loop = find_trailing_loop(s);
	if (loop) {
		const struct value *each = read_trailing_loops(s, loop);
		vec_push(s->pool->arena, items,
			 (struct item){ .value = is_call ? value_list_of(s->pool, each) : each });
		return true;
	}
	struct str name = take_label(s, is_call);
	size_t start = s->in.at;
	if (!name.len && read_statement(s))
		return false;
	if (scanner_take(s, "* ...")) {
		add_spread(s, items, scan_expression(s));
		return true;
	}
	const struct value *value = scan_expression(s);
	if (s->in.at > start)
		vec_push(s->pool->arena, items, (struct item){ name, value });
	return s->in.at > start;
}

struct items scan_items(struct scanner *s, struct range range, bool is_call)
{
	struct items items = { 0 };
	if (!scanner_descend(s))
		return items;
	struct range outer = s->in;
	for (s->in = range; s->in.at < s->in.end;) {
		size_t start = s->in.at;
		bool is_separator = scanner_peek(s, 0)->kind == TOKEN_NEWLINE || scanner_sees(s, ", ;");
		if (!is_separator && read_item(s, &items, is_call))
			continue;
		if (s->in.at > start)
			continue;
		/* A sign that is not understood changes the value before it, as the colon does in a[1:]. */
		if (!is_separator && items.len)
			items.items[items.len - 1].value = &value_unknown;
		s->in.at = s->tokens.items[start].close + 1;
	}
	s->in = outer;
	s->depth--;
	return items;
}
