/* The parser's cursor: tokens, blanks, limits and problems. */
#include "base/text.h"
#include "shell/parse.h"

#define METACHARACTERS " \t\n;&|()<>"
#define MAX_SHOWN 24

void parser_fail_at(struct parser *p, const char *at, const char *problem)
{
	if (!p->problem) {
		p->problem = problem;
		p->problem_at = at;
	}
	p->in.at = p->in.end;
}

void parser_fail(struct parser *p, const char *problem)
{
	parser_fail_at(p, p->in.at, problem);
}

void parser_fail_unexpected(struct parser *p)
{
	char first = parser_peek(p);
	if (!first || first == '\n') {
		parser_fail(p, first ? "a line ends too early" : "the command ends too early");
		return;
	}
	struct str token = { p->in.at, 1 };
	while (!is_among(first, METACHARACTERS) && token.ptr + token.len < p->in.end &&
	       !is_among(token.ptr[token.len], METACHARACTERS))
		token.len++;
	parser_fail(p, str_format(p->arena, "'%s' is unexpected", text_line(p->arena, token, MAX_SHOWN)));
}

static void fail_expecting(struct parser *p, const char *token)
{
	if (parser_peek(p) || p->problem)
		parser_fail_unexpected(p);
	else
		parser_fail(p, str_format(p->arena, "'%s' is missing", token));
}

bool parser_take(struct parser *p, const char *text)
{
	const char *start = p->in.at;
	for (; *text; text++, p->in.at++) {
		if (parser_peek(p) != *text) {
			p->in.at = start;
			return false;
		}
	}
	return true;
}

bool parser_sees(struct parser *p, const char *text)
{
	const char *start = p->in.at;
	bool found = parser_take(p, text);
	p->in.at = start;
	return found;
}

void parser_expect(struct parser *p, const char *text)
{
	if (!parser_take(p, text))
		fail_expecting(p, text);
}

bool parser_sees_word(struct parser *p)
{
	char c = parser_peek(p);
	if (c == '<' || c == '>')
		return parser_sees(p, c == '<' ? "<(" : ">(");
	return c && !is_among(c, METACHARACTERS);
}

bool parser_take_keyword(struct parser *p, const char *keyword)
{
	const char *start = p->in.at;
	if (parser_take(p, keyword) && !parser_sees_word(p))
		return true;
	p->in.at = start;
	return false;
}

bool parser_sees_keyword(struct parser *p, const char *keyword)
{
	const char *start = p->in.at;
	bool found = parser_take_keyword(p, keyword);
	p->in.at = start;
	return found;
}

void parser_expect_keyword(struct parser *p, const char *keyword)
{
	if (!parser_take_keyword(p, keyword))
		fail_expecting(p, keyword);
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static struct str take_while(struct parser *p, bool (*fits)(char))
{
	parser_peek(p);
	struct str run = { p->in.at, 0 };
	const char *end = run.ptr;
	for (; fits(parser_peek(p)); end = ++p->in.at)
		run.len++;
	if (run.ptr + run.len == end)
		return run;

	struct buf joined = { .arena = p->arena };
	for (const char *c = run.ptr; c < end; c++)
		if (fits(*c))
			buf_putc(&joined, *c);
	return buf_str(&joined);
}

struct str parser_take_name(struct parser *p)
{
	return is_digit(parser_peek(p)) ? str_of("") : take_while(p, is_name_char);
}

struct str parser_take_digits(struct parser *p)
{
	return take_while(p, is_digit);
}

void parser_skip_blanks(struct parser *p)
{
	if (p->in.at != p->in.gap_end)
		p->in.gap_start = p->in.at;
	char c;
	while ((c = parser_peek(p)) == ' ' || c == '\t')
		p->in.at++;
	if (c == '#')
		while (p->in.at < p->in.end && *p->in.at != '\n')
			p->in.at++;
	p->in.gap_end = p->in.at;
}

void parser_skip_lines(struct parser *p)
{
	for (parser_skip_blanks(p); parser_take(p, "\n"); parser_skip_blanks(p))
		parse_documents(p);
}

struct str parser_since(const struct parser *p, const char *start)
{
	const char *end = p->in.at == p->in.gap_end ? p->in.gap_start : p->in.at;
	return (struct str){ start, end > start ? (size_t)(end - start) : 0 };
}

static void fail_too_deep(struct parser *p)
{
	p->past_limit |= !p->problem;
	parser_fail(p, "the command is nested too deeply");
}

void parser_descend(struct parser *p)
{
	if (++p->depth > SHELL_MAX_DEPTH)
		fail_too_deep(p);
}

void parser_ascend(struct parser *p)
{
	p->depth--;
}

static void spend_rereads(struct parser *p, size_t count)
{
	if (count > p->rereads_left)
		fail_too_deep(p);
	else
		p->rereads_left -= count;
}

void parser_rewind(struct parser *p, const char *start)
{
	spend_rereads(p, (size_t)(p->in.at - start));
	if (!p->problem)
		p->in.at = start;
}

struct input parser_enter(struct parser *p, struct str text)
{
	struct input outer = p->in;
	p->in = (struct input){ .at = text.ptr, .end = text.ptr + text.len };
	spend_rereads(p, text.len);
	if (p->problem)
		p->in.at = p->in.end;
	return outer;
}

void parser_leave(struct parser *p, const struct input *outer, const char *origin)
{
	parse_documents(p);
	p->in = *outer;
	if (p->problem) {
		p->problem_at = origin;
		p->in.at = p->in.end;
	}
}
