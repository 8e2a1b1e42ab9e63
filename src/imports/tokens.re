#include "imports/tokens.h"

#include "base/buf.h"

/*!re2c
	re2c:api:style = free-form;
	re2c:define:YYCTYPE = "unsigned char";
	re2c:define:YYCURSOR = "t->cursor";
	re2c:define:YYMARKER = "marker";
	re2c:yyfill:enable = 0;
	re2c:yych:conversion = 1;

	letter = [a-zA-Z_\x80-\xff];
	word = letter (letter | [0-9])*;
	rest_of_line = [^\n\x00]*;
	character = "'" ([^'\\\n\x00] [\x80-\xbf]* | "\\" [^\n\x00] [0-9a-fA-F{}_]*) "'";
*/

/*!rules:re2c:common
	"\x00" { return at_nul(t); }
	[ \t\r\n\f\v]+ | "//" rest_of_line { return TOKEN_BLANK; }
	word { return TOKEN_WORD; }
	[0-9] (letter | [0-9])* | character { return TOKEN_OTHER; }
	"/" "*" { return block_comment(t); }
	"{" { return open_brace(t); }
	"}" { return close_brace(t); }
	"::" | "->" | "=>" | "==" | ".." | "..." { return TOKEN_MARK; }
	* { return TOKEN_MARK; }
*/

static const struct quote plain = { .mark = '"', .marks = 1, .escapes = true, .one_line = true };

static enum token_kind at_nul(struct tokens *t)
{
	if (t->cursor <= t->end)
		return TOKEN_BLANK;
	t->cursor = t->end;
	return TOKEN_END;
}

static struct str matched(const struct tokens *t)
{
	return (struct str){ t->now.text.ptr, (size_t)(t->cursor - t->now.text.ptr) };
}

static size_t count_matched(const struct tokens *t, char c)
{
	size_t count = 0;
	for (const char *at = t->now.text.ptr; at < t->cursor; at++)
		count += *at == c;
	return count;
}

static size_t run_of(const char *at, char c)
{
	size_t count = 0;
	while (at[count] == c)
		count++;
	return count;
}

static enum token_kind escaped_word(struct tokens *t, size_t prefix, size_t suffix)
{
	t->now.text = str_drop(matched(t), prefix);
	t->now.text.len -= suffix;
	return TOKEN_WORD;
}

static void skip_past(struct tokens *t, struct str text)
{
	const char *found = memmem(t->cursor, (size_t)(t->end - t->cursor), text.ptr, text.len);
	t->cursor = found ? found + text.len : t->end;
}

static enum token_kind block_comment(struct tokens *t)
{
	if (t->dialect != DIALECT_RUST && t->dialect != DIALECT_KOTLIN) {
		skip_past(t, str_of("*/"));
		return TOKEN_BLANK;
	}
	for (size_t depth = 1; depth && t->cursor < t->end;) {
		bool opens = t->cursor[0] == '/' && t->cursor[1] == '*';
		bool closes = t->cursor[0] == '*' && t->cursor[1] == '/';
		depth = depth + opens - closes;
		t->cursor += opens || closes ? 2 : 1;
	}
	return TOKEN_BLANK;
}

/* Passes a run of quote marks. True if it ends the string, which then loses its closing marks. */
static bool pass_marks(struct tokens *t, const struct quote *quote)
{
	size_t run = quote->marks == 1 && !quote->doubled ? 1 : run_of(t->cursor, quote->mark);
	t->cursor += run;
	if (quote->doubled ? run % 2 == 0 : run < quote->marks)
		return false;
	if (quote->hashes && run_of(t->cursor, '#') < quote->hashes)
		return false;
	t->now.text.len = matched(t).len - quote->marks;
	t->cursor += quote->hashes;
	return true;
}

/* Passes at least one byte. True if that opened a hole. */
static bool pass_text(struct tokens *t, const struct quote *quote)
{
	if (quote->hole_dollars && *t->cursor == '$') {
		size_t run = run_of(t->cursor, '$');
		t->cursor += run;
		bool opens = run >= quote->hole_dollars && *t->cursor == '{';
		t->cursor += opens;
		return opens;
	}
	if (quote->hole_braces && *t->cursor == '{') {
		size_t run = run_of(t->cursor, '{');
		t->cursor += run;
		return quote->hole_braces == 1 ? run % 2 == 1 : run >= quote->hole_braces;
	}
	if (quote->escapes && *t->cursor == '\\' && t->cursor + 1 < t->end)
		t->cursor += t->cursor[1] == '\r' && t->cursor[2] == '\n' ? 2 : 1;
	t->cursor++;
	return false;
}

