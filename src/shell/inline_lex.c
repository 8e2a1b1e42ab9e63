/* Names, operators, brackets, comments and lines. */
#include "shell/inline_lex.h"

#include <ctype.h>

#define MAX_HOLE_DEPTH 32
#define MAX_NAME 256

bool token_is(const struct token *token, const char *texts)
{
	bool is_code =
		token->kind == TOKEN_NAME || token->kind == TOKEN_OPERATOR || token->kind == TOKEN_OPEN;
	return is_code && str_among(token->text, texts);
}

char lexer_at(const struct lexer *lexer, size_t offset)
{
	return offset < lexer->rest.len ? lexer->rest.ptr[offset] : '\0';
}

static void skip(struct lexer *lexer, size_t count)
{
	lexer->rest = str_drop(lexer->rest, count);
}

struct token *lexer_add(struct lexer *lexer, enum token_kind kind, size_t count)
{
	struct token token = {
		kind,	       QUOTE_TEXT,	  str_take(lexer->rest, count), lexer->tokens.len,
		lexer->indent, lexer->after_blank
	};
	vec_push(lexer->arena, &lexer->tokens, token);
	skip(lexer, count);
	lexer->after_blank = false;
	return &lexer->tokens.items[token.close];
}

struct token *lexer_open(struct lexer *lexer, enum token_kind kind, size_t count)
{
	vec_push(lexer->arena, &lexer->open, lexer->tokens.len);
	return lexer_add(lexer, kind, count);
}

void lexer_close(struct lexer *lexer, size_t count)
{
	lexer->tokens.items[lexer->open.items[--lexer->open.len]].close = lexer->tokens.len;
	lexer_add(lexer, TOKEN_CLOSE, count);
}

size_t lexer_name_length(const struct lexer *lexer, size_t offset)
{
	for (size_t length = 0; length < MAX_NAME; length++) {
		char c = lexer_at(lexer, offset + length);
		if (!is_word_char(c) && !(c == '$' && lexer->language == INLINE_JAVASCRIPT))
			return length;
	}
	return MAX_NAME;
}

static const struct token *last_token(const struct lexer *lexer)
{
	static const struct token start = { .kind = TOKEN_NEWLINE };
	return lexer->tokens.len ? &lexer->tokens.items[lexer->tokens.len - 1] : &start;
}

bool lexer_after_value(const struct lexer *lexer)
{
	const struct token *last = last_token(lexer);
	if (last->kind != TOKEN_NAME)
		return last->kind == TOKEN_NUMBER || last->kind == TOKEN_CLOSE || token_is(last, "++ --");
	if (token_is(last,
		     "return typeof case when if elsif unless while until and or not in of do else then"))
		return false;
	if (lexer->language == INLINE_PYTHON || lexer->language == INLINE_JAVASCRIPT ||
	    !isalpha((unsigned char)last->text.ptr[0]))
		return true;
	if (lexer->language == INLINE_PERL)
		return token_is(last, "time shift pop length") || isupper((unsigned char)last->text.ptr[0]);
	/* As Ruby decides: `puts /x/` has an argument, `a / x` and `a/x` do not. */
	return !lexer->after_blank || lexer_at(lexer, 1) == ' ' || lexer_at(lexer, 1) == '=';
}

static void skip_past(struct lexer *lexer, const char *end)
{
	if (!str_cut(lexer->rest, end, NULL, &lexer->rest))
		skip(lexer, lexer->rest.len);
}

static void skip_line(struct lexer *lexer)
{
	struct str line;
	str_cut(lexer->rest, "\n", &line, NULL);
	skip(lexer, line.len);
}

static bool ends_statement(const struct lexer *lexer)
{
	const struct token *last = last_token(lexer);
	if (lexer->language == INLINE_PERL || last->kind == TOKEN_NEWLINE)
		return false;
	if (lexer->language == INLINE_PYTHON)
		return !lexer->open.len;
	bool in_list = lexer->open.len &&
		       token_is(&lexer->tokens.items[lexer->open.items[lexer->open.len - 1]], "( [");
	return !in_list && (last->kind != TOKEN_OPERATOR || token_is(last, "++ -- |"));
}

/* Ruby's =begin, Perl's documentation and the data after __END__. */
static void skip_prose(struct lexer *lexer)
{
	if (lexer->language != INLINE_RUBY && lexer->language != INLINE_PERL)
		return;
	if (str_starts(lexer->rest, "__END__") || str_starts(lexer->rest, "__DATA__"))
		skip(lexer, lexer->rest.len);
	else if (lexer_at(lexer, 0) == '=' && islower((unsigned char)lexer_at(lexer, 1)))
		skip_past(lexer, lexer->language == INLINE_RUBY ? "\n=end" : "\n=cut");
}

