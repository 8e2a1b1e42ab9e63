#include "imports/jvm.h"

#include "base/path.h"
#include "imports/names.h"
#include "imports/tokens.h"

/* A mention of ".name" is a member, which may be a Kotlin extension; that is declared as "package..name". */
enum {
	SINGLE,
	WILDCARD,
	MENTION
};

struct reader {
	struct lexer *lexer;
	struct tokens tokens;
	struct mentions mentions;
	const char *package;
	const char *defined; /* the place of the name of the last function or property */
	struct str facade; /* the class by which Java calls the top-level functions of a Kotlin file */
	size_t depth; /* of braces and parentheses */
	bool kotlin, private;
};

static void declare(struct reader *r, struct str name)
{
	if (name.len && !r->depth)
		lexer_declare(r->lexer, str_of(names_join(r->lexer->arena, r->package, name)));
}

static void mention(struct reader *r, const char *at, struct str name, bool firm)
{
	vec_push(r->lexer->arena, &r->mentions.all, { name, at, r->package, MENTION, firm });
}

static void read_import(struct reader *r)
{
	struct tokens *t = &r->tokens;
	tokens_accept(t, "static");
	const char *at = t->now.text.ptr;
	struct str name = tokens_name(r->lexer->arena, t, ".");
	if (!name.len)
		return;
	bool wildcard = tokens_accept(t, "*");
	lexer_import(r->lexer, at, name)->kind = wildcard ? WILDCARD : SINGLE;
	if (wildcard)
		return;
	names_hide(r->lexer->arena, &r->mentions.types,
		   tokens_accept(t, "as") ? tokens_word(t) : names_last_part(name));
}

static void read_type(struct reader *r)
{
	if (token_is(r->tokens.now, "class") || token_is(r->tokens.now, "interface"))
		return;
	struct str name = tokens_word(&r->tokens);
	declare(r, name);
	r->private = false;
	names_hide(r->lexer->arena, &r->mentions.types, name);
}

static void skip_angles(struct tokens *t)
{
	size_t depth = 0;
	while (t->now.kind != TOKEN_END && (depth || token_is(t->now, "<")) && !token_is(t->now, "{") &&
	       !token_is(t->now, "fun") && !token_is(t->now, "val") && !token_is(t->now, "var")) {
		depth = depth + token_is(t->now, "<") - token_is(t->now, ">");
		tokens_next(t);
	}
}

/* After `fun`, `val` or `var`: <T> Receiver<T>?.name. It only looks ahead, as the receiver is a mention. */
static void read_callable(struct reader *r)
{
	struct tokens ahead = r->tokens;
	if (token_is(ahead.now, "interface"))
		return;
	struct str name;
	bool extension = false, function = token_is(r->tokens.before, "fun");
	skip_angles(&ahead);
	for (;; extension = true) {
		name = tokens_word(&ahead);
		skip_angles(&ahead);
		tokens_accept(&ahead, "?");
		if (!tokens_accept(&ahead, "."))
			break;
	}
	if (name.len && !r->private) {
		declare(r, name);
		if (extension)
			declare(r, names_member(r->lexer->arena, name));
	}
	r->private = false;
	r->defined = name.ptr;
	names_hide(r->lexer->arena, &r->mentions.values, name);
	/* A method wins over an extension. */
	if (function && r->depth && !extension)
		names_hide(r->lexer->arena, &r->mentions.types, names_member(r->lexer->arena, name));
}

static bool defines_value(const struct reader *r, struct token before)
{
	struct token after = r->tokens.now;
	if (!r->kotlin)
		return token_is(after, "=");
	bool listed = token_is(before, "(") || token_is(before, ",");
	return (listed && token_is(after, ":")) || (listed && token_is(after, "in")) ||
	       ((token_is(before, "{") || token_is(before, ",")) && token_is(after, "->"));
}

static void mention_members(struct reader *r, const char *at, struct str chain)
{
	for (struct str part; r->kotlin && str_next(&chain, '.', &part);)
		if (part.len)
			mention(r, at, names_member(r->lexer->arena, part), true);
}

static void read_name(struct reader *r)
{
	struct tokens *t = &r->tokens;
	struct token before = t->before;
	const char *at = t->now.text.ptr;
	struct str name = tokens_name(r->lexer->arena, t, "."), members = { 0 };
	bool qualified = str_cut(name, ".", NULL, &members), capital = names_is_capital(name);
	if (t->before.text.ptr != r->defined)
		mention_members(r, at, token_is(before, ".") || token_is(before, "::") ? name : members);
	if (token_is(before, "."))
		return;
	if (!qualified && !(capital && r->kotlin) && defines_value(r, before))
		names_hide(r->lexer->arena, &r->mentions.values, name);
	else if (r->kotlin ? capital || !token_is(t->now, "=") : capital || qualified)
		mention(r, at, name, r->kotlin && capital);
}

