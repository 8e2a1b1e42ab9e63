/* Operators and assignments. */
#include "shell/inline_builtin.h"

enum operation {
	EITHER,
	CONDITION,
	OPAQUE,
	PUSH,
	ADD,
	DIVIDE,
	FORMAT
};

#define EVERY ~0U
#define ONLY(language) (1U << (language))

/* The first row that fits counts. A higher level binds tighter. */
static const struct infix {
	const char *texts;
	unsigned languages;
	int level;
	enum operation operation;
} infixes[] = {
	{ "?", ~ONLY(INLINE_PYTHON), 1, CONDITION },
	{ "|| ??", EVERY, 2, EITHER },
	{ "or", ONLY(INLINE_PYTHON), 2, EITHER },
	{ "//", ONLY(INLINE_PERL), 2, EITHER },
	{ "&& == === != !== < > <= >= =~ !~ .. | & ^", EVERY, 3, OPAQUE },
	{ "and in is not", ONLY(INLINE_PYTHON), 3, OPAQUE },
	{ "eq ne x", ONLY(INLINE_PERL), 3, OPAQUE },
	{ "<<", ONLY(INLINE_RUBY), 4, PUSH },
	{ ".", ONLY(INLINE_PERL), 5, ADD },
	{ "+", ~ONLY(INLINE_PERL), 5, ADD },
	{ "+ - <<", EVERY, 5, OPAQUE },
	{ "/", EVERY, 6, DIVIDE },
	{ "%", EVERY, 6, FORMAT },
	{ "* ** //", EVERY, 6, OPAQUE },
};

static const struct infix *see_infix(const struct scanner *s)
{
	const struct token *token = scanner_peek(s, 0);
	if ((token->kind != TOKEN_OPERATOR && token->kind != TOKEN_NAME) || token_is(token, ", ;"))
		return NULL;
	for (const struct infix *it = infixes; it < infixes + COUNT_OF(infixes); it++)
		if (it->languages & ONLY(s->language) && token_is(token, it->texts))
			return it;
	return NULL;
}

static const struct value *add(struct scanner *s, const struct value *left, const struct value *right)
{
	if (left->list || right->list) {
		struct items items = { 0 };
		value_flatten(s->pool, left, &items);
		value_flatten(s->pool, right, &items);
		return value_list(s->pool, items);
	}
	if (left->kind == VALUE_NUMBER || (right->kind == VALUE_NUMBER && value_text(left) == &value_unknown))
		return &value_unknown;
	return left->is_path ? value_join(s->pool, left, right, true) : value_concat(s->pool, left, right);
}

static const struct value *operate(struct scanner *s, enum operation operation, const struct value *left,
				   const struct value *right)
{
	if (operation == EITHER)
		return value_either(s->pool, left, right);
	if (operation == ADD)
		return add(s, left, right);
	if (operation == PUSH && left->list) {
		vec_push(s->pool->arena, left->list, (struct item){ .value = right });
		return left;
	}
	bool are_texts = left->kind != VALUE_NUMBER && right->kind != VALUE_NUMBER;
	if (operation == DIVIDE && are_texts)
		return value_path(s->pool, value_join(s->pool, left, right, true), true);
	if (operation == FORMAT)
		return builtin_fill(s, left, (right->list ? right : value_list_of(s->pool, right))->list);
	return &value_unknown;
}

/* NULL, having read nothing, if no assignment comes next. */
static const struct value *read_assignment(struct scanner *s)
{
	const struct token *target = scanner_peek(s, 0);
	if (target->kind != TOKEN_NAME && target->kind != TOKEN_OPEN)
		return NULL;
	const struct token *sign = scanner_peek(s, target->close + 1 - s->in.at);
	if (!token_is(sign, target->kind == TOKEN_NAME ? "= := += .= /= -= ||=" : "="))
		return NULL;
	struct range pattern = { s->in.at, target->close + 1 };
	s->in.at = pattern.end + 1;
	const struct value *value = scan_expression(s);
	if (!token_is(sign, "= :=")) {
		const struct value *before = scanner_variable(s, target->text)->value;
		enum operation operation = token_is(sign, "+= .=") ? ADD
					   : token_is(sign, "/=")  ? DIVIDE
					   : token_is(sign, "||=") ? EITHER
								   : OPAQUE;
		value = operate(s, operation, before ? before : &value_unknown, value);
	}
	if (s->language == INLINE_PERL && target->text.ptr[0] == '@' && !value->list)
		value = value_list_of(s->pool, value_element(s->pool, value));
	scan_bind(s, pattern, value);
	return value;
}

static const struct value *read_unary(struct scanner *s)
{
	bool is_changed = false, is_counted = scanner_sees(s, "++ --");
	for (;;) {
		if (scanner_take(s, "! not - + ~ ++ -- typeof"))
			is_changed = true;
		else if (!scanner_take(s, s->language == INLINE_PERL	     ? "my our local \\ &"
					  : s->language == INLINE_JAVASCRIPT ? "const let var new await async"
									     : "await"))
			break;
	}
	if (scanner_peek(s, 0)->kind == TOKEN_NAME && (token_is(scanner_peek(s, 1), "++ --") || is_counted))
		scanner_variable(s, scanner_peek(s, 0)->text)->value = &value_unknown;
	const struct value *value = read_assignment(s);
	value = value ? value : scan_operand(s);
	return scanner_take(s, "++ --") || is_changed ? &value_unknown : value;
}

static const struct value *read_branches(struct scanner *s)
{
	const struct value *first = scan_expression(s);
	return scanner_take(s, ":") ? value_either(s->pool, first, scan_expression(s)) : &value_unknown;
}

static const struct value *read_binary(struct scanner *s, int level)
{
	size_t start = s->in.at;
	const struct value *value = read_unary(s);
	for (const struct infix *infix;
	     s->in.at > start && (infix = see_infix(s)) && infix->level >= level;) {
		s->in.at++;
		if (infix->operation == CONDITION)
			value = read_branches(s);
		else
			value = operate(s, infix->operation, value, read_binary(s, infix->level + 1));
	}
	return value;
}

/* Python's `a if b else c`; the `if` of a comprehension has no `else`. */
static bool sees_conditional(struct scanner *s)
{
	if (s->language != INLINE_PYTHON || !scanner_sees(s, "if"))
		return false;
	size_t found = scanner_find(s, s->in, "else for");
	return found < s->in.end && token_is(&s->tokens.items[found], "else");
}

const struct value *scan_expression(struct scanner *s)
{
	if (!scanner_descend(s))
		return &value_unknown;
	const struct value *value = read_binary(s, 1);
	if (sees_conditional(s) && scanner_take(s, "if")) {
		read_binary(s, 1);
		value = scanner_take(s, "else") ? value_either(s->pool, value, scan_expression(s))
						: &value_unknown;
	}
	if (s->language == INLINE_PYTHON && scanner_take(s, "as") && scanner_peek(s, 0)->kind == TOKEN_NAME)
		scanner_variable(s, s->tokens.items[s->in.at++].text)->value = value;
	s->depth--;
	return value;
}