static enum token_kind string(struct tokens *t, struct quote quote)
{
	t->now.text.ptr = t->cursor;
	while (t->cursor < t->end && !(quote.one_line && *t->cursor == '\n')) {
		if (*t->cursor == quote.mark) {
			if (pass_marks(t, &quote))
				return TOKEN_STRING;
		} else if (pass_text(t, &quote) && t->open_holes < TOKENS_MAX_HOLES) {
			t->holes[t->open_holes++] = quote;
			break;
		}
	}
	return TOKEN_OTHER;
}

static enum token_kind open_brace(struct tokens *t)
{
	if (t->open_holes)
		t->holes[t->open_holes - 1].depth++;
	return TOKEN_MARK;
}

static enum token_kind close_brace(struct tokens *t)
{
	if (!t->open_holes)
		return TOKEN_MARK;
	struct quote *hole = &t->holes[t->open_holes - 1];
	if (hole->depth) {
		hole->depth--;
		return TOKEN_MARK;
	}
	t->open_holes--;
	return string(t, *hole);
}

/* R"tag( ... )tag", where the tag has at most 16 bytes. */
static enum token_kind cpp_raw_string(struct tokens *t)
{
	struct str tag;
	str_cut(matched(t), "\"", NULL, &tag);
	char close[18] = ")";
	memcpy(close + 1, tag.ptr, tag.len - 1);
	close[tag.len] = '"';
	skip_past(t, (struct str){ close, tag.len + 1 });
	return TOKEN_OTHER;
}

static enum token_kind scan_c(struct tokens *t)
{
	const char *marker;
	/*!re2c
		splice = "\\" "\r"? "\n";
		"\x00" { return at_nul(t); }
		([ \t\r\f\v] | splice)+ | "//" (splice | [^\n\x00])* { return TOKEN_BLANK; }
		"/" "*" { return block_comment(t); }
		word { return TOKEN_WORD; }
		[0-9] ("'"? (letter | [0-9]))* | character { return TOKEN_OTHER; }
		("u8" | [uUL])? "R\"" [^ ()\\\t\n\x00]{0,16} "(" { return cpp_raw_string(t); }
		"\"" { return string(t, plain); }
		* { return TOKEN_MARK; }
	*/
}

static enum token_kind csharp_string(struct tokens *t)
{
	bool verbatim = count_matched(t, '@');
	size_t marks = count_matched(t, '"');
	return string(t, (struct quote){ .mark = '"', .marks = marks, .doubled = verbatim,
					 .escapes = !verbatim && marks == 1, .one_line = !verbatim && marks == 1,
					 .hole_braces = count_matched(t, '$') });
}

static enum token_kind scan_csharp(struct tokens *t)
{
	const char *marker;
	/*!re2c
		!use:common;
		"#" [ \t]* [a-z] rest_of_line { return TOKEN_BLANK; }
		"@" word { return escaped_word(t, 1, 0); }
		("$" | "@" | "$@" | "@$")? "\"" | "$"{0,8} "\""{3,} { return csharp_string(t); }
	*/
}

static enum token_kind scan_go(struct tokens *t)
{
	const char *marker;
	/*!re2c
		!use:common;
		"\"" { return string(t, plain); }
		"`" { return string(t, (struct quote){ .mark = '`', .marks = 1 }); }
	*/
}

static enum token_kind scan_java(struct tokens *t)
{
	const char *marker;
	/*!re2c
		!use:common;
		(letter | "$") (letter | [0-9$])* { return TOKEN_WORD; }
		"\"" { return string(t, plain); }
		"\""{3} { return string(t, (struct quote){ .mark = '"', .marks = 3, .escapes = true }); }
	*/
}

static enum token_kind kotlin_string(struct tokens *t)
{
	size_t marks = count_matched(t, '"'), dollars = count_matched(t, '$');
	return string(t, (struct quote){ .mark = '"', .marks = marks, .escapes = marks == 1,
					 .one_line = marks == 1, .hole_dollars = dollars ? dollars : 1 });
}

static enum token_kind scan_kotlin(struct tokens *t)
{
	const char *marker;
	/*!re2c
		!use:common;
		"#!" rest_of_line { return TOKEN_BLANK; }
		"`" [^`\n\x00]+ "`" { return escaped_word(t, 1, 1); }
		"$"{0,8} ("\"" | "\""{3}) { return kotlin_string(t); }
	*/
}

