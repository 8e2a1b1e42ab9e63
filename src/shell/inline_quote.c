/* Strings, regular expressions and here-documents, in each language's spelling. */
#include <ctype.h>
#include <stdlib.h>

#include "base/buf.h"
#include "shell/inline_lex.h"

enum escapes {
	ESCAPES_ALL,
	ESCAPES_DELIMITER, /* only \\ and the delimiter */
	ESCAPES_KEPT, /* a backslash stays, but hides the next character */
	ESCAPES_NONE,
};

struct style {
	enum quote_kind kind;
	enum escapes escapes;
	bool has_holes, is_one_line;
	char opener; /* if it nests */
	struct str closer; /* empty: the end of the input */
};

static const struct style single_quoted = { QUOTE_TEXT, ESCAPES_DELIMITER };
static const struct style double_quoted = { QUOTE_TEXT, ESCAPES_ALL, .has_holes = true };
static const struct style command = { QUOTE_COMMAND, ESCAPES_ALL, .has_holes = true };
static const struct style word_list = { QUOTE_WORDS, ESCAPES_DELIMITER };
static const struct style regex = { QUOTE_REGEX, ESCAPES_KEPT };
static const struct style glob = { QUOTE_GLOB, ESCAPES_ALL, .has_holes = true, .is_one_line = true };

static const struct prefix {
	const char *texts;
	const struct style *style;
	enum inline_language language;
	bool has_replacement;
} prefixes[] = {
	{ "% %Q", &double_quoted, INLINE_RUBY },
	{ "%q %s", &single_quoted, INLINE_RUBY },
	{ "%w %W %i %I", &word_list, INLINE_RUBY },
	{ "%x", &command, INLINE_RUBY },
	{ "%r", &regex, INLINE_RUBY },
	{ "q", &single_quoted, INLINE_PERL },
	{ "qq", &double_quoted, INLINE_PERL },
	{ "qw", &word_list, INLINE_PERL },
	{ "qx", &command, INLINE_PERL },
	{ "m qr", &regex, INLINE_PERL },
	{ "s tr y", &regex, INLINE_PERL, .has_replacement = true },
};

static void move(struct lexer *lexer, struct buf *text, size_t count)
{
	buf_add(text, str_take(lexer->rest, count));
	lexer->rest = str_drop(lexer->rest, count);
}

static void read_escape(struct lexer *lexer, struct buf *text, const struct style *style)
{
	char c = lexer_at(lexer, 1);
	bool is_delimiter =
		c == '\\' || c == style->opener || (style->closer.len && c == style->closer.ptr[0]);
	bool is_known = style->escapes == ESCAPES_ALL &&
			(lexer->language != INLINE_PYTHON || (c && strchr("ntrx\n'\"", c)));
	if (style->escapes == ESCAPES_KEPT || (!is_delimiter && !is_known)) {
		move(lexer, text, c == '{' && style->has_holes ? 1 : 2);
		return;
	}
	char digits[] = { lexer_at(lexer, 2), lexer_at(lexer, 3), '\0' };
	bool is_hex = c == 'x' && isxdigit((unsigned char)digits[0]) && isxdigit((unsigned char)digits[1]);
	if (is_hex)
		buf_putc(text, (char)strtol(digits, NULL, 16));
	else if (c != '\n')
		buf_putc(text, c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c);
	lexer->rest = str_drop(lexer->rest, is_hex ? 4 : 2);
}

static void flush(struct lexer *lexer, struct buf *text)
{
	if (text->len)
		lexer_add(lexer, TOKEN_TEXT, 0)->text = buf_str(text);
	*text = (struct buf){ .arena = lexer->arena };
}

