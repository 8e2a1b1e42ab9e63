#include "imports/js/lexer.h"

/*!re2c
	re2c:api:style = free-form;
	re2c:define:YYCTYPE = "unsigned char";
	re2c:define:YYCURSOR = cursor;
	re2c:define:YYMARKER = marker;
	re2c:define:YYLIMIT = end;
	re2c:yyfill:enable = 0;
	re2c:eof = 0;

	// With the no-break space, the BOM and the two separators of Unicode.
	blank = [ \t\r\n\v\f] | "\xC2\xA0" | "\xEF\xBB\xBF" | "\xE2\x80" [\xA8\xA9];
	letter = [a-zA-Z_$]
	       | [\xC3-\xE1\xE3-\xEE\xF0-\xF4] [\x80-\xBF]+ | "\xC2" [\xA1-\xBF]
	       | "\xE2" [\x81-\xBF] [\x80-\xBF] | "\xEF" [\x80-\xBA\xBC-\xBF] [\x80-\xBF];
	name = letter (letter | [0-9])*;
	tag_name = letter (letter | [0-9.:-])*;
	rest_of_line = [^\r\n]*;
	escape = "\\" ([^] | "\r\n");
	single = ['] ([^'\\\r\n] | escape)*;
	double = ["] ([^"\\\r\n] | escape)*;
*/

typedef const unsigned char *position;

static int stop(struct js_lexer *lexer, position cursor, int token)
{
	lexer->cursor = (const char *)cursor;
	return token;
}

/* Comments are much of a source file, and memchr passes them faster than an automaton does. */
static position after_comment(struct js_lexer *lexer, position body)
{
	position end = (position)lexer->end;
	for (position at = body; at < end && !lexer->comment_unclosed;) {
		at = memchr(at + 1, '/', (size_t)(end - at - 1));
		if (!at)
			lexer->comment_unclosed = true;
		else if (at[-1] == '*')
			return at + 1;
	}
	return body;
}

int js_lex(struct js_lexer *lexer)
{
	position cursor = (position)lexer->cursor, end = (position)lexer->end, marker;
	for (;;) {
		lexer->start = (const char *)cursor;
		/*!re2c
			$ { return stop(lexer, cursor, JS_END); }
			"///" [ \t]* "<reference" rest_of_line { return stop(lexer, cursor, JS_DIRECTIVE); }
			blank+ | "\x00" | ("//" | "#!") rest_of_line { continue; }
			"/*" { cursor = after_comment(lexer, cursor); continue; }

			"import" { return stop(lexer, cursor, JS_IMPORT); }
			"export" { return stop(lexer, cursor, JS_EXPORT); }
			"require" { return stop(lexer, cursor, JS_REQUIRE); }
			"define" { return stop(lexer, cursor, JS_DEFINE); }
			"typeof" { return stop(lexer, cursor, JS_TYPEOF); }
			"if" | "while" | "for" | "with" { return stop(lexer, cursor, JS_CONDITION); }
			"await" | "case" | "default" | "delete" | "do" | "else" | "in" | "instanceof" | "of"
				| "return" | "throw" | "void" | "yield" { return stop(lexer, cursor, JS_PREFIX); }
			"#"? name { return stop(lexer, cursor, JS_NAME); }

			single ['] | double ["] | "`" [^`$\\\r\n]* "`" { return stop(lexer, cursor, JS_STRING); }
			single | double | [0-9] [0-9a-zA-Z_.]* { return stop(lexer, cursor, JS_LITERAL); }
			"++" | "--" { return stop(lexer, cursor, JS_STEP); }
			"..." | "<<" | "<=" | "=>" | "!=" { return stop(lexer, cursor, JS_OPERATOR); }
			* { return stop(lexer, cursor, cursor[-1]); }
		*/
	}
}

bool js_lex_regex(struct js_lexer *lexer)
{
	position cursor = (position)lexer->cursor, end = (position)lexer->end, marker;
	bool in_class = false;
	for (;;) {
		/*!re2c
			$ { return stop(lexer, cursor, false); }
			[\r\n] { return stop(lexer, cursor, false); }
			"[" | "]" { in_class = cursor[-1] == '['; continue; }
			"/" { if (in_class) continue; return stop(lexer, cursor, true); }
			("\\" [^\r\n])+ { continue; }
			* { continue; }
		*/
	}
}

int js_lex_template(struct js_lexer *lexer)
{
	position cursor = (position)lexer->cursor, end = (position)lexer->end, marker;
	for (;;) {
		/*!re2c
			$ { return stop(lexer, cursor, JS_END); }
			"`" | "${" { return stop(lexer, cursor, cursor[-1]); }
			([^`$\\] | escape)+ { continue; }
			* { continue; }
		*/
	}
}

int js_lex_tag(struct js_lexer *lexer)
{
	position cursor = (position)lexer->cursor, end = (position)lexer->end, marker;
	for (;;) {
		lexer->start = (const char *)cursor;
		/*!re2c
			$ { return stop(lexer, cursor, JS_END); }
			blank+ | "//" rest_of_line { continue; }
			"/*" { cursor = after_comment(lexer, cursor); continue; }
			tag_name { return stop(lexer, cursor, JS_NAME); }
			['] [^']* ['] | ["] [^"]* ["] { return stop(lexer, cursor, JS_STRING); }
			['] [^']* | ["] [^"]* { return stop(lexer, cursor, JS_END); }
			"/" blank* ">" { return stop(lexer, cursor, JS_TAG_EMPTY); }
			* { return stop(lexer, cursor, cursor[-1]); }
		*/
	}
}

int js_lex_children(struct js_lexer *lexer)
{
	position cursor = (position)lexer->cursor, end = (position)lexer->end, marker;
	for (;;) {
		lexer->start = (const char *)cursor;
		/*!re2c
			$ { return stop(lexer, cursor, JS_END); }
			[^<>{}]+ { continue; }
			"<" blank* "/" blank* tag_name? blank* ">" { return stop(lexer, cursor, JS_TAG_CLOSE); }
			"<" { return stop(lexer, cursor, JS_TAG_OPEN); }
			* { return stop(lexer, cursor, cursor[-1]); }
		*/
	}
}
