/* Groups, conditionals, loops and functions. Each reader starts after the word that opens its construct. */
#include "shell/parse.h"

static struct statement *add_body(struct parser *p, struct statement *parent)
{
	struct statement *body = parse_list(p);
	if (!body->children.len)
		parser_fail_unexpected(p);
	vec_push(p->arena, &parent->children, body);
	return body;
}

static void read_subshell(struct parser *p, struct statement *statement)
{
	add_body(p, statement);
	parser_expect(p, ")");
}

static void read_group(struct parser *p, struct statement *statement)
{
	struct statement *body = add_body(p, statement);
	statement->children = body->children;
	parser_expect_keyword(p, "}");
}

static void read_if(struct parser *p, struct statement *statement)
{
	do {
		add_body(p, statement);
		parser_expect_keyword(p, "then");
		add_body(p, statement);
	} while (parser_take_keyword(p, "elif"));
	if (parser_take_keyword(p, "else"))
		add_body(p, statement);
	parser_expect_keyword(p, "fi");
}

static void read_do(struct parser *p, struct statement *statement)
{
	parser_expect_keyword(p, "do");
	add_body(p, statement);
	parser_expect_keyword(p, "done");
}

static void read_while(struct parser *p, struct statement *statement)
{
	add_body(p, statement);
	read_do(p, statement);
}

static void read_until(struct parser *p, struct statement *statement)
{
	add_body(p, statement)->negated = true;
	read_do(p, statement);
}

static struct word all_arguments(struct parser *p)
{
	struct draft draft = { .arena = p->arena };
	draft_add_part(&draft, &(struct part){ .kind = PART_VARIABLE, .quoted = true, .text = str_of("@") });
	return draft_finish(&draft, str_of("\"$@\""));
}

static void read_for_words(struct parser *p, struct statement *statement)
{
	statement->name = parse_word(p).source;
	parser_skip_lines(p);
	if (!parser_take_keyword(p, "in")) {
		vec_push(p->arena, &statement->words, all_arguments(p));
		return;
	}
	for (parser_skip_blanks(p); parser_sees_word(p); parser_skip_blanks(p))
		vec_push(p->arena, &statement->words, parse_word(p));
}

static struct statement *take_arithmetic(struct parser *p)
{
	const char *start = p->in.at;
	struct words words = { 0 };
	if (!parse_arithmetic(p, &words))
		return NULL;
	struct statement *statement = statement_new(p, STATEMENT_EXPRESSION);
	statement->words = words;
	statement->source = parser_since(p, start);
	return statement;
}

static void read_for(struct parser *p, struct statement *statement)
{
	parser_skip_blanks(p);
	struct statement *header = take_arithmetic(p);
	if (header) {
		statement->kind = STATEMENT_WHILE;
		vec_push(p->arena, &statement->children, header);
	} else {
		read_for_words(p, statement);
	}
	parser_skip_blanks(p);
	parser_take(p, ";");
	parser_skip_lines(p);
	if (parser_take_keyword(p, "{")) {
		add_body(p, statement);
		parser_expect_keyword(p, "}");
	} else {
		read_do(p, statement);
	}
}

static void read_case(struct parser *p, struct statement *statement)
{
	vec_push(p->arena, &statement->words, parse_word(p));
	parser_skip_lines(p);
	parser_expect_keyword(p, "in");
	for (parser_skip_lines(p); parser_peek(p) && !parser_sees_keyword(p, "esac"); parser_skip_lines(p)) {
		parser_take(p, "(");
		do {
			vec_push(p->arena, &statement->words, parse_word(p));
			parser_skip_blanks(p);
		} while (parser_take(p, "|"));
		parser_expect(p, ")");
		vec_push(p->arena, &statement->children, parse_list(p));
		if (!parser_take(p, ";;&") && !parser_take(p, ";;") && !parser_take(p, ";&"))
			break;
	}
	parser_expect_keyword(p, "esac");
}

static bool take_test_operator(struct parser *p)
{
	static const char *const operators[] = { "&&", "||", "(", ")", "<", ">" };
	for (size_t i = 0; i < COUNT_OF(operators); i++)
		if (parser_take(p, operators[i]))
			return true;
	return false;
}

/* The order of the operators is not checked: if it is wrong, bash runs less, never more. */
static void read_test(struct parser *p, struct statement *statement)
{
	bool wants_regex = false;
	for (parser_skip_lines(p); !parser_sees_keyword(p, "]]"); parser_skip_lines(p)) {
		if (parser_sees_word(p) || (wants_regex && is_among(parser_peek(p), "(|"))) {
			bool is_match = !wants_regex && parser_sees_keyword(p, "=~");
			vec_push(p->arena, &statement->words,
				 parse_text(p, wants_regex ? IN_REGEX : IN_WORD));
			wants_regex = is_match;
		} else if (take_test_operator(p)) {
			wants_regex = false;
		} else {
			break;
		}
	}
	parser_expect_keyword(p, "]]");
}

static const struct construct {
	const char *opener;
	enum statement_kind kind;
	void (*read)(struct parser *p, struct statement *statement);
} constructs[] = {
	{ "(", STATEMENT_SUBSHELL, read_subshell },
	{ "{", STATEMENT_LIST, read_group },
	{ "if", STATEMENT_IF, read_if },
	{ "while", STATEMENT_WHILE, read_while },
	{ "until", STATEMENT_WHILE, read_until },
	{ "for", STATEMENT_FOR, read_for },
	{ "select", STATEMENT_FOR, read_for },
	{ "case", STATEMENT_CASE, read_case },
	{ "[[", STATEMENT_EXPRESSION, read_test },
};

static struct statement *take_construct(struct parser *p)
{
	char first = parser_peek(p);
	for (const struct construct *it = constructs; it < constructs + COUNT_OF(constructs); it++) {
		if (first != it->opener[0] ||
		    !(first == '(' ? parser_take : parser_take_keyword)(p, it->opener))
			continue;
		struct statement *statement = statement_new(p, it->kind);
		parser_descend(p);
		it->read(p, statement);
		parser_ascend(p);
		return statement;
	}
	return NULL;
}

struct statement *parse_compound(struct parser *p)
{
	const char *start = p->in.at;
	struct statement *statement = take_arithmetic(p);
	if (!statement)
		statement = take_construct(p);
	if (!statement)
		return NULL;
	do
		parser_skip_blanks(p);
	while (parse_redirect(p, statement));
	statement->source = parser_since(p, start);
	return statement;
}

struct statement *parse_function(struct parser *p, struct str name)
{
	struct statement *statement = statement_new(p, STATEMENT_FUNCTION);
	statement->name = name;
	parser_skip_lines(p);
	struct statement *body = parse_compound(p);
	if (body)
		vec_push(p->arena, &statement->children, body);
	else
		parser_fail_unexpected(p);
	return statement;
}