/* Perl's $name, ${name}, @name, $name{key} and $name[0]. */
static bool read_variable(struct lexer *lexer, struct buf *text)
{
	char sigil = lexer_at(lexer, 0);
	size_t brace = lexer_at(lexer, 1) == '{', length = lexer_name_length(lexer, 1 + brace);
	if ((sigil != '$' && sigil != '@') || !length || (brace && lexer_at(lexer, 2 + length) != '}'))
		return false;
	flush(lexer, text);
	lexer_open(lexer, TOKEN_HOLE, 0);
	struct str name = str_take(str_drop(lexer->rest, 1 + brace), length);
	struct token *token = lexer_add(lexer, TOKEN_NAME, 1 + length + 2 * brace);
	if (brace)
		token->text = str_of(str_format(lexer->arena, "%c%.*s", sigil, STR_ARG(name)));

	char opener = lexer_at(lexer, 0);
	size_t quote = lexer_at(lexer, 1) == '\'', key = lexer_name_length(lexer, 1 + quote);
	if (!brace && key && (opener == '{' || opener == '[') &&
	    lexer_at(lexer, 1 + key + 2 * quote) == (opener == '{' ? '}' : ']')) {
		lexer_open(lexer, TOKEN_OPEN, 1);
		lexer->rest = str_drop(lexer->rest, quote);
		lexer_add(lexer, opener == '{' ? TOKEN_NAME : TOKEN_NUMBER, key);
		lexer_close(lexer, 1 + quote);
	}
	lexer_close(lexer, 0);
	return true;
}

static bool read_hole(struct lexer *lexer, struct buf *text)
{
	static const char *const openers[] = {
		[INLINE_PYTHON] = "{",
		[INLINE_JAVASCRIPT] = "${",
		[INLINE_RUBY] = "#{",
		[INLINE_PERL] = "@{",
	};
	const char *opener = openers[lexer->language];
	if (lexer->language == INLINE_PERL && read_variable(lexer, text))
		return true;
	if (lexer->language == INLINE_PYTHON &&
	    (str_starts(lexer->rest, "{{") || str_starts(lexer->rest, "}}"))) {
		move(lexer, text, 1);
		lexer->rest = str_drop(lexer->rest, 1);
		return true;
	}
	if (lexer_at(lexer, 0) != opener[0] || !str_starts(lexer->rest, opener))
		return false;
	flush(lexer, text);
	lex_hole(lexer, strlen(opener));
	return true;
}

/* Reads up to the closer. */
static void read_content(struct lexer *lexer, const struct style *style)
{
	struct buf text = { .arena = lexer->arena };
	bool has_classes = style->kind == QUOTE_REGEX && lexer->language == INLINE_JAVASCRIPT,
	     in_class = false;
	for (size_t nesting = 0; lexer->rest.len;) {
		char c = lexer_at(lexer, 0);
		bool closes = style->closer.len && c == style->closer.ptr[0] && !in_class &&
			      str_equal(str_take(lexer->rest, style->closer.len), style->closer);
		if ((closes && !nesting) || (c == '\n' && style->is_one_line))
			break;
		if (c == '\\' && style->escapes != ESCAPES_NONE) {
			read_escape(lexer, &text, style);
		} else if (closes || !style->has_holes || !read_hole(lexer, &text)) {
			nesting = nesting + (c && c == style->opener) - closes;
			in_class = has_classes && (c == '[' || (in_class && c != ']'));
			move(lexer, &text, 1);
		}
	}
	flush(lexer, &text);
}

/* The next `count` bytes open the string. */
static bool read_string(struct lexer *lexer, const struct style *style, size_t count)
{
	lexer_open(lexer, TOKEN_QUOTE, count)->quote = style->kind;
	read_content(lexer, style);
	lexer_close(lexer, lexer_at(lexer, 0) == '\n' ? 0 : style->closer.len);
	return true;
}

/* The delimiter is at `offset`. */
static struct style delimited(const struct lexer *lexer, struct style style, size_t offset)
{
	static const char openers[] = "([{<", closers[] = ")]}>";
	const char *pair = lexer_at(lexer, offset) ? strchr(openers, lexer_at(lexer, offset)) : NULL;
	style.opener = pair ? *pair : '\0';
	style.closer = pair ? (struct str){ &closers[pair - openers], 1 }
			    : str_take(str_drop(lexer->rest, offset), 1);
	return style;
}

