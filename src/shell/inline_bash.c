/* Values, written as bash. */
#include <ctype.h>

#include "base/buf.h"
#include "shell/inline_value.h"

struct writer {
	struct buf out;
	char quote; /* that is open, or NUL */
};

static const struct spelling *choose(struct pool *pool, const struct value *value, size_t choice)
{
	value = value_text(value);
	const struct spelling *spelling = &value->choices.items[choice % value->choices.len];
	return pool_spend(pool, spelling_size(spelling)) ? spelling : value_unknown.choices.items;
}

static void set_quote(struct writer *writer, char quote)
{
	if (writer->quote == quote)
		return;
	if (writer->quote)
		buf_putc(&writer->out, writer->quote);
	if (quote)
		buf_putc(&writer->out, quote);
	writer->quote = quote;
}

static void add_piece(struct writer *writer, const struct piece *piece)
{
	if (piece->kind == PIECE_EXPANSION) {
		set_quote(writer, '\0');
		buf_printf(&writer->out, "\"$%.*s\"", STR_ARG(piece->text));
		return;
	}
	for (const char *c = piece->text.ptr; c < piece->text.ptr + piece->text.len; c++) {
		if (!*c)
			continue;
		bool is_bare = piece->kind == PIECE_GLOB &&
			       (isalnum((unsigned char)*c) || strchr("*?[]!^{},./_-", *c));
		set_quote(writer, is_bare ? '\0' : *c == '\'' ? '"' : '\'');
		buf_putc(&writer->out, *c);
	}
}

const char *value_as_word(struct pool *pool, const struct value *value, size_t choice)
{
	struct writer writer = { .out.arena = pool->arena };
	vec_each(piece, choose(pool, value, choice))
		add_piece(&writer, piece);
	set_quote(&writer, '\0');
	return writer.out.len ? buf_cstr(&writer.out) : "''";
}

/* Adds text that is bash already, and keeps track of its quotes. */
static void add_code(struct writer *writer, struct str code)
{
	bool is_escaped = false;
	for (const char *c = code.ptr; c < code.ptr + code.len; c++) {
		if (*c)
			buf_putc(&writer->out, *c);
		if (!is_escaped && *c == writer->quote)
			writer->quote = '\0';
		else if (!is_escaped && !writer->quote && (*c == '\'' || *c == '"'))
			writer->quote = *c;
		is_escaped = !is_escaped && *c == '\\' && writer->quote != '\'';
	}
}

const char *value_as_line(struct pool *pool, const struct value *value, size_t choice)
{
	struct writer writer = { .out.arena = pool->arena };
	const struct spelling *spelling = choose(pool, value, choice);
	for (size_t i = 0; i < spelling->len; i++) {
		const struct piece *piece = &spelling->items[i];
		const char *next = i + 1 < spelling->len ? piece[1].text.ptr : "";
		char quote = writer.quote;
		if (piece->kind == PIECE_LITERAL) {
			add_code(&writer, piece->text);
		} else if (piece->kind == PIECE_EXPANSION && quote != '\'' && !is_name_char(*next)) {
			buf_printf(&writer.out, "$%.*s", STR_ARG(piece->text));
		} else {
			add_piece(&writer, piece);
			set_quote(&writer, quote);
		}
	}
	return buf_cstr(&writer.out);
}
