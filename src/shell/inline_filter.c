/* Conditions on a file's name, so that `if f.endswith(".pyc")` within a listing does not stand for every
 * file. */
#include "shell/inline_scanner.h"

enum shape {
	SHAPE_WHOLE,
	SHAPE_NAME,
	SHAPE_START,
	SHAPE_END
};

/* What may come between the variable and what it is compared with; each entry is one token. */
static const struct test {
	const char *tokens[5];
	enum shape shape;
} tests[] = {
	{ { "== === in" }, SHAPE_WHOLE },
	{ { ".", "name", "== === in" }, SHAPE_NAME },
	{ { ".", "suffix", "== in" }, SHAPE_END },
	{ { ".", "endswith endsWith end_with?" }, SHAPE_END },
	{ { ".", "startswith startsWith start_with?" }, SHAPE_START },
	{ { ".", "name", ".", "endswith endsWith" }, SHAPE_END },
	{ { ".", "name", ".", "startswith startsWith" }, SHAPE_START },
};

/* Moves `range->at` past the test. */
static const struct test *take_test(const struct scanner *s, struct range *range)
{
	for (const struct test *test = tests; test < tests + COUNT_OF(tests); test++) {
		size_t count = 0;
		while (test->tokens[count] && range->at + count < range->end &&
		       token_is(&s->tokens.items[range->at + count], test->tokens[count]))
			count++;
		if (!test->tokens[count]) {
			range->at += count;
			return test;
		}
	}
	return NULL;
}

/* Walking such tokens has no effect, so it may be done twice. */
static bool holds_only_texts(struct scanner *s, struct range range)
{
	for (size_t at = range.at; at < range.end; at++) {
		const struct token *token = &s->tokens.items[at];
		bool is_text =
			token->kind == TOKEN_QUOTE ? token->quote == QUOTE_TEXT : token->kind == TOKEN_TEXT;
		if (!pool_spend(s->pool, 1) ||
		    (!is_text && token->kind != TOKEN_CLOSE && !token_is(token, "( [ { ,")))
			return false;
	}
	return range.at < range.end;
}

/* `stem` is what comes before the star that the variable ends in. */
static const struct value *reshape(struct pool *pool, const struct value *stem, enum shape shape,
				   const struct value *text)
{
	const struct value *star = value_piece(pool, PIECE_GLOB, str_of("*"));
	if (shape == SHAPE_WHOLE)
		return text;
	if (shape == SHAPE_END)
		return value_concat(pool, value_concat(pool, stem, star), text);
	const struct value *named = value_concat(pool, stem, text);
	return shape == SHAPE_NAME ? named : value_concat(pool, named, star);
}

struct shadow scan_narrow(struct scanner *s, struct range condition)
{
	struct shadow none = { 0 };
	if (condition.at >= condition.end || s->tokens.items[condition.at].kind != TOKEN_NAME)
		return none;
	struct variable *variable = scanner_variable(s, s->tokens.items[condition.at++].text);
	const struct test *test = take_test(s, &condition);
	if (!test || !variable->value || !holds_only_texts(s, condition))
		return none;
	const struct value *stem = value_without_suffix(s->pool, variable->value, "*");
	if (!stem)
		return none;
	/* What follows ** may be at any depth. */
	if (value_without_suffix(s->pool, stem, "*"))
		stem = value_concat(s->pool, variable->value, value_literal(s->pool, "/"));
	/* The start of a name can be put in only where the star is all of the name. */
	bool is_whole_name = same(value_constant(s->pool, stem), "") ||
			     (test->tokens[2] && value_without_suffix(s->pool, stem, "/"));
	if ((test->shape == SHAPE_START || test->shape == SHAPE_NAME) && !is_whole_name)
		return none;

	struct items texts = { 0 };
	value_flatten(s->pool, value_list(s->pool, scan_items(s, condition, false)), &texts);
	struct shadow narrowing = { variable, variable->value };
	variable->value =
		reshape(s->pool, stem, test->shape, value_element(s->pool, value_list(s->pool, texts)));
	return narrowing;
}

static bool split_python(struct scanner *s, struct range *condition, struct range *body)
{
	*condition = (struct range){ s->in.at, scanner_find(s, s->in, ":") };
	if (condition->end == s->in.end || !token_is(&s->tokens.items[condition->end], ":"))
		return false;
	*body = scan_suite(s, condition->end, s->tokens.items[s->in.at - 1].indent);
	return true;
}

static bool split_javascript(struct scanner *s, struct range *condition, struct range *body)
{
	if (!scanner_sees(s, "("))
		return false;
	*condition = (struct range){ s->in.at + 1, scanner_peek(s, 0)->close };
	*body = (struct range){ condition->end + 1, s->in.end };
	body->at += body->at < body->end && s->tokens.items[body->at].kind == TOKEN_NEWLINE;
	const struct token *first = &s->tokens.items[body->at];
	body->end = body->at < body->end && token_is(first, "{") ? first->close + 1
								 : scanner_find(s, *body, "else");
	return true;
}

static bool only_continues(const struct scanner *s, struct range body)
{
	while (body.at < body.end &&
	       (s->tokens.items[body.at].kind == TOKEN_NEWLINE || token_is(&s->tokens.items[body.at], "{")))
		body.at++;
	return body.at < body.end && token_is(&s->tokens.items[body.at], "continue");
}

void scan_if(struct scanner *s)
{
	struct range condition, body;
	if (s->language == INLINE_PYTHON
		    ? !split_python(s, &condition, &body)
		    : s->language != INLINE_JAVASCRIPT || !split_javascript(s, &condition, &body))
		return;
	if (token_is(&s->tokens.items[condition.at], "not !") && only_continues(s, body)) {
		scan_narrow(s, (struct range){ condition.at + 1, condition.end });
		return;
	}
	/* What comes before the first `and` must hold, unless an `or` offers another way. */
	size_t conjunction = scanner_find(s, condition, "or || ?") == condition.end
				     ? scanner_find(s, condition, "and &&")
				     : condition.end;
	struct shadow narrowing = scan_narrow(s, (struct range){ condition.at, conjunction });
	if (!narrowing.variable)
		return;
	scan_items(s, (struct range){ conjunction + 1, condition.end }, false);
	scan_items(s, body, false);
	shadow_lift(narrowing);
	s->in.at = body.end;
}
