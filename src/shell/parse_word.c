/* Words: quoting, and where each kind of text ends. */
#include "shell/parse.h"

static const struct rules {
	const char *enders; /* outside any brackets */
	const char *escapable; /* NULL: a backslash escapes anything */
	char opener, closer; /* brackets that nest */
	bool quoted;
	bool quotes_are_text;
	/* Single quotes hide the enders, but what is between them is expanded all the same. */
	bool weak_quotes;
	bool has_processes;
} rules_of[] = {
	[IN_WORD] = { " \t\n;&|()<>", NULL, '(', ')', .has_processes = true },
	[IN_REGEX] = { " \t\n;&)<>", NULL, '(', ')', .has_processes = true },
	[IN_QUOTES] = { "\"", .escapable = "$`\"\\", .quoted = true, .quotes_are_text = true },
	[IN_DOCUMENT] = { "", .escapable = "$`\\", .quoted = true, .quotes_are_text = true },
	[IN_OPERAND] = { "}", .has_processes = true },
	[IN_QUOTED_OPERAND] = { "}", .escapable = "$`\"\\}", .quoted = true, .weak_quotes = true },
	[IN_PARAMETER_SUBSCRIPT] = { "]", NULL, '[', ']', .weak_quotes = true },
	[IN_SUBSCRIPT] = { "]", NULL, '[', ']', .weak_quotes = true },
	[IN_ARITHMETIC] = { ")", NULL, '(', ')', .weak_quotes = true },
};

static void push_part(struct draft *draft, const struct part *part)
{
	/* Most words have one part, so the first gets no room to spare. */
	if (!draft->word.parts.cap) {
		draft->word.parts.items = arena_new(draft->arena, struct part);
		draft->word.parts.cap = 1;
	}
	vec_push(draft->arena, &draft->word.parts, *part);
}

static void flush_text(struct draft *draft)
{
	if (draft->has_text)
		push_part(draft,
			  &(struct part){ .kind = PART_TEXT, .quoted = draft->quoted, .text = draft->text });
	draft->has_text = false;
}

void draft_add_text(struct draft *draft, struct str text, bool quoted)
{
	if (!draft->has_text || draft->quoted != quoted) {
		flush_text(draft);
		draft->text = text;
		draft->copy = (struct buf){ .arena = draft->arena };
		draft->has_text = true;
		draft->quoted = quoted;
	} else if (!draft->copy.len && draft->text.ptr + draft->text.len == text.ptr) {
		draft->text.len += text.len;
	} else {
		if (!draft->copy.len)
			buf_add(&draft->copy, draft->text);
		buf_add(&draft->copy, text);
		draft->text = buf_str(&draft->copy);
	}
}

void draft_add_part(struct draft *draft, const struct part *part)
{
	if (part->kind == PART_TEXT) {
		draft_add_text(draft, part->text, part->quoted);
		return;
	}
	flush_text(draft);
	push_part(draft, part);
}

struct word draft_finish(struct draft *draft, struct str source)
{
	flush_text(draft);
	draft->word.source = source;
	return draft->word;
}

struct word *word_boxed(struct arena *arena, struct word word)
{
	struct word *box = arena_new(arena, struct word);
	*box = word;
	return box;
}

static void add_all_text(struct buf *out, const struct word *word)
{
	vec_each(part, &word->parts) {
		if (part->kind == PART_TEXT)
			buf_add(out, part->text);
		else if (part->kind == PART_PROCESS)
			buf_puts(out, "<(");
		else if (part->kind == PART_VARIABLE)
			vec_each(operand, &part->operands)
				add_all_text(out, operand);
	}
}

void parser_refuse_hidden(struct parser *p, const struct word *word)
{
	static const char *const openers[] = { "`", "$(", "<(", ">(" };
	struct buf text = { .arena = p->arena };
	add_all_text(&text, word);
	for (size_t i = 0; i < COUNT_OF(openers); i++)
		if (str_contains(buf_str(&text), openers[i]))
			parser_fail(p, "a quoted substitution stands where bash would run it all the same");
}

void parse_expanded(struct parser *p, struct draft *draft, struct str text, const char *origin)
{
	if (p->problem)
		return;
	struct input outer = parser_enter(p, text);
	if (!parser_peek(p))
		draft_add_text(draft, str_take(text, 0), true);
	parse_into(p, draft, IN_DOCUMENT);
	parser_leave(p, &outer, origin);
}

static void read_backslash(struct parser *p, struct draft *draft, const struct rules *rules)
{
	const char *backslash = p->in.at++;
	if (p->in.at == p->in.end) {
		draft_add_text(draft, (struct str){ backslash, 1 }, true);
		return;
	}
	bool escapes = !rules->escapable || is_among(*p->in.at, rules->escapable);
	draft_add_text(draft, escapes ? (struct str){ p->in.at, 1 } : (struct str){ backslash, 2 }, true);
	p->in.at++;
}

static void read_single_quotes(struct parser *p, struct draft *draft, const struct rules *rules)
{
	const char *open = p->in.at++;
	const char *close = memchr(p->in.at, '\'', (size_t)(p->in.end - p->in.at));
	if (!close) {
		parser_fail_at(p, open, "a quote is never closed");
		return;
	}
	p->in.at = close + 1;
	if (rules->weak_quotes)
		parse_expanded(p, draft, (struct str){ open, (size_t)(p->in.at - open) }, open);
	else
		draft_add_text(draft, (struct str){ open + 1, (size_t)(close - open - 1) }, true);
}

