/* Redirections and here-documents. */
#include <limits.h>

#include "shell/parse.h"

/* An operator comes before those that it starts with. */
static const struct redirector {
	const char *text;
	enum redirect_kind kind;
	int fd;
} redirectors[] = {
	{ "<<<", REDIRECT_TEXT, 0 },	 { "<<-", REDIRECT_TEXT, 0 },	{ "<<", REDIRECT_TEXT, 0 },
	{ "<&", REDIRECT_DUPLICATE, 0 }, { "<>", REDIRECT_APPEND, 0 },	{ "<", REDIRECT_READ, 0 },
	{ ">&", REDIRECT_DUPLICATE, 1 }, { ">>", REDIRECT_APPEND, 1 },	{ ">|", REDIRECT_WRITE, 1 },
	{ ">", REDIRECT_WRITE, 1 },	 { "&>>", REDIRECT_APPEND, 1 }, { "&>", REDIRECT_WRITE, 1 },
};

/* Reads the 2 of 2> or the {name} of {name}>. */
static bool take_descriptor(struct parser *p, int *fd)
{
	const char *start = p->in.at;
	long number = -1;
	bool found = parser_take(p, "{") ? parser_take_name(p).len && parser_take(p, "}")
					 : str_to_long(parser_take_digits(p), &number) && number <= INT_MAX;
	if (found && is_among(parser_peek(p), "<>") && !parser_sees_word(p)) {
		*fd = (int)number;
		return true;
	}
	p->in.at = start;
	return false;
}

static const struct redirector *take_redirector(struct parser *p)
{
	if (!is_among(parser_peek(p), "<>&") || parser_sees_word(p))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(redirectors); i++)
		if (parser_take(p, redirectors[i].text))
			return &redirectors[i];
	return NULL;
}

/* Bash removes the quotes of a delimiter, but expands nothing. */
static void read_delimiter(struct parser *p, struct document *document)
{
	struct word word = parse_word(p);
	struct buf text = { .arena = p->arena };
	vec_each(part, &word.parts) {
		document->is_literal |= part->quoted;
		if (part->kind == PART_VARIABLE && !str_contains(word.source, "{"))
			buf_putc(&text, '$');
		else if (part->kind != PART_TEXT)
			parser_fail(p, "the delimiter of a here-document holds an expansion");
		buf_add(&text, part->text);
	}
	document->delimiter = buf_str(&text);
}

static struct word *read_here_document(struct parser *p, bool strips_tabs)
{
	struct document document = { .strips_tabs = strips_tabs,
				     .content = arena_new(p->arena, struct word) };
	read_delimiter(p, &document);
	vec_push(p->arena, &p->in.documents, document);
	return document.content;
}

static struct word *read_here_string(struct parser *p)
{
	struct word word = parse_word(p);
	struct draft draft = { .arena = p->arena };
	vec_each(part, &word.parts) {
		part->quoted = true;
		draft_add_part(&draft, part);
	}
	draft_add_text(&draft, str_of("\n"), true);
	return word_boxed(p->arena, draft_finish(&draft, word.source));
}

static bool names_descriptor(const struct word *word)
{
	if (word->parts.len != 1 || word->parts.items[0].kind != PART_TEXT)
		return false;
	struct str text = word->parts.items[0].text;
	size_t digits = 0;
	while (digits < text.len && is_among(text.ptr[digits], "0123456789"))
		digits++;
	return digits == text.len || str_is(str_drop(text, digits), "-");
}

static void read_duplicate(struct parser *p, struct redirect *redirect, bool is_output)
{
	parser_skip_blanks(p);
	if (parser_peek(p) == '-') {
		/* The dash is a token of its own: >&-ls runs ls. */
		struct str dash = { p->in.at++, 1 };
		struct draft draft = { .arena = p->arena };
		draft_add_text(&draft, dash, false);
		redirect->target = word_boxed(p->arena, draft_finish(&draft, dash));
		return;
	}
	redirect->target = word_boxed(p->arena, parse_word(p));
	if (is_output && redirect->fd == 1 && !names_descriptor(redirect->target)) {
		redirect->kind = REDIRECT_WRITE;
		parser_refuse_hidden(p, redirect->target);
	}
}

