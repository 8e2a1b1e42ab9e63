#include "imports/rust/rust.h"

#include "base/buf.h"
#include "imports/tokens.h"

#define MAX_NESTING 32
#define MAX_PATH_BYTES 1024

struct block {
	int scope;
	size_t depth;
};

struct reader {
	struct lexer *lexer;
	struct tokens tokens;
	VEC(struct block) blocks; /* the open inline modules */
	int scopes;
	size_t depth;
	struct strings paths; /* of the attributes of the coming item */
	bool conditional; /* those are in a cfg_attr */
};

static void record(struct reader *r, const char *at, struct str name, enum rust_form form, const char *member)
{
	int scope = r->blocks.len ? r->blocks.items[r->blocks.len - 1].scope : 0;
	struct import *import = lexer_import(r->lexer, at, name);
	import->kind = scope * RUST_FORMS + (int)form;
	import->member = member;
}

/* Adds the words of a path to `path`, and gives the last. A `self` in a group is the group's own path. */
static struct str read_segments(struct tokens *t, struct buf *path, struct str last)
{
	tokens_accept(t, "$");
	tokens_accept(t, "::");
	while (t->now.kind == TOKEN_WORD) {
		struct str word = tokens_word(t);
		if ((!path->len || !str_is(word, "self")) && path->len < MAX_PATH_BYTES) {
			buf_puts(path, path->len ? "::" : "");
			buf_add(path, str_take(word, MAX_PATH_BYTES));
			last = word;
		}
		if (!tokens_accept(t, "::"))
			break;
	}
	return last;
}

static void read_use(struct reader *r, struct buf *path, struct str last, size_t nesting)
{
	struct tokens *t = &r->tokens;
	const char *at = t->now.text.ptr;
	size_t start = path->len;
	last = read_segments(t, path, last);
	if (nesting < MAX_NESTING && tokens_accept(t, "{")) {
		while (!token_is(t->now, "}")) {
			read_use(r, path, last, nesting + 1);
			if (!tokens_accept(t, ","))
				break;
		}
		tokens_accept(t, "}");
	} else if (path->len) {
		struct str bound = tokens_accept(t, "*")    ? str_of("*")
				   : tokens_accept(t, "as") ? tokens_word(t)
							    : last;
		record(r, at, buf_str(path), RUST_USE,
		       str_dup(r->lexer->arena, str_take(bound, MAX_PATH_BYTES)));
	}
	path->len = start;
}

static void read_module(struct reader *r)
{
	const char *at = r->tokens.now.text.ptr;
	struct str name = tokens_word(&r->tokens);
	if (name.len && token_is(r->tokens.now, "{") && r->blocks.len < MAX_NESTING) {
		record(r, at, name, RUST_BLOCK, r->paths.len ? r->paths.items[0] : NULL);
		vec_push(r->lexer->arena, &r->blocks, { ++r->scopes, r->depth });
	} else if (name.len && token_is(r->tokens.now, ";")) {
		vec_each(path, &r->paths)
			record(r, at, name, RUST_MODULE, *path);
		if (!r->paths.len || r->conditional)
			record(r, at, name, RUST_MODULE, NULL);
	}
}

static void read_path(struct reader *r)
{
	struct tokens *t = &r->tokens;
	struct token before = t->before;
	struct str word = tokens_word(t);
	if (str_is(word, "path") && tokens_accept(t, "=") && t->now.kind == TOKEN_STRING) {
		strings_add(r->lexer->arena, &r->paths, str_dup(r->lexer->arena, t->now.text));
		r->conditional = !token_is(before, "[");
	} else if (token_is(t->now, "!") && str_among(word, "include include_str include_bytes")) {
		tokens_next(t);
		if (tokens_accept(t, "(") && t->now.kind == TOKEN_STRING && t->now.text.len)
			record(r, word.ptr, t->now.text, RUST_INCLUDE, NULL);
	} else if (tokens_accept(t, "::") && t->now.kind == TOKEN_WORD) {
		/* A keyword such as `impl` or `as` may stand before a path that begins with two colons. */
		struct buf path = { .arena = r->lexer->arena };
		if (!str_among(word, "as dyn else for if impl in let match mut return where while"))
			buf_add(&path, word);
		read_segments(t, &path, word);
		if (!token_is(before, "$") || str_is(word, "crate"))
			record(r, word.ptr, buf_str(&path), RUST_PATH, NULL);
	}
}

static void read_mark(struct reader *r, struct token mark)
{
	if (token_is(mark, "{")) {
		r->depth++;
	} else if (token_is(mark, "}") && r->depth) {
		r->depth--;
		if (r->blocks.len && r->blocks.items[r->blocks.len - 1].depth == r->depth)
			r->blocks.len--;
	} else if (!token_is(mark, ";")) {
		return;
	}
	r->paths.len = 0;
}

void rust_lex(struct lexer *lexer)
{
	struct reader r = { lexer, tokens_open(DIALECT_RUST, lexer->text) };
	struct tokens *t = &r.tokens;
	struct buf path = { .arena = lexer->arena };
	while (t->now.kind != TOKEN_END) {
		if (t->now.kind != TOKEN_WORD) {
			read_mark(&r, t->now);
			tokens_next(t);
		} else if (tokens_accept(t, "use") ||
			   (token_is(t->before, "extern") && tokens_accept(t, "crate"))) {
			read_use(&r, &path, str_of(""), 0);
		} else if (tokens_accept(t, "mod")) {
			read_module(&r);
		} else {
			read_path(&r);
		}
	}
}
