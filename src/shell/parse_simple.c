/* Simple commands, with their assignments and arrays. */
#include "shell/parse.h"

/* The commands whose arguments may be arrays. */
static const char *const declarers[] = { "alias", "declare",  "eval",	 "export", "let",
					 "local", "readonly", "typeset", NULL };

static void add_bracketed(struct draft *draft, const struct word *subscript)
{
	draft_add_text(draft, str_of("["), false);
	vec_each(part, &subscript->parts)
		draft_add_part(draft, part);
	draft_add_text(draft, str_of("]"), false);
}

static struct word *take_subscript(struct parser *p)
{
	if (!parser_take(p, "["))
		return NULL;
	struct word *subscript = word_boxed(p->arena, parse_text(p, IN_SUBSCRIPT));
	parser_expect(p, "]");
	return subscript;
}

static struct word read_element(struct parser *p)
{
	const char *start = p->in.at;
	struct word *subscript = take_subscript(p);
	if (!subscript)
		return parse_word(p);
	parser_refuse_hidden(p, subscript);
	struct draft draft = { .arena = p->arena };
	add_bracketed(&draft, subscript);
	parse_into(p, &draft, IN_WORD);
	return draft_finish(&draft, parser_since(p, start));
}

/* After an equals sign. */
static void read_value(struct parser *p, struct draft *draft)
{
	if (parser_take(p, "(")) {
		struct part array = { .kind = PART_ARRAY };
		size_t documents = p->in.documents.len;
		for (parser_skip_lines(p); parser_sees_word(p); parser_skip_lines(p))
			vec_push(p->arena, &array.operands, read_element(p));
		if (p->in.documents.len < documents)
			parser_fail(p, "a here-document starts within an array");
		parser_expect(p, ")");
		draft_add_part(draft, &array);
	}
	parse_into(p, draft, IN_WORD);
}

static bool holds_any(struct str text, const char *set)
{
	for (size_t i = 0; i < text.len; i++)
		if (is_among(text.ptr[i], set))
			return true;
	return false;
}

/*
 * Reads an assignment, or else the name of the command. A subscript here may hold blanks and operators,
 * unless a redirection has come between it and an earlier assignment.
 */
static void read_leading_word(struct parser *p, struct statement *statement, bool is_interrupted)
{
	const char *start = p->in.at;
	struct draft draft = { .arena = p->arena };
	struct assignment assignment = { .name = parser_take_name(p) };
	if (assignment.name.len) {
		assignment.subscript = take_subscript(p);
		if (assignment.subscript && is_interrupted &&
		    holds_any(assignment.subscript->source, " \t\n;&|()<>'"))
			parser_fail_at(p, start, "the end of a subscript is unclear");
		assignment.appends = parser_take(p, "+=");
		if (assignment.appends || parser_take(p, "=")) {
			start = p->in.at;
			read_value(p, &draft);
			assignment.value = draft_finish(&draft, parser_since(p, start));
			vec_push(p->arena, &statement->assignments, assignment);
			return;
		}
		draft_add_text(&draft, assignment.name, false);
		if (assignment.subscript)
			add_bracketed(&draft, assignment.subscript);
	}
	parse_into(p, &draft, IN_WORD);
	vec_push(p->arena, &statement->words, draft_finish(&draft, parser_since(p, start)));
}

static bool declares(const struct word *name)
{
	for (const char *const *declarer = declarers; *declarer; declarer++)
		if (str_is(name->source, *declarer))
			return true;
	return false;
}

static void read_argument(struct parser *p, struct statement *statement)
{
	const char *start = p->in.at;
	struct draft draft = { .arena = p->arena };
	parse_into(p, &draft, IN_WORD);
	if (parser_peek(p) == '(' && p->in.at[-1] == '=' && declares(&statement->words.items[0]))
		read_value(p, &draft);
	vec_push(p->arena, &statement->words, draft_finish(&draft, parser_since(p, start)));
}

struct statement *parse_simple(struct parser *p)
{
	struct statement *statement = statement_new(p, STATEMENT_SIMPLE);
	bool is_interrupted = false;
	for (;; parser_skip_blanks(p)) {
		if (parse_redirect(p, statement))
			is_interrupted = statement->assignments.len > 0;
		else if (!parser_sees_word(p))
			break;
		else if (statement->words.len)
			read_argument(p, statement);
		else
			read_leading_word(p, statement, is_interrupted);
	}
	size_t others = statement->assignments.len + statement->redirects.len;
	if (!others && !statement->words.len)
		parser_fail_unexpected(p);
	if (others || statement->words.len != 1 || !parser_take(p, "("))
		return statement;
	parser_skip_blanks(p);
	parser_expect(p, ")");
	return parse_function(p, statement->words.items[0].source);
}
