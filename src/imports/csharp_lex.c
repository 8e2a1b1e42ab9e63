#include "imports/csharp.h"

#include "base/file.h"
#include "imports/names.h"
#include "imports/tokens.h"

#define MAX_NAMESPACES 16

struct reader {
	struct lexer *lexer;
	struct tokens tokens;
	struct mentions mentions;
	const char *namespaces[MAX_NAMESPACES + 1];
	size_t nested; /* the open namespaces */
	size_t depth; /* of the braces inside the last of them */
	size_t brackets;
	const char *type_follows; /* the place of the parenthesis of the last typeof */
	bool delegate; /* the next name before a parenthesis is that of a type */
};

static void declare(struct reader *r, struct str name)
{
	lexer_declare(r->lexer, str_of(names_join(r->lexer->arena, r->namespaces[r->nested], name)));
}

static void mention(struct reader *r, const char *at, struct str name, bool firm)
{
	vec_push(r->lexer->arena, &r->mentions.all,
		 { name, at, r->namespaces[r->nested], CSHARP_MENTION, firm });
}

static struct str read_qualified(struct reader *r)
{
	struct str name = tokens_name(r->lexer->arena, &r->tokens, ".");
	return tokens_accept(&r->tokens, "::") ? tokens_name(r->lexer->arena, &r->tokens, ".") : name;
}

/* Passes `<...>` if that is a list of types, and counts them. */
static size_t skip_type_arguments(struct tokens *ahead)
{
	if (!token_is(ahead->now, "<"))
		return 0;
	struct tokens t = *ahead;
	size_t depth = 0, count = 1;
	for (size_t seen = 0; seen < 100; seen++, tokens_next(&t)) {
		if (t.now.kind != TOKEN_WORD && !str_among(t.now.text, "< > , . ? [ ] ( ) ::"))
			break;
		if (token_is(t.now, "<") || token_is(t.now, "(") || token_is(t.now, "["))
			depth++;
		else if (token_is(t.now, ",") && depth == 1)
			count++;
		else if (str_among(t.now.text, "> ) ]") && --depth == 0) {
			if (!tokens_accept(&t, ">"))
				break;
			*ahead = t;
			return count;
		}
	}
	return 0;
}

/* Result and Result<T> are different types, often in different files. */
static struct str with_arity(struct reader *r, struct str name, size_t arity)
{
	return arity ? str_of(str_format(r->lexer->arena, "%.*s`%zu", STR_ARG(name), arity)) : name;
}

static void read_using(struct reader *r, bool global)
{
	struct tokens *t = &r->tokens;
	const char *at = t->now.text.ptr;
	int kind = global ? CSHARP_GLOBAL_USING : CSHARP_USING;
	if (tokens_accept(t, "static"))
		kind = CSHARP_USING_TYPE;
	struct str name = read_qualified(r);
	if (tokens_accept(t, "=")) {
		names_hide(r->lexer->arena, &r->mentions.types, name);
		name = read_qualified(r);
		kind = CSHARP_USING_TYPE;
	}
	struct tokens ahead = *t;
	name = with_arity(r, name, skip_type_arguments(&ahead));
	if (!name.len || !token_is(ahead.now, ";"))
		return;
	struct import *import = lexer_import(r->lexer, at, name);
	import->kind = kind;
	import->member = r->namespaces[r->nested];
	if (kind == CSHARP_GLOBAL_USING)
		lexer_declare(r->lexer, str_of(CSHARP_HAS_GLOBAL_USINGS));
}

static void read_namespace(struct reader *r)
{
	struct str name = str_take(read_qualified(r), KB);
	if (!name.len || r->nested == MAX_NAMESPACES)
		return;
	r->namespaces[r->nested + 1] = names_join(r->lexer->arena, r->namespaces[r->nested], name);
	r->nested++;
	declare(r, str_of("*"));
	tokens_accept(&r->tokens, "{");
}

static void define_type(struct reader *r, struct str name)
{
	if (!r->depth)
		declare(r, name);
	names_hide(r->lexer->arena, &r->mentions.types, name);
}

static void read_type(struct reader *r)
{
	struct tokens *t = &r->tokens;
	if (t->now.kind != TOKEN_WORD || str_among(t->now.text, "class struct where in is as with"))
		return;
	struct str name = tokens_word(t);
	define_type(r, with_arity(r, name, skip_type_arguments(t)));
}