static bool read_delimited(struct lexer *lexer, const struct style *base, size_t offset)
{
	struct style style = delimited(lexer, *base, offset);
	return read_string(lexer, &style, offset + 1);
}

static void skip_flags(struct lexer *lexer)
{
	lexer->rest = str_drop(lexer->rest, lexer_name_length(lexer, 0));
}

static bool read_python(struct lexer *lexer)
{
	size_t length = 0;
	while (length < 2 && lexer_at(lexer, length) && strchr("rRbBfFuU", lexer_at(lexer, length)))
		length++;
	struct str prefix = str_take(lexer->rest, length), rest = str_drop(lexer->rest, length);
	if (!str_starts(rest, "'") && !str_starts(rest, "\""))
		return false;
	bool is_triple = str_starts(rest, "'''") || str_starts(rest, "\"\"\"");
	struct style style = {
		.escapes =
			str_contains(prefix, "r") || str_contains(prefix, "R") ? ESCAPES_KEPT : ESCAPES_ALL,
		.has_holes = str_contains(prefix, "f") || str_contains(prefix, "F"),
		.is_one_line = !is_triple,
		.closer = str_take(rest, is_triple ? 3 : 1),
	};
	return read_string(lexer, &style, length + style.closer.len);
}

static bool read_regex(struct lexer *lexer)
{
	if (lexer_after_value(lexer))
		return false;
	struct style style = regex;
	style.is_one_line = lexer->language == INLINE_JAVASCRIPT;
	read_delimited(lexer, &style, 0);
	skip_flags(lexer);
	return true;
}

static bool read_javascript(struct lexer *lexer)
{
	static const struct style plain = { QUOTE_TEXT, ESCAPES_ALL, .is_one_line = true };
	char c = lexer_at(lexer, 0);
	if (c == '/')
		return read_regex(lexer);
	return (c == '`' || c == '\'' || c == '"') &&
	       read_delimited(lexer, c == '`' ? &double_quoted : &plain, 0);
}

/* Takes the lines before the one that holds `marker` off `*rest`, and that line too. */
static struct str take_document(struct str *rest, struct str marker)
{
	struct str body = *rest;
	for (struct str line; str_next_line(rest, &line);)
		if (str_equal(str_trim(line), marker))
			return str_take(body, (size_t)(line.ptr - body.ptr));
	return body;
}

/* The tokens of the body take the place of the marker, and the end of the line skips the body. */
static bool read_document(struct lexer *lexer)
{
	size_t at = lexer_at(lexer, 2) == '~' || lexer_at(lexer, 2) == '-' ? 3 : 2;
	char quote = lexer_at(lexer, at);
	size_t quoted = quote == '\'' || quote == '"', length = lexer_name_length(lexer, at + quoted);
	bool is_marker = quoted ? lexer_at(lexer, at + 1 + length) == quote &&
					  (at == 3 || isupper((unsigned char)lexer_at(lexer, 3)))
				: isupper((unsigned char)quote);
	if (!length || !is_marker ||
	    (at == 2 && lexer->language == INLINE_RUBY && !lexer->after_blank && lexer_after_value(lexer)))
		return false;

	struct str marker = str_take(str_drop(lexer->rest, at + quoted), length), following = lexer->rest,
		   line;
	if (lexer->after_documents && lexer->after_documents > following.ptr)
		following = str_drop(following, (size_t)(lexer->after_documents - following.ptr));
	else
		str_next_line(&following, &line);
	const char *end = lexer->rest.ptr + lexer->rest.len;
	struct str body = take_document(&following, marker);

	lexer_open(lexer, TOKEN_QUOTE, at + length + 2 * quoted);
	struct str rest = lexer->rest;
	lexer->rest = body;
	lexer->after_documents = NULL;
	read_content(lexer, quote == '\'' ? &(struct style){ QUOTE_TEXT, ESCAPES_NONE } : &double_quoted);
	lexer->rest = rest;
	lexer_close(lexer, 0);
	lexer->after_documents = end - following.len;
	return true;
}