/* @file:JvmName("Name") is the only use of that annotation before the package. */
static void read_facade(struct reader *r)
{
	struct tokens ahead = r->tokens;
	if (tokens_accept(&ahead, "(") && ahead.now.kind == TOKEN_STRING)
		r->facade = ahead.now.text;
}

static void read_word(struct reader *r)
{
	struct tokens *t = &r->tokens;
	struct str word = t->now.text;
	bool keyword = !token_is(t->before, ".") && !token_is(t->before, "::");
	if (keyword && !r->depth && tokens_accept(t, "package")) {
		r->package = str_dup(r->lexer->arena, tokens_name(r->lexer->arena, t, "."));
		declare(r, str_of("*"));
	} else if (keyword && !r->depth && tokens_accept(t, "import")) {
		read_import(r);
	} else if (r->kotlin && !*r->package && tokens_accept(t, "JvmName")) {
		read_facade(r);
	} else if (keyword && r->kotlin && !r->depth && tokens_accept(t, "private")) {
		r->private = !str_among(t->now.text, "set constructor");
	} else if (keyword && str_among(word, r->kotlin ? "class interface object typealias"
							: "class interface enum record")) {
		tokens_next(t);
		if (!str_is(word, "record") || names_is_capital(t->now.text))
			read_type(r);
	} else if (keyword && r->kotlin && str_among(word, "fun val var")) {
		tokens_next(t);
		read_callable(r);
	} else {
		read_name(r);
	}
}

static struct str default_facade(const struct lexer *lexer)
{
	struct str stem;
	str_cut(str_of(path_name(lexer->path)), ".", &stem, NULL);
	return str_of(str_format(lexer->arena, "%.*sKt", STR_ARG(stem)));
}

static void read_file(struct lexer *lexer, enum dialect dialect)
{
	struct reader r = { lexer, tokens_open(dialect, lexer->text), .package = "",
			    .kotlin = dialect == DIALECT_KOTLIN };
	while (r.tokens.now.kind != TOKEN_END) {
		struct token token = r.tokens.now;
		if (token.kind == TOKEN_WORD) {
			read_word(&r);
			continue;
		}
		if (token_is(token, "{") || token_is(token, "("))
			r.depth++;
		else if (r.depth && (token_is(token, "}") || token_is(token, ")")))
			r.depth--;
		tokens_next(&r.tokens);
	}
	if (r.kotlin)
		declare(&r, r.facade.len ? r.facade : default_facade(lexer));
	names_import(lexer, &r.mentions);
}

void java_lex(struct lexer *lexer)
{
	read_file(lexer, DIALECT_JAVA);
}

void kotlin_lex(struct lexer *lexer)
{
	read_file(lexer, DIALECT_KOTLIN);
}

/* "org.slf4j.Logger.ROOT" gives "org.slf4j.Logger"; NULL unless it begins like a package's name. */
static const char *foreign_type(struct arena *arena, const char *name)
{
	struct str rest = str_of(name), part;
	if (!str_next(&rest, '.', &part) ||
	    !str_among(part, "java javax jakarta jdk sun kotlin kotlinx android androidx com org net io"))
		return NULL;
	while (str_next(&rest, '.', &part))
		if (names_is_capital(part))
			return str_dup(arena, (struct str){ name, (size_t)(part.ptr - name) + part.len });
	return NULL;
}

static void resolve_mention(struct resolver *resolver, const struct import *import)
{
	struct str name = str_of(import->name);
	if (names_reach_in(resolver, import, import->member, name, 1))
		return;
	vec_each(other, &resolver->scan->imports) {
		if (other->kind == MENTION)
			break;
		if (other->kind == WILDCARD && names_reach_in(resolver, import, other->name, name, 1))
			return;
	}
	if (names_reach_in(resolver, import, "", name, 2))
		return;
	const char *type = foreign_type(resolver->arena, import->name);
	if (type)
		resolver_external(resolver, import, type);
}

void jvm_resolve(struct resolver *resolver, const struct import *import)
{
	struct str name = str_of(import->name);
	if (import->kind == MENTION)
		resolve_mention(resolver, import);
	else if (names_reach_in(resolver, import, "", name, 2) || names_reach(resolver, import, import->name))
		return;
	else if (import->kind == SINGLE)
		resolver_external(resolver, import, import->name);
	else if (!names_have_scope(resolver, import->name))
		resolver_external(resolver, import, names_join(resolver->arena, import->name, str_of("*")));
}
