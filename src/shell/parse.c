/* Scripts, lists, chains and pipelines. */
#include "shell/parse.h"

/* How much may be read a second time: this many times the source, and a little more for short ones. */
#define REREAD_FACTOR 8
#define REREAD_EXTRA ((size_t)64 << 10)

struct statement *statement_new(struct parser *p, enum statement_kind kind)
{
	struct statement *statement = arena_new(p->arena, struct statement);
	statement->kind = kind;
	return statement;
}

static bool sees_closing_keyword(struct parser *p)
{
	static const char *const keywords[] = { "}",  "then", "elif", "else", "fi",
						"do", "done", "esac", "in",   "]]" };
	char first = parser_peek(p);
	for (size_t i = 0; i < COUNT_OF(keywords); i++)
		if (first == keywords[i][0] && parser_sees_keyword(p, keywords[i]))
			return true;
	return false;
}

static struct statement *read_function(struct parser *p)
{
	struct str name = parse_word(p).source;
	parser_skip_blanks(p);
	const char *after_name = p->in.at;
	if (parser_take(p, "(")) {
		parser_skip_blanks(p);
		if (!parser_take(p, ")"))
			parser_rewind(p, after_name);
	}
	return parse_function(p, name);
}

/* A first word names the coprocess only if a compound command follows it. */
static struct statement *read_coprocess(struct parser *p)
{
	parser_skip_blanks(p);
	const char *start = p->in.at;
	struct statement *body = parse_compound(p);
	if (!body && parser_take_name(p).len && !parser_sees_word(p)) {
		parser_skip_blanks(p);
		body = parse_compound(p);
	}
	if (!body) {
		parser_rewind(p, start);
		body = parse_simple(p);
		body->source = parser_since(p, start);
	}
	struct statement *statement = statement_new(p, STATEMENT_SUBSHELL);
	statement->in_background = true;
	vec_push(p->arena, &statement->children, body);
	return statement;
}

static struct statement *read_command(struct parser *p)
{
	const char *start = p->in.at;
	if (sees_closing_keyword(p) || parser_sees_keyword(p, "!"))
		parser_fail_unexpected(p);
	struct statement *statement = parse_compound(p);
	if (statement)
		return statement;
	if (parser_take_keyword(p, "function"))
		statement = read_function(p);
	else if (parser_take_keyword(p, "coproc"))
		statement = read_coprocess(p);
	else
		statement = parse_simple(p);
	statement->source = parser_since(p, start);
	return statement;
}

/* Reads any `!` and `time` before a pipeline; false if there is none. */
static bool take_prefixes(struct parser *p, bool *negated)
{
	for (bool found = false;; found = true) {
		if (parser_take_keyword(p, "!")) {
			*negated = !*negated;
		} else if (parser_take_keyword(p, "time")) {
			parser_skip_blanks(p);
			parser_take_keyword(p, "-p");
			parser_skip_blanks(p);
			parser_take_keyword(p, "--");
		} else {
			return found;
		}
		parser_skip_blanks(p);
	}
}

static bool take_pipe(struct parser *p)
{
	return !parser_sees(p, "||") && (parser_take(p, "|&") || parser_take(p, "|"));
}

static struct statement *read_stages(struct parser *p)
{
	const char *start = p->in.at;
	struct statement *first = read_command(p);
	if (!take_pipe(p))
		return first;
	struct statement *pipeline = statement_new(p, STATEMENT_PIPELINE);
	vec_push(p->arena, &pipeline->children, first);
	do {
		parser_skip_lines(p);
		vec_push(p->arena, &pipeline->children, read_command(p));
	} while (take_pipe(p));
	pipeline->source = parser_since(p, start);
	return pipeline;
}

static struct statement *read_pipeline(struct parser *p)
{
	const char *start = p->in.at;
	bool negated = false;
	struct statement *statement;
	if (take_prefixes(p, &negated) && (!parser_peek(p) || is_among(parser_peek(p), ";\n)"))) {
		statement = statement_new(p, STATEMENT_LIST);
		statement->source = parser_since(p, start);
	} else {
		statement = read_stages(p);
	}
	statement->negated = negated;
	return statement;
}

static struct statement *read_chain(struct parser *p)
{
	const char *start = p->in.at;
	struct statement *first = read_pipeline(p);
	if (!parser_sees(p, "&&") && !parser_sees(p, "||"))
		return first;
	struct statement *chain = statement_new(p, STATEMENT_CHAIN);
	vec_push(p->arena, &chain->children, first);
	for (bool after_failure; (after_failure = parser_take(p, "||")) || parser_take(p, "&&");) {
		parser_skip_lines(p);
		struct statement *next = read_pipeline(p);
		next->after_failure = after_failure;
		vec_push(p->arena, &chain->children, next);
	}
	chain->source = parser_since(p, start);
	return chain;
}

static bool sees_end_of_branch(struct parser *p)
{
	return parser_sees(p, ";;") || parser_sees(p, ";&");
}

struct statement *parse_list(struct parser *p)
{
	struct statement *list = statement_new(p, STATEMENT_LIST);
	parser_skip_lines(p);
	list->source.ptr = p->in.at;
	while (parser_peek(p) && parser_peek(p) != ')' && !sees_end_of_branch(p) &&
	       !sees_closing_keyword(p)) {
		struct statement *child = read_chain(p);
		vec_push(p->arena, &list->children, child);
		list->source = parser_since(p, list->source.ptr);
		if (parser_take(p, "&"))
			child->in_background = true;
		else if (sees_end_of_branch(p) || (parser_peek(p) != '\n' && !parser_take(p, ";")))
			break;
		parser_skip_lines(p);
	}
	return list;
}

struct statement *parse_all(struct parser *p)
{
	struct statement *list = parse_list(p);
	if (parser_peek(p))
		parser_fail_unexpected(p);
	parse_documents(p);
	return list;
}

static int line_at(struct str source, const char *at)
{
	int line = 1;
	for (const char *c = source.ptr; c < at; c++)
		line += *c == '\n';
	return line;
}

struct script shell_parse(struct arena *arena, struct str source)
{
	if (source.len > SHELL_MAX_SIZE)
		return (struct script){ .problem = "the command is longer than 1 MB",
					.line = 1,
					.past_limit = true };
	if (!source.len)
		source = str_of("");
	struct parser p = {
		.arena = arena,
		.in = { .at = source.ptr, .end = source.ptr + source.len },
		.rereads_left = REREAD_FACTOR * source.len + REREAD_EXTRA,
	};
	const char *nul = memchr(source.ptr, '\0', source.len);
	if (nul)
		parser_fail_at(&p, nul, "the command holds a NUL byte");
	const struct statement *body = parse_all(&p);
	if (p.problem)
		return (struct script){ NULL, p.problem, line_at(source, p.problem_at), p.past_limit };
	return (struct script){ .body = body };
}
