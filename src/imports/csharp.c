#include "imports/csharp.h"

#include "base/file.h"
#include "base/path.h"
#include "imports/names.h"
#include "imports/tokens.h"

/*
 * The `member` of each import is the namespace that it stands in. A mention of ".Name" is a call, perhaps of
 * an extension method; that is declared as "Namespace..Name".
 */
enum {
	USING,
	GLOBAL_USING,
	USING_TYPE,
	MENTION
};

#define HAS_GLOBAL_USINGS "global using"
#define MAX_NAMESPACES 16

struct reader {
	struct lexer *lexer;
	struct tokens tokens;
	struct mentions mentions;
	const char *namespaces[MAX_NAMESPACES + 1];
	size_t nested; /* the open namespaces */
	size_t depth; /* of the braces inside the last of them */
	size_t brackets;
	bool delegate; /* the next name before a parenthesis is that of a type */
};

static void hide(struct reader *r, struct strings *list, struct str name)
{
	strings_add(r->lexer->arena, list, str_dup(r->lexer->arena, name));
}

static void declare(struct reader *r, struct str name)
{
	lexer_declare(r->lexer, str_of(names_join(r->lexer->arena, r->namespaces[r->nested], name)));
}

static void mention(struct reader *r, const char *at, struct str name, bool firm)
{
	vec_push(r->lexer->arena, &r->mentions.all, { name, at, r->namespaces[r->nested], MENTION, firm });
}

static struct str as_member(struct reader *r, struct str name)
{
	return str_of(str_format(r->lexer->arena, ".%.*s", STR_ARG(name)));
}

static struct str read_qualified(struct reader *r)
{
	struct str name = tokens_name(r->lexer->arena, &r->tokens, ".");
	return tokens_accept(&r->tokens, "::") ? tokens_name(r->lexer->arena, &r->tokens, ".") : name;
}