static void read_replacement(struct lexer *lexer, struct style style)
{
	if (!style.opener) {
		read_string(lexer, &style, 0);
		return;
	}
	while (isspace((unsigned char)lexer_at(lexer, 0)))
		lexer->rest = str_drop(lexer->rest, 1);
	read_delimited(lexer, &regex, 0);
}

/* Perl's q and s are also a method, a key and a file test. */
static bool is_perl_operator(const struct lexer *lexer, size_t delimiter)
{
	const struct token *last = lexer->tokens.len ? &lexer->tokens.items[lexer->tokens.len - 1] : NULL;
	struct str after = str_drop(lexer->rest, delimiter);
	return !(last && token_is(last, "- -> :: & sub")) && !str_starts(after, "=>") &&
	       !str_starts(after, "}");
}

/* %w(...), qx{...} and their like. */
static bool read_prefixed(struct lexer *lexer)
{
	bool is_ruby = lexer->language == INLINE_RUBY;
	if (is_ruby && (lexer_at(lexer, 0) != '%' || lexer_after_value(lexer)))
		return false;
	size_t length = is_ruby + lexer_name_length(lexer, is_ruby);
	size_t delimiter =
		length + (!is_ruby && lexer_at(lexer, length) == ' ' && lexer_at(lexer, length + 1) != '#');
	if (!length || length > 2 || !ispunct((unsigned char)lexer_at(lexer, delimiter)) ||
	    (!is_ruby && !is_perl_operator(lexer, delimiter)))
		return false;
	for (const struct prefix *it = prefixes; it < prefixes + COUNT_OF(prefixes); it++) {
		if (it->language != lexer->language || !str_among(str_take(lexer->rest, length), it->texts))
			continue;
		struct style style = delimited(lexer, *it->style, delimiter);
		read_string(lexer, &style, delimiter + 1);
		if (it->has_replacement)
			read_replacement(lexer, style);
		if (style.kind == QUOTE_REGEX)
			skip_flags(lexer);
		return true;
	}
	return false;
}

/* Ruby's :name and ?' are text. */
static bool read_symbol(struct lexer *lexer)
{
	bool is_symbol = lexer_at(lexer, 0) == ':';
	size_t length =
		is_symbol ? lexer_name_length(lexer, 1) : ispunct((unsigned char)lexer_at(lexer, 1)) != 0;
	if (!length || (lexer_after_value(lexer) && !(is_symbol && lexer->after_blank)))
		return false;
	lexer_open(lexer, TOKEN_QUOTE, 1);
	lexer_add(lexer, TOKEN_TEXT, length);
	lexer_close(lexer, 0);
	return true;
}

static bool read_ruby_or_perl(struct lexer *lexer)
{
	switch (lexer_at(lexer, 0)) {
	case '\'':
		return read_delimited(lexer, &single_quoted, 0);
	case '"':
		return read_delimited(lexer, &double_quoted, 0);
	case '`':
		return read_delimited(lexer, &command, 0);
	case '/':
		return read_regex(lexer);
	case '<':
		if (lexer_at(lexer, 1) == '<')
			return read_document(lexer);
		return lexer->language == INLINE_PERL && !lexer_after_value(lexer) &&
		       !strchr(" =", lexer_at(lexer, 1)) && read_delimited(lexer, &glob, 0);
	case ':':
	case '?':
		return lexer->language == INLINE_RUBY && read_symbol(lexer);
	default:
		return read_prefixed(lexer);
	}
}

bool lex_quote(struct lexer *lexer)
{
	if (lexer->language == INLINE_PYTHON)
		return read_python(lexer);
	return lexer->language == INLINE_JAVASCRIPT ? read_javascript(lexer) : read_ruby_or_perl(lexer);
}
