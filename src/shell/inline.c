/* The scanner's cursor and variables. */
#include "shell/inline_scanner.h"

#define MAX_DEPTH 200
#define RATION_FACTOR 4
#define RATION_EXTRA ((size_t)256 << 10)

const struct token *scanner_peek(const struct scanner *s, size_t ahead)
{
	return &s->tokens.items[s->in.at + ahead < s->in.end ? s->in.at + ahead : s->tokens.len - 1];
}

bool scanner_sees(const struct scanner *s, const char *texts)
{
	return token_is(scanner_peek(s, 0), texts);
}

bool scanner_take(struct scanner *s, const char *texts)
{
	bool found = scanner_sees(s, texts);
	s->in.at += found;
	return found;
}

struct range scanner_take_group(struct scanner *s)
{
	struct range inside = { s->in.at + 1, s->tokens.items[s->in.at].close };
	s->in.at = inside.end + 1;
	return inside;
}

size_t scanner_find(struct scanner *s, struct range range, const char *texts)
{
	size_t at = range.at;
	for (; at < range.end && pool_spend(s->pool, 1); at = s->tokens.items[at].close + 1) {
		const struct token *token = &s->tokens.items[at];
		if (token->kind == TOKEN_NEWLINE || token_is(token, ";") || token_is(token, texts))
			break;
	}
	return at < range.end ? at : range.end;
}

struct str scanner_since(const struct scanner *s, size_t first)
{
	struct str start = s->tokens.items[first].text, last = s->tokens.items[s->in.at - 1].text;
	return (struct str){ start.ptr, (size_t)(last.ptr + last.len - start.ptr) };
}

bool scanner_descend(struct scanner *s)
{
	if (s->depth == MAX_DEPTH) {
		s->pool->is_spent = true;
		return false;
	}
	s->depth++;
	return true;
}

struct variable *scanner_variable(struct scanner *s, struct str name)
{
	void **variable = table_put(s->pool->arena, &s->variables, name);
	if (!*variable)
		*variable = arena_new(s->pool->arena, struct variable);
	return *variable;
}

void scanner_set_local(struct scanner *s, struct str name, const struct value *value)
{
	struct variable *variable = scanner_variable(s, name);
	vec_push(s->pool->arena, &s->locals, (struct shadow){ variable, variable->value });
	variable->value = value;
}

void shadow_lift(struct shadow shadow)
{
	if (shadow.variable)
		shadow.variable->value = shadow.before;
}

struct inline_acts inline_scan(struct arena *arena, enum inline_language language, struct str code)
{
	struct scanner s = {
		.pool = { { arena, RATION_FACTOR * code.len + RATION_EXTRA } },
		.language = language,
		.tokens = inline_lex(arena, language, code),
	};
	scan_items(&s, (struct range){ 0, s.tokens.len - 1 }, false);

	/* What was never seen to be called may be called all the same. */
	for (size_t i = 0; i < s.functions.len; i++)
		if (!s.functions.items[i]->has_run)
			function_run(&s, s.functions.items[i], &(struct items){ 0 });
	if (s.pool->is_spent)
		vec_push(arena, &s.acts,
			 (struct inline_act){ INLINE_SHELL, code, strings_of(arena, WORDS("$UNKNOWN")) });
	return s.acts;
}