/* Whether a type has just ended, so that a name which follows is being defined. */
static bool ends_type(struct token token)
{
	if (token.kind != TOKEN_WORD)
		return token_is(token, ">") || token_is(token, "]");
	return !str_among(token.text,
			  "new return is as in out ref case await throw else not and or when yield static "
			  "public private protected internal readonly const override virtual abstract "
			  "sealed async event operator this params select where partial unsafe extern "
			  "required volatile using");
}

/* A bare name before a parenthesis: a method, unless it is a delegate. */
static void read_signature(struct reader *r, struct token before, struct str name, struct str type,
			   struct token first)
{
	if (token_is(first, "this") && (ends_type(before) || token_is(before, "?") || token_is(before, ")")))
		declare(r, names_member(r->lexer->arena, name));
	if (r->delegate)
		define_type(r, type);
	r->delegate = false;
}

static bool is_type_position(const struct reader *r, struct token before, struct token after)
{
	return token_is(before, "new") || token_is(before, "<") || before.text.ptr == r->type_follows ||
	       after.kind == TOKEN_WORD || token_is(after, "?");
}

static void read_name(struct reader *r)
{
	struct arena *arena = r->lexer->arena;
	struct token before = r->tokens.before;
	const char *at = r->tokens.now.text.ptr;
	struct str name = read_qualified(r);
	struct tokens ahead = r->tokens;
	size_t arity = skip_type_arguments(&ahead);
	struct str type = with_arity(r, name, arity);
	bool qualified = str_contains(name, "."), member = token_is(before, ".");
	bool attribute = r->brackets && str_among(before.text, "[ , :");
	bool call = !token_is(before, "new") && tokens_accept(&ahead, "(");
	if (call && (qualified || member))
		mention(r, at, names_member(arena, names_last_part(name)), true);
	if (str_is(name, "typeof"))
		r->type_follows = r->tokens.now.text.ptr;
	if (member || (!qualified && !names_is_capital(name)))
		return;
	if (attribute)
		mention(r, at, str_of(str_format(arena, "%.*sAttribute", STR_ARG(name))), true);

	if (qualified)
		mention(r, at, type, token_is(before, "new"));
	else if (call && !attribute && !token_is(before, ":"))
		read_signature(r, before, name, type, ahead.now);
	else if (!arity && (ends_type(before) || token_is(before, "?")) &&
		 str_among(ahead.now.text, "{ => = ; , )"))
		names_hide(arena, &r->mentions.values, name);
	else if (!token_is(ahead.now, "="))
		mention(r, at, type, arity || is_type_position(r, before, ahead.now));
}

static void read_word(struct reader *r)
{
	struct tokens *t = &r->tokens;
	bool global = token_is(t->before, "global");
	if (!r->depth && tokens_accept(t, "using"))
		read_using(r, global);
	else if (!r->depth && tokens_accept(t, "namespace"))
		read_namespace(r);
	else if (tokens_accept(t, "delegate"))
		r->delegate = t->now.kind == TOKEN_WORD;
	else if (!token_is(t->before, ".") && str_among(t->now.text, "class struct interface enum record")) {
		tokens_next(t);
		read_type(r);
	} else
		read_name(r);
}

static void read_mark(struct reader *r, struct token mark)
{
	if (token_is(mark, "{"))
		r->depth++;
	else if (token_is(mark, "}") && r->depth)
		r->depth--;
	else if (token_is(mark, "}") && r->nested)
		r->nested--;
	else if (token_is(mark, "["))
		r->brackets++;
	else if (token_is(mark, "]") && r->brackets)
		r->brackets--;
}

void csharp_lex(struct lexer *lexer)
{
	struct reader r = { lexer, tokens_open(DIALECT_CSHARP, lexer->text), .namespaces = { "" } };
	while (r.tokens.now.kind != TOKEN_END) {
		if (r.tokens.now.kind == TOKEN_WORD) {
			read_word(&r);
		} else {
			read_mark(&r, r.tokens.now);
			tokens_next(&r.tokens);
		}
	}
	names_import(lexer, &r.mentions);
}
