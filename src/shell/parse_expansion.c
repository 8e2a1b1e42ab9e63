/* Parameters, arithmetic and substitutions. */
#include "shell/parse.h"

#define SPECIAL_PARAMETERS "@*#?-$!"

enum operand {
	OPERAND_VALUE,
	OPERAND_PATTERN,
	OPERAND_NUMBER
};

/* An operator comes before those that it starts with. */
static const struct {
	const char *text;
	enum operand operand;
} operators[] = {
	{ ":-", OPERAND_VALUE },   { ":=", OPERAND_VALUE },   { ":?", OPERAND_VALUE },
	{ ":+", OPERAND_VALUE },   { "-", OPERAND_VALUE },    { "=", OPERAND_VALUE },
	{ "?", OPERAND_VALUE },	   { "+", OPERAND_VALUE },    { "##", OPERAND_PATTERN },
	{ "#", OPERAND_PATTERN },  { "%%", OPERAND_PATTERN }, { "%", OPERAND_PATTERN },
	{ "//", OPERAND_PATTERN }, { "/#", OPERAND_PATTERN }, { "/%", OPERAND_PATTERN },
	{ "/", OPERAND_PATTERN },  { "^^", OPERAND_PATTERN }, { "^", OPERAND_PATTERN },
	{ ",,", OPERAND_PATTERN }, { ",", OPERAND_PATTERN },  { ":", OPERAND_NUMBER },
	{ "@", OPERAND_VALUE },
};

/* The here-documents of the line around a substitution wait for the end of that line. */
static const struct statement *parse_enclosed(struct parser *p, const char *closer)
{
	struct input outer = p->in;
	p->in.documents = (struct documents){ 0 };
	p->in.orphaned_at = NULL;
	p->in.in_substitution = *closer == ')';
	parser_descend(p);
	const struct statement *body = parse_list(p);
	parser_expect(p, closer);
	parser_ascend(p);

	if (!p->in.documents.len) {
		p->in.documents = outer.documents;
		p->in.orphaned_at = outer.orphaned_at;
	} else if (outer.documents.len) {
		parser_fail(p, "a here-document is not closed within its substitution");
	} else if (!p->in.orphaned_at) {
		p->in.orphaned_at = p->in.at;
	}
	p->in.in_substitution = outer.in_substitution;
	return body;
}

const struct statement *parse_substitution(struct parser *p)
{
	return parse_enclosed(p, ")");
}

const struct statement *parse_backticks(struct parser *p, bool in_quotes)
{
	const char *open = p->in.at++;
	struct buf text = { .arena = p->arena };
	for (char c; (c = parser_peek(p)) && c != '`';) {
		p->in.at++;
		if (c == '\\' && p->in.at < p->in.end) {
			c = *p->in.at++;
			if (!is_among(c, in_quotes ? "$`\\\"" : "$`\\"))
				buf_putc(&text, '\\');
		}
		buf_putc(&text, c);
	}
	if (!parser_take(p, "`")) {
		parser_fail_at(p, open, "a backtick is never closed");
		return NULL;
	}
	struct input outer = parser_enter(p, buf_str(&text));
	parser_descend(p);
	const struct statement *body = parse_all(p);
	parser_ascend(p);
	parser_leave(p, &outer, open);
	return body;
}

bool parse_arithmetic(struct parser *p, struct words *words)
{
	struct input before = p->in;
	if (!parser_take(p, "(("))
		return false;
	parser_descend(p);
	struct word expression = parse_text(p, IN_ARITHMETIC);
	parser_ascend(p);
	if (!parser_peek(p))
		parser_fail_at(p, before.at, "a bracket is never closed");
	if (p->problem || parser_take(p, "))")) {
		vec_push(p->arena, words, expression);
		return true;
	}
	p->in.documents = before.documents;
	p->in.orphaned_at = before.orphaned_at;
	parser_rewind(p, before.at);
	return false;
}

static struct str take_one_of(struct parser *p, const char *set)
{
	return is_among(parser_peek(p), set) ? (struct str){ p->in.at++, 1 } : str_of("");
}

static struct str take_parameter(struct parser *p)
{
	struct str name = parser_take_name(p);
	if (!name.len)
		name = parser_take_digits(p);
	if (name.len)
		return name;
	/* A dollar sign that opens something decides where the braces end. */
	static const char *const openers[] = { "$(", "${", "$[", "$'", "$$" };
	for (size_t i = 0; i < COUNT_OF(openers); i++)
		if (parser_sees(p, openers[i]))
			return name;
	return take_one_of(p, SPECIAL_PARAMETERS);
}

/* Reads the # of ${#x} or the ! of ${!x}, but not of ${#} and ${!}. */
static struct str take_prefix(struct parser *p)
{
	if (parser_sees(p, "#}") || parser_sees(p, "!}"))
		return str_of("");
	return str_of(parser_take(p, "#") ? "length" : parser_take(p, "!") ? "!" : "");
}

static void read_operation(struct parser *p, struct part *part, bool in_quotes)
{
	size_t i = 0;
	while (i < COUNT_OF(operators) && !parser_take(p, operators[i].text))
		i++;
	bool is_known = i < COUNT_OF(operators);
	enum operand kind = is_known ? operators[i].operand : OPERAND_NUMBER;
	bool quoted = kind == OPERAND_NUMBER || (kind == OPERAND_VALUE && in_quotes);
	struct word operand = parse_text(p, quoted ? IN_QUOTED_OPERAND : IN_OPERAND);
	vec_push(p->arena, &part->operands, operand);
	/* Bash objects to an unknown operator only once it gets there, and other shells know more of them. */
	if (!part->operation.len)
		part->operation = str_of(is_known ? operators[i].text : "unknown");
}

static void read_braces(struct parser *p, struct part *part, bool in_quotes)
{
	const char *start = p->in.at;
	parser_descend(p);
	part->operation = take_prefix(p);
	part->text = take_parameter(p);
	if (parser_take(p, "[")) {
		part->subscript = word_boxed(p->arena, parse_text(p, IN_PARAMETER_SUBSCRIPT));
		parser_expect(p, "]");
	}
	if (parser_peek(p) != '}')
		read_operation(p, part, in_quotes);
	if (!parser_take(p, "}"))
		parser_fail_at(p, start, "a brace is never closed");
	parser_ascend(p);
}

static void read_old_arithmetic(struct parser *p, struct part *part)
{
	parser_descend(p);
	vec_push(p->arena, &part->operands, parse_text(p, IN_SUBSCRIPT));
	parser_expect(p, "]");
	parser_ascend(p);
}

bool parse_dollar(struct parser *p, struct part *part, bool in_quotes)
{
	if (parse_arithmetic(p, &part->operands)) {
		part->kind = PART_ARITHMETIC;
	} else if (parser_take(p, "(")) {
		part->kind = PART_COMMAND;
		part->body = parse_substitution(p);
	} else if (parser_take(p, "[")) {
		part->kind = PART_ARITHMETIC;
		read_old_arithmetic(p, part);
	} else if (!parser_take(p, "{")) {
		part->kind = PART_VARIABLE;
		part->text = parser_take_name(p);
		if (!part->text.len)
			part->text = take_one_of(p, SPECIAL_PARAMETERS "0123456789");
		return part->text.len > 0;
	} else if (take_one_of(p, " \t\n|").len) {
		/* Since bash 5.3, ${ command; } is a substitution. */
		part->kind = PART_COMMAND;
		part->body = parse_enclosed(p, "}");
	} else {
		part->kind = PART_VARIABLE;
		read_braces(p, part, in_quotes);
	}
	return true;
}