/* What is outside the tags is the page's text. A closing tag also ends a statement. */
static enum token_kind php_page(struct tokens *t)
{
	do
		skip_past(t, str_of("<?"));
	while (strncmp(t->cursor, "xml", 3) == 0);
	if (strncmp(t->cursor, "php", 3) == 0)
		t->cursor += 3;
	return TOKEN_OTHER;
}

static enum token_kind php_heredoc(struct tokens *t)
{
	struct str tag = { t->now.text.ptr + strspn(t->now.text.ptr, "< \t'\""), 0 };
	while (is_word_char(tag.ptr[tag.len]))
		tag.len++;
	for (; t->cursor < t->end; skip_past(t, str_of("\n"))) {
		t->cursor += strspn(t->cursor, " \t");
		if (strncmp(t->cursor, tag.ptr, tag.len) == 0 && !is_word_char(t->cursor[tag.len])) {
			t->cursor += tag.len;
			break;
		}
	}
	return TOKEN_OTHER;
}

static enum token_kind php_line_comment(struct tokens *t)
{
	while (t->cursor < t->end && *t->cursor != '\n' && !(t->cursor[0] == '?' && t->cursor[1] == '>'))
		t->cursor++;
	return TOKEN_BLANK;
}

static enum token_kind scan_php(struct tokens *t)
{
	const char *marker;
	/*!re2c
		"\x00" { return at_nul(t); }
		[ \t\r\n\f\v]+ { return TOKEN_BLANK; }
		"//" | "#" { return php_line_comment(t); }
		"/" "*" { return block_comment(t); }
		"?>" { return php_page(t); }
		"\\"? word ("\\" word)* { return TOKEN_WORD; }
		"$" word | [0-9] (letter | [0-9])* { return TOKEN_OTHER; }
		["'`] { return string(t, (struct quote){ .mark = t->cursor[-1], .marks = 1, .escapes = true }); }
		"<<<" [ \t]* ["']? word ["']? "\r"? "\n" { return php_heredoc(t); }
		"#[" | "::" | "->" | "=>" | "..." { return TOKEN_MARK; }
		* { return TOKEN_MARK; }
	*/
}

static enum token_kind scan_rust(struct tokens *t)
{
	const char *marker;
	/*!re2c
		!use:common;
		"'" word { return TOKEN_OTHER; }
		"r#" word { return escaped_word(t, 2, 0); }
		[bc]? "\"" { return string(t, (struct quote){ .mark = '"', .marks = 1, .escapes = true }); }
		[bc]? "r" "#"* "\"" {
			return string(t, (struct quote){ .mark = '"', .marks = 1, .hashes = count_matched(t, '#') });
		}
	*/
}

static enum token_kind (*const scanners[])(struct tokens *) = {
	[DIALECT_C] = scan_c,	    [DIALECT_CSHARP] = scan_csharp, [DIALECT_GO] = scan_go,
	[DIALECT_JAVA] = scan_java, [DIALECT_KOTLIN] = scan_kotlin, [DIALECT_PHP] = scan_php,
	[DIALECT_RUST] = scan_rust,
};

void tokens_next(struct tokens *tokens)
{
	tokens->before = tokens->now;
	do {
		tokens->now.text = (struct str){ tokens->cursor, 0 };
		tokens->now.kind = scanners[tokens->dialect](tokens);
	} while (tokens->now.kind == TOKEN_BLANK);
	if (tokens->now.kind != TOKEN_STRING && !tokens->now.text.len)
		tokens->now.text = matched(tokens);
}

struct tokens tokens_open(enum dialect dialect, struct str source)
{
	struct tokens tokens = { .dialect = dialect, .cursor = source.ptr, .end = source.ptr + source.len };
	if (dialect == DIALECT_PHP)
		php_page(&tokens);
	tokens_next(&tokens);
	return tokens;
}

struct str tokens_word(struct tokens *tokens)
{
	if (tokens->now.kind != TOKEN_WORD)
		return str_of("");
	tokens_next(tokens);
	return tokens->before.text;
}

struct str tokens_name(struct arena *arena, struct tokens *tokens, const char *separator)
{
	struct str first = tokens_word(tokens);
	if (!first.len || !token_is(tokens->now, separator))
		return first;
	struct buf name = { .arena = arena };
	buf_add(&name, first);
	while (tokens_accept(tokens, separator) && tokens->now.kind == TOKEN_WORD) {
		buf_putc(&name, '.');
		buf_add(&name, tokens_word(tokens));
	}
	return buf_str(&name);
}
