#include "imports/php.h"

#include <ctype.h>
#include <strings.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/path.h"
#include "imports/names.h"
#include "imports/tokens.h"

/* Names are complete and have no leading backslash. A function is declared as "name()". */
enum {
	USE,
	QUALIFIED,
	BARE,
	REQUIRE,
	REQUIRE_BESIDE
};

struct alias {
	struct str name;
	const char *target;
};

struct reader {
	struct lexer *lexer;
	struct tokens tokens;
	struct mentions mentions;
	VEC(struct alias) aliases;
	const char *namespace; /* with its last backslash, or "" */
	size_t depth, top; /* of braces: now, and at the top of the namespace */
	size_t type_depth; /* inside the outermost open class; 0 outside */
	bool in_attribute;
};

static bool equal_ignoring_case(struct str a, struct str b)
{
	return a.len == b.len && strncasecmp(a.ptr, b.ptr, a.len) == 0;
}

static struct str lowered(struct arena *arena, struct str name)
{
	char *lower = str_dup(arena, name);
	for (char *at = lower; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return str_of(lower);
}

static bool accept_keyword(struct tokens *t, const char *keyword)
{
	bool found = t->now.kind == TOKEN_WORD && equal_ignoring_case(t->now.text, str_of(keyword));
	if (found)
		tokens_next(t);
	return found;
}

static void declare(struct reader *r, struct str name, const char *suffix)
{
	struct arena *arena = r->lexer->arena;
	if (name.len)
		lexer_declare(r->lexer, lowered(arena, str_of(str_format(arena, "%s%.*s%s", r->namespace,
									 STR_ARG(name), suffix))));
}

static void read_namespace(struct reader *r)
{
	struct str name = str_take(tokens_word(&r->tokens), KB);
	r->namespace = name.len ? str_format(r->lexer->arena, "%.*s\\", STR_ARG(name)) : "";
	r->top = r->depth + token_is(r->tokens.now, "{");
	r->aliases.len = 0;
	declare(r, str_of("*"), "");
}

static const char *read_use_suffix(struct tokens *t, const char *otherwise)
{
	return accept_keyword(t, "function") ? "()" : accept_keyword(t, "const") ? "" : otherwise;
}

static void read_use(struct reader *r)
{
	struct arena *arena = r->lexer->arena;
	struct tokens *t = &r->tokens;
	const char *all = read_use_suffix(t, ""), *prefix = "";
	while (t->now.kind == TOKEN_WORD) {
		const char *suffix = read_use_suffix(t, all), *at = t->now.text.ptr;
		struct str name = tokens_word(t);
		str_skip(&name, "\\");
		if (tokens_accept(t, "\\") && tokens_accept(t, "{")) {
			prefix = str_format(arena, "%.*s\\", STR_ARG(str_take(name, KB)));
			continue;
		}
		const char *target = str_format(arena, "%s%.*s", prefix, STR_ARG(name)),
			   *last = strrchr(target, '\\');
		struct str alias =
			accept_keyword(t, "as") ? tokens_word(t) : str_of(last ? last + 1 : target);
		vec_push(arena, &r->aliases, { alias, target });
		if (name.len)
			lexer_import(r->lexer, at, str_of(target))->member = suffix;
		if (!tokens_accept(t, ","))
			break;
	}
	if (*prefix)
		tokens_accept(t, "}");
}

/* Reads __DIR__, dirname(__FILE__) or dirname(__DIR__, 2) as a count of folders up; -1 for the file. */
static bool read_folder(struct tokens *t, long *up)
{
	size_t calls = 0;
	while ((accept_keyword(t, "dirname") || accept_keyword(t, "\\dirname")) && tokens_accept(t, "("))
		calls++;
	*up = -token_is(t->now, "__FILE__");
	if (!tokens_accept(t, "__DIR__") && !tokens_accept(t, "__FILE__"))
		return false;
	for (; calls; calls--) {
		long levels = 1;
		if (tokens_accept(t, ",") && str_to_long(t->now.text, &levels))
			tokens_next(t);
		if (levels > 64 || !tokens_accept(t, ")"))
			return false;
		*up += levels;
	}
	return *up >= 0 && tokens_accept(t, ".");
}

static void read_require(struct reader *r)
{
	struct tokens t = r->tokens;
	long up = 0;
	tokens_accept(&t, "(");
	bool beside = t.now.kind != TOKEN_STRING;
	if ((beside && !read_folder(&t, &up)) || t.now.kind != TOKEN_STRING)
		return;
	struct str name = t.now.text;
	tokens_next(&t);
	if (token_is(t.now, ".") || str_contains(name, "$") || (beside && !str_skip(&name, "/")) || !name.len)
		return;
	struct buf path = { .arena = r->lexer->arena };
	while (up-- > 0)
		buf_puts(&path, "../");
	buf_add(&path, name);
	lexer_import(r->lexer, name.ptr, buf_str(&path))->kind = beside ? REQUIRE_BESIDE : REQUIRE;
}

/* What stands for the first part of `*name`, which loses that part if an import gives it. */
static const char *expand(const struct reader *r, struct str *name)
{
	struct str first;
	str_cut(*name, "\\", &first, NULL);
	if (str_skip(name, "\\"))
		return "";
	if (str_skip(name, "namespace\\"))
		return r->namespace;
	vec_each(alias, &r->aliases) {
		if (equal_ignoring_case(alias->name, first)) {
			*name = str_drop(*name, first.len);
			return alias->target;
		}
	}
	return r->namespace;
}

static void read_name(struct reader *r)
{
	struct tokens *t = &r->tokens;
	struct token before = t->before;
	struct str name = tokens_word(t);
	const char *at = name.ptr;
	bool listed = token_is(before, "(") || token_is(before, ",");
	if ((listed && token_is(t->now, ":")) || token_is(t->now, "=") ||
	    (token_is(before, "case") && token_is(t->now, ";")))
		return;
	bool call = token_is(t->now, "(") && !token_is(before, "new") && !r->in_attribute;
	bool qualified = str_contains(name, "\\");
	if (!qualified && !call && !names_is_capital(name) && !token_is(t->now, "::") &&
	    t->now.kind != TOKEN_OTHER && !str_among(before.text, "new extends implements instanceof use"))
		return;
	const char *prefix = expand(r, &name);
	if (name.len)
		vec_push(r->lexer->arena, &r->mentions.all,
			 { str_of(str_format(r->lexer->arena, "%s%.*s", prefix, STR_ARG(name))), at,
			   call ? "()" : "", qualified ? QUALIFIED : BARE });
}

static void read_type(struct reader *r)
{
	struct tokens *t = &r->tokens;
	if (!r->type_depth)
		r->type_depth = r->depth + 1;
	if (!str_among(t->now.text, "extends implements"))
		declare(r, tokens_word(t), "");
}

static void read_word(struct reader *r)
{
	struct tokens *t = &r->tokens;
	if (token_is(t->before, "->") || token_is(t->before, "::")) {
		tokens_next(t);
	} else if (!r->depth && accept_keyword(t, "namespace")) {
		read_namespace(r);
	} else if (r->depth == r->top && accept_keyword(t, "use")) {
		read_use(r);
	} else if (accept_keyword(t, "function")) {
		tokens_accept(t, "&");
		struct str name = tokens_word(t);
		if (!r->type_depth)
			declare(r, name, "()");
	} else if (!r->type_depth && accept_keyword(t, "const")) {
		declare(r, tokens_word(t), "");
	} else if (str_among(t->now.text, "class interface trait enum")) {
		tokens_next(t);
		if (!token_is(t->now, ":"))
			read_type(r);
	} else if (str_among(t->now.text, "require require_once include include_once")) {
		tokens_next(t);
		read_require(r);
	} else {
		read_name(r);
	}
}

static void read_mark(struct reader *r, struct token mark)
{
	if (token_is(mark, "{")) {
		r->depth++;
	} else if (token_is(mark, "}") && r->depth) {
		if (r->depth-- == r->type_depth)
			r->type_depth = 0;
	} else if (token_is(mark, "#[") || token_is(mark, "]")) {
		r->in_attribute = token_is(mark, "#[");
	}
}

void php_lex(struct lexer *lexer)
{
	struct reader r = { lexer, tokens_open(DIALECT_PHP, lexer->text), .namespace = "" };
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

static void resolve_require(struct resolver *resolver, const struct import *import)
{
	struct arena *arena = resolver->arena;
	size_t file =
		resolver_find(resolver, path_normalize(arena, path_join(arena, resolver->dir, import->name)));
	if (file == GRAPH_NONE && import->kind == REQUIRE)
		file = resolver_find(resolver, path_normalize(arena, import->name));
	if (file == GRAPH_NONE)
		resolver_external(resolver, import, import->name);
	resolver_edge(resolver, import, file);
}

static const char *declared_as(struct arena *arena, const char *name, const char *suffix)
{
	return lowered(arena, str_of(str_format(arena, "%s%s", name, suffix))).ptr;
}

static void resolve_name(struct resolver *resolver, const struct import *import)
{
	struct arena *arena = resolver->arena;
	const char *last = strrchr(import->name, '\\');
	if (names_reach(resolver, import, declared_as(arena, import->name, import->member)))
		return;
	if (import->kind == BARE) {
		/* A function that the namespace lacks is the global one. */
		if (last && *import->member)
			names_reach(resolver, import, declared_as(arena, last + 1, import->member));
	} else if ((last || import->kind == USE) &&
		   !resolver_declarers(resolver, declared_as(arena, import->name, "\\*")).len) {
		resolver_external(resolver, import, import->name);
	}
}

void php_resolve(struct resolver *resolver, const struct import *import)
{
	if (import->kind == REQUIRE || import->kind == REQUIRE_BESIDE)
		resolve_require(resolver, import);
	else
		resolve_name(resolver, import);
}