bool parse_redirect(struct parser *p, struct statement *statement)
{
	int fd = 0;
	bool has_fd = is_among(parser_peek(p), "{0123456789") && take_descriptor(p, &fd);
	const struct redirector *redirector = take_redirector(p);
	if (!redirector)
		return false;

	struct redirect redirect = { .kind = redirector->kind, .fd = has_fd ? fd : redirector->fd };
	if (same(redirector->text, "<<<"))
		redirect.target = read_here_string(p);
	else if (redirect.kind == REDIRECT_TEXT)
		redirect.target = read_here_document(p, same(redirector->text, "<<-"));
	else if (redirect.kind == REDIRECT_DUPLICATE)
		read_duplicate(p, &redirect, same(redirector->text, ">&"));
	else
		redirect.target = word_boxed(p->arena, parse_word(p));
	vec_push(p->arena, &statement->redirects, redirect);
	return true;
}

static bool is_continued(struct str line)
{
	size_t backslashes = 0;
	while (backslashes < line.len && line.ptr[line.len - 1 - backslashes] == '\\')
		backslashes++;
	return backslashes % 2 == 1;
}

static struct str take_raw_line(struct parser *p)
{
	const char *start = p->in.at;
	const char *newline = memchr(start, '\n', (size_t)(p->in.end - start));
	p->in.at = newline ? newline + 1 : p->in.end;
	return (struct str){ start, (size_t)((newline ? newline : p->in.end) - start) };
}

/* Lines are joined before they are compared with the delimiter. */
static struct str take_line(struct parser *p, const struct document *document)
{
	struct str line = take_raw_line(p);
	if (document->is_literal || !is_continued(line))
		return line;
	struct buf joined = { .arena = p->arena };
	for (; is_continued(line); line = take_raw_line(p))
		buf_add(&joined, str_take(line, line.len - 1));
	buf_add(&joined, line);
	return buf_str(&joined);
}

/* Within $(...), a line such as `EOF)` ends the body too, and the rest of it is code. */
static bool closes_substitution(struct str line, struct str delimiter)
{
	return str_equal(str_take(line, delimiter.len), delimiter) &&
	       str_contains(str_drop(line, delimiter.len), ")");
}

static struct str take_body(struct parser *p, const struct document *document, bool is_last)
{
	struct draft body = { .arena = p->arena };
	draft_add_text(&body, (struct str){ p->in.at, 0 }, true);
	while (p->in.at < p->in.end) {
		const char *start = p->in.at;
		struct str whole = take_line(p, document), line = whole;
		while (document->strips_tabs && str_starts(line, "\t"))
			line = str_drop(line, 1);
		if (str_equal(whole, document->delimiter) || str_equal(line, document->delimiter))
			break;
		if (p->in.in_substitution && closes_substitution(line, document->delimiter)) {
			if (is_last && whole.ptr == start)
				parser_rewind(p, line.ptr + document->delimiter.len);
			else
				parser_fail_at(p, start, "the end of a here-document is unclear");
			break;
		}
		draft_add_text(&body, line, true);
		draft_add_text(&body, p->in.at[-1] == '\n' ? (struct str){ p->in.at - 1, 1 } : str_of("\n"),
			       true);
	}
	return body.text;
}

void parse_documents(struct parser *p)
{
	struct documents due = p->in.documents;
	const char *orphan = p->in.orphaned_at;
	p->in.documents = (struct documents){ 0 };
	p->in.orphaned_at = NULL;
	/* Bash takes such a body from the very next line, even if that is within quotes. */
	if (orphan && orphan < p->in.at && memchr(orphan, '\n', (size_t)(p->in.at - orphan) - 1))
		parser_fail_at(p, orphan, "a here-document is not closed within its substitution");

	for (size_t i = 0; i < due.len; i++) {
		const char *start = p->in.at;
		struct str body = take_body(p, &due.items[i], i + 1 == due.len);
		struct draft draft = { .arena = p->arena };
		if (due.items[i].is_literal)
			draft_add_text(&draft, body, true);
		else
			parse_expanded(p, &draft, body, start);
		*due.items[i].content = draft_finish(&draft, body);
	}
}