static void read_using(struct reader *r, bool global)
{
	struct tokens *t = &r->tokens;
	const char *at = t->now.text.ptr;
	int kind = tokens_accept(t, "static") ? USING_TYPE : global ? GLOBAL_USING : USING;
	struct str name = read_qualified(r);
	if (tokens_accept(t, "=")) {
		hide(r, &r->mentions.types, name);
		name = read_qualified(r);
		kind = USING_TYPE;
	}
	if (!name.len || !(token_is(t->now, ";") || token_is(t->now, "<")))
		return;
	struct import *import = lexer_import(r->lexer, at, name);
	import->kind = kind;
	import->member = r->namespaces[r->nested];
	if (kind == GLOBAL_USING)
		lexer_declare(r->lexer, str_of(HAS_GLOBAL_USINGS));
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

static void define_type(struct reader *r, struct str name)
{
	if (!r->depth)
		declare(r, name);
	hide(r, &r->mentions.types, name);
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

static void mention_call(struct reader *r, const char *at, struct str name)
{
	size_t start = name.len;
	while (start && name.ptr[start - 1] != '.')
		start--;
	mention(r, at, as_member(r, str_drop(name, start)), true);
}

static void read_name(struct reader *r)
{
	struct token before = r->tokens.before;
	const char *at = r->tokens.now.text.ptr;
	struct str name = read_qualified(r);
	struct tokens ahead = r->tokens;
	struct str type = with_arity(r, name, skip_type_arguments(&ahead));
	bool qualified = str_contains(name, "."), created = token_is(before, "new");
	bool attribute =
		r->brackets && (token_is(before, "[") || token_is(before, ",") || token_is(before, ":"));
	bool call = tokens_accept(&ahead, "(");
	if (call && !created && (qualified || token_is(before, ".")))
		mention_call(r, at, name);
	if (!name.len || token_is(before, ".") || (!qualified && !names_is_capital(name)))
		return;
	if (attribute)
		mention(r, at, str_of(str_format(r->lexer->arena, "%.*sAttribute", STR_ARG(name))), true);
	if (call && !qualified && !created && !attribute) {
		if (token_is(ahead.now, "this") &&
		    (ends_type(before) || token_is(before, "?") || token_is(before, ")")))
			declare(r, as_member(r, name));
		if (r->delegate)
			define_type(r, type);
		r->delegate = false;
		/* What is left is the base of a primary constructor, or a method. */
		if (!token_is(before, ":"))
			return;
	}
	bool typed = ends_type(before) || token_is(before, "?");
	if (!qualified && !call && typed && str_among(ahead.now.text, "{ => = ; , )"))
		hide(r, &r->mentions.values, name);
	else if (qualified || !token_is(ahead.now, "="))
		mention(r, at, type,
			created || type.len != name.len || token_is(before, "<") ||
				(!qualified && (ahead.now.kind == TOKEN_WORD || token_is(ahead.now, "?"))));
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

/* The nearest project file; "" if there is none. */
static const void *make_project(struct resolver *resolver, const char *dir)
{
	for (;; dir = path_parent(resolver->arena, dir)) {
		struct file_ids files = resolver_files_in(resolver, dir);
		vec_each(file, &files)
			if (same(path_extension(resolver_path(resolver, *file)), ".csproj"))
				return resolver_path(resolver, *file);
		if (same(dir, "."))
			return "";
	}
}

static void add_project_usings(struct resolver *resolver, struct strings *usings, const char *path)
{
	struct str text, name;
	if (!resolver_read(resolver, path, &text))
		return;
	while (str_cut(text, "<Using Include=\"", NULL, &text) && str_cut(text, "\"", &name, &text))
		strings_add(resolver->arena, usings, str_dup(resolver->arena, name));
}

static const void *make_global_usings(struct resolver *resolver, const char *project)
{
	struct arena *arena = resolver->arena;
	struct strings *usings = arena_new(arena, struct strings);
	struct file_ids files = resolver_declarers(resolver, HAS_GLOBAL_USINGS);
	vec_each(file, &files) {
		const char *dir = path_parent(arena, resolver_path(resolver, *file));
		if (!same(resolver_shared(resolver, make_project, dir), project))
			continue;
		vec_each(import, &resolver_scan(resolver, *file)->imports)
			if (import->kind == GLOBAL_USING)
				strings_add(arena, usings, import->name);
	}
	if (*project) {
		add_project_usings(resolver, usings, project);
		size_t props =
			resolver_nearest(resolver, path_parent(arena, project), "Directory.Build.props");
		if (props != GRAPH_NONE)
			add_project_usings(resolver, usings, resolver_path(resolver, props));
	}
	strings_sort(usings);
	return usings;
}

static const char *outer_namespace(struct arena *arena, const char *name)
{
	const char *dot = strrchr(name, '.');
	return dot ? str_dup(arena, (struct str){ name, (size_t)(dot - name) }) : *name ? "" : NULL;
}

/* A using may be relative to the namespaces around it. NULL if the project has no such namespace. */
static const char *used_namespace(struct resolver *resolver, const struct import *using)
{
	for (const char *scope = using->member; scope; scope = outer_namespace(resolver->arena, scope)) {
		const char *name = names_join(resolver->arena, scope, str_of(using->name));
		if (names_have_scope(resolver, name))
			return name;
	}
	return NULL;
}

static bool reach_around(struct resolver *resolver, const struct import *import)
{
	for (const char *scope = import->member; scope; scope = outer_namespace(resolver->arena, scope))
		if (names_reach_in(resolver, import, scope, str_of(import->name), 1))
			return true;
	return false;
}

/* The namespaces of the project that are open in a file. */
static const void *make_open(struct resolver *resolver, const char *path)
{
	struct arena *arena = resolver->arena;
	struct strings *open = arena_new(arena, struct strings);
	vec_each(import, &resolver_scan(resolver, graph_find(resolver->graph, path))->imports) {
		const char *name = import->kind == USING ? used_namespace(resolver, import) : NULL;
		if (name)
			strings_add(arena, open, name);
	}
	const char *project = resolver_shared(resolver, make_project, path_parent(arena, path));
	strings_add_all(arena, open, resolver_shared(resolver, make_global_usings, project));
	strings_sort(open);
	return open;
}

static void resolve_mention(struct resolver *resolver, const struct import *import)
{
	/* Which extension method is meant depends on types, so all that are in reach count. */
	if (reach_around(resolver, import) && *import->name != '.')
		return;
	struct str first = str_of(import->name);
	if (*import->name != '.')
		str_cut(first, ".", &first, NULL);
	const struct strings *open = resolver_shared(resolver, make_open, resolver->path);
	vec_each(scope, open)
		names_reach(resolver, import, names_join(resolver->arena, *scope, first));
}

void csharp_resolve(struct resolver *resolver, const struct import *import)
{
	if (import->kind == MENTION)
		resolve_mention(resolver, import);
	else if (!used_namespace(resolver, import) &&
		 !(import->kind == USING_TYPE && reach_around(resolver, import)))
		resolver_external(resolver, import, import->name);
}