static void read_double_quotes(struct parser *p, struct draft *draft)
{
	const char *open = p->in.at++;
	if (parser_peek(p) == '"')
		draft_add_text(draft, (struct str){ p->in.at, 0 }, true);
	parse_into(p, draft, IN_QUOTES);
	if (!parser_take(p, "\""))
		parser_fail_at(p, open, "a quote is never closed");
}

static void read_dollar(struct parser *p, struct draft *draft, const struct rules *rules)
{
	const char *dollar = p->in.at++;
	struct part part = { .quoted = rules->quoted };
	if (!rules->quotes_are_text && parser_take(p, "'")) {
		struct str text = parse_escaped(p);
		if (rules->weak_quotes)
			parse_expanded(p, draft, text, dollar);
		else
			draft_add_text(draft, text, true);
	} else if (!rules->quotes_are_text && parser_peek(p) == '"') {
		read_double_quotes(p, draft);
	} else if (parse_dollar(p, &part, rules->quoted || rules->weak_quotes)) {
		draft_add_part(draft, &part);
	} else {
		draft_add_text(draft, (struct str){ dollar, 1 }, rules->quoted);
	}
}

/* Reads the quotes or the expansion that `c` starts; false if it starts none. */
static bool read_special(struct parser *p, struct draft *draft, enum context context, char c)
{
	const struct rules *rules = &rules_of[context];
	if (c == '\\') {
		read_backslash(p, draft, rules);
	} else if (c == '$') {
		read_dollar(p, draft, rules);
	} else if (c == '\'' && !rules->quotes_are_text) {
		read_single_quotes(p, draft, rules);
	} else if (c == '"' && !rules->quotes_are_text) {
		read_double_quotes(p, draft);
	} else if (c == '`') {
		const struct statement *body = parse_backticks(p, context == IN_QUOTES);
		draft_add_part(draft,
			       &(struct part){ .kind = PART_COMMAND, .quoted = rules->quoted, .body = body });
	} else if ((c == '<' || c == '>') && rules->has_processes && parser_take(p, c == '<' ? "<(" : ">(")) {
		const struct statement *body = parse_substitution(p);
		struct str direction = str_of(c == '<' ? "<" : ">");
		draft_add_part(draft,
			       &(struct part){ .kind = PART_PROCESS, .text = direction, .body = body });
	} else {
		return false;
	}
	return true;
}

/* Whether `c` is text in every context. */
static bool is_plain(char c)
{
	return is_word_char(c) || (c >= ',' && c <= ':');
}

/* Bash counts the parentheses within ${...} too when it looks for the one that closes a group. */
static void refuse_unbalanced(struct parser *p, const char *start)
{
	if (!str_starts((struct str){ start, (size_t)(p->in.at - start) }, "${"))
		return;
	int open = 0;
	for (const char *c = start; c < p->in.at && open >= 0; c++)
		open += (*c == '(') - (*c == ')');
	if (open)
		parser_fail_at(p, start, "the end of a bracket is unclear");
}

static bool ends_text(enum context context, char c, size_t brackets)
{
	if (c == '}' && context == IN_PARAMETER_SUBSCRIPT)
		return true;
	/* With extended globs off, bash may take the next line for a command. */
	if (c == '\n' && context == IN_WORD)
		return true;
	return !brackets && is_among(c, rules_of[context].enders);
}

void parse_into(struct parser *p, struct draft *draft, enum context context)
{
	const struct rules *rules = &rules_of[context];
	const char *start = p->in.at;
	size_t brackets = 0;
	char previous = '\0';
	for (char c; (c = parser_peek(p));) {
		const char *run = p->in.at;
		if (read_special(p, draft, context, c)) {
			if (rules->opener == '(' && (brackets || context == IN_ARITHMETIC))
				refuse_unbalanced(p, run);
			/* $*( and its like start an extended glob too. */
			previous = c == '$' ? p->in.at[-1] : '\0';
			continue;
		}
		if (c == rules->opener && (context != IN_WORD || brackets || is_among(previous, "?*+@!")))
			brackets++;
		else if (c == rules->closer && brackets)
			brackets--;
		else if (ends_text(context, c, brackets))
			break;
		p->in.at++;
		while (p->in.at < p->in.end && is_plain(*p->in.at))
			p->in.at++;
		previous = p->in.at[-1];
		draft_add_text(draft, (struct str){ run, (size_t)(p->in.at - run) }, rules->quoted);
	}
	if (brackets)
		parser_fail_at(p, start, "a bracket is never closed");
}

struct word parse_text(struct parser *p, enum context context)
{
	const char *start = p->in.at;
	struct draft draft = { .arena = p->arena };
	parse_into(p, &draft, context);
	return draft_finish(&draft, parser_since(p, start));
}

struct word parse_word(struct parser *p)
{
	parser_skip_blanks(p);
	if (!parser_sees_word(p))
		parser_fail_unexpected(p);
	return parse_text(p, IN_WORD);
}