static void lex_newline(struct lexer *lexer)
{
	if (ends_statement(lexer))
		lexer_add(lexer, TOKEN_NEWLINE, 0);
	skip(lexer, 1);
	if (lexer->after_documents && lexer->after_documents > lexer->rest.ptr)
		skip(lexer, (size_t)(lexer->after_documents - lexer->rest.ptr));
	lexer->after_documents = NULL;
	skip_prose(lexer);
	for (lexer->indent = 0; isblank((unsigned char)lexer_at(lexer, 0)); skip(lexer, 1))
		lexer->indent++;
	/* A chain of calls goes on over lines. */
	if (lexer_at(lexer, 0) == '.' && lexer_at(lexer, 1) != '.' && lexer->tokens.len &&
	    last_token(lexer)->kind == TOKEN_NEWLINE)
		lexer->tokens.len--;
}

static bool skip_gap(struct lexer *lexer)
{
	char c = lexer_at(lexer, 0);
	bool is_javascript = lexer->language == INLINE_JAVASCRIPT;
	if (c == '\n') {
		lex_newline(lexer);
	} else if (isspace((unsigned char)c)) {
		skip(lexer, 1);
	} else if (is_javascript ? str_starts(lexer->rest, "//") : c == '#') {
		skip_line(lexer);
	} else if (is_javascript && str_skip(&lexer->rest, "/*")) {
		skip_past(lexer, "*/");
	} else if (!str_skip(&lexer->rest, "\\\n") && !str_skip(&lexer->rest, "\\\r\n")) {
		return false;
	}
	lexer->after_blank = true;
	return true;
}

/* The length of $name, @name or $' in Ruby and Perl, or 0. */
static size_t variable_length(const struct lexer *lexer)
{
	char sigil = lexer_at(lexer, 0), next = lexer_at(lexer, 1);
	if (lexer->language != INLINE_RUBY && lexer->language != INLINE_PERL)
		return 0;
	bool is_hash = sigil == '%' && lexer->language == INLINE_PERL && !lexer_after_value(lexer);
	if (sigil != '$' && sigil != '@' && !is_hash)
		return 0;
	size_t prefix = next == '#' || next == '@' ? 2 : 1, name = lexer_name_length(lexer, prefix);
	if (name)
		return prefix + name;
	return sigil == '$' && ispunct((unsigned char)next) && !strchr("{()", next) ? 2 : 0;
}

static bool lex_name(struct lexer *lexer)
{
	size_t length = variable_length(lexer);
	if (!length)
		length = lexer_name_length(lexer, 0);
	if (!length)
		return false;
	char after = lexer_at(lexer, length);
	if (lexer->language == INLINE_RUBY && (after == '?' || after == '!') &&
	    lexer_at(lexer, length + 1) != '=')
		length++;
	lexer_add(lexer, isdigit((unsigned char)lexer_at(lexer, 0)) ? TOKEN_NUMBER : TOKEN_NAME, length);
	return true;
}

static void lex_operator(struct lexer *lexer)
{
	static const char longer[] =
		"=== !== ... ||= == != <= >= => -> :: ?. &. ?? || && // += -= .= /= := =~ !~ ** << ++ -- ..";
	size_t length = 3;
	while (length > 1 && !(ispunct((unsigned char)lexer_at(lexer, length - 1)) &&
			       str_among(str_take(lexer->rest, length), longer)))
		length--;
	lexer_add(lexer, TOKEN_OPERATOR, length);
}

/* A hole's format, as in f"{size:#x}", is not code. */
static void lex_format(struct lexer *lexer)
{
	size_t length = 0;
	for (int braces = 0; length < lexer->rest.len && lexer_at(lexer, length) != '\n'; length++) {
		braces += (lexer_at(lexer, length) == '{') - (lexer_at(lexer, length) == '}');
		if (braces < 0)
			break;
	}
	lexer_add(lexer, TOKEN_OPERATOR, length);
}

/* Reads to the end, or in a hole up to its closing brace. */
static void lex_code(struct lexer *lexer)
{
	size_t floor = lexer->open.len;
	while (lexer->rest.len) {
		char c = lexer_at(lexer, 0);
		bool in_hole = floor && lexer->open.len == floor;
		if (in_hole && c == '}')
			break;
		if (in_hole && c == ':' && lexer->language == INLINE_PYTHON)
			lex_format(lexer);
		else if (c == '(' || c == '[' || c == '{')
			lexer_open(lexer, TOKEN_OPEN, 1);
		else if ((c == ')' || c == ']' || c == '}') && lexer->open.len > floor)
			lexer_close(lexer, 1);
		else if (!skip_gap(lexer) && !lex_quote(lexer) && !lex_name(lexer))
			lex_operator(lexer);
	}
	while (lexer->open.len > floor)
		lexer_close(lexer, 0);
}

void lex_hole(struct lexer *lexer, size_t count)
{
	lexer_open(lexer, TOKEN_HOLE, count);
	if (++lexer->depth <= MAX_HOLE_DEPTH)
		lex_code(lexer);
	lexer->depth--;
	lexer_close(lexer, lexer_at(lexer, 0) == '}');
}

struct tokens inline_lex(struct arena *arena, enum inline_language language, struct str code)
{
	struct lexer lexer = { .arena = arena,
			       .language = language,
			       .rest = code.len ? str_without_bom(code) : str_of("") };
	skip_prose(&lexer);
	lex_code(&lexer);
	lexer_add(&lexer, TOKEN_END, 0);
	return lexer.tokens;
}
