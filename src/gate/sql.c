#include "gate/sql.h"

#include <ctype.h>
#include <strings.h>

#include "base/list.h"

#define MAX_OWN_TABLES 32
#define MAX_BLOCK_DEPTH 4

/* A token is a word, a whole string or quoted name, or one other character. */
struct statement {
	VEC(struct str) tokens;
	size_t at; /* the next token to read */
};

struct script {
	struct arena *arena;
	bool backslash_quotes; /* in strings, as in MySQL */
	int depth; /* of DO blocks */
	bool in_transaction;
	unsigned harms;
	unsigned uncommitted;
	VEC(struct str) own_tables;
};

static size_t length_through(struct str text, size_t from, struct str closer)
{
	const char *found = memmem(text.ptr + from, text.len - from, closer.ptr, closer.len);
	return found ? (size_t)(found - text.ptr) + closer.len : text.len;
}

static size_t quoted_length(const struct script *script, struct str text)
{
	for (size_t i = 1; i < text.len; i++) {
		if (text.ptr[i] == text.ptr[0])
			return i + 1;
		i += script->backslash_quotes && text.ptr[i] == '\\';
	}
	return text.len;
}

/* A hyphen inside a word joins it, so that a resource named delete-me is no statement. */
static size_t word_length(struct str text)
{
	size_t len = 0;
	while (len < text.len &&
	       (is_word_char(text.ptr[len]) ||
		(len && text.ptr[len] == '-' && len + 1 < text.len && is_word_char(text.ptr[len + 1]))))
		len++;
	return len;
}

/* The length of the `$$` or `$tag$` that opens `text`, or 0. */
static size_t dollar_tag_length(struct str text)
{
	size_t len = 1 + word_length(str_drop(text, 1));
	return str_starts(text, "$") && str_starts(str_drop(text, len), "$") ? len + 1 : 0;
}

static size_t token_length(const struct script *script, struct str text)
{
	size_t tag = dollar_tag_length(text);
	if (tag)
		return length_through(text, tag, str_take(text, tag));
	if (text.ptr[0] == '\'' || text.ptr[0] == '"' || text.ptr[0] == '`')
		return quoted_length(script, text);
	return is_word_char(text.ptr[0]) ? word_length(text) : 1;
}

/* Blanks, comments and, before a statement, the client's own commands such as `\c shop` and `.mode csv`. */
static size_t filler_length(struct str text, bool before_statement)
{
	if (str_starts(text, "/*"))
		return length_through(text, 2, str_of("*/"));
	if (str_starts(text, "--") || str_starts(text, "# ") ||
	    (before_statement && strchr("\\.#", text.ptr[0])))
		return length_through(text, 1, str_of("\n"));
	return isspace((unsigned char)text.ptr[0]) != 0;
}

static struct str token_at(const struct statement *statement, size_t at)
{
	return at < statement->tokens.len ? statement->tokens.items[at] : str_of("");
}

static bool same_name(struct str a, struct str b)
{
	return a.len == b.len && strncasecmp(a.ptr, b.ptr, a.len) == 0;
}

/* Whether the token is one of `keywords`, which spaces separate. */
static bool is(const struct statement *statement, size_t at, const char *keywords)
{
	struct str rest = str_of(keywords), keyword;
	while (str_next(&rest, ' ', &keyword))
		if (same_name(token_at(statement, at), keyword))
			return true;
	return false;
}

static bool ends_at(const struct statement *statement, size_t at)
{
	return at >= statement->tokens.len || is(statement, at, ") returning order");
}

static size_t skip(const struct statement *statement, size_t at, const char *keywords)
{
	while (is(statement, at, keywords))
		at++;
	return at;
}

/* Whether the name at `at` is the only one there, and that of a temporary table of this script. */
static bool is_own_table(const struct script *script, const struct statement *statement, size_t at)
{
	vec_each(table, &script->own_tables)
		if (same_name(*table, token_at(statement, at)))
			return !is(statement, at + 1, ", .");
	return false;
}

static bool is_always_true(const struct statement *statement, size_t at)
{
	if (is(statement, at, "true 1") && ends_at(statement, at + 1))
		return true;
	return is(statement, at + 1, "=") && ends_at(statement, at + 3) &&
	       same_name(token_at(statement, at), token_at(statement, at + 2));
}

/* Reads to the end of the clause at `at`; one that is in a subquery limits nothing. */
static bool reaches_every_row(struct statement *statement)
{
	for (long depth = 0; statement->at < statement->tokens.len && depth >= 0; statement->at++) {
		if (!depth && is(statement, statement->at, "where"))
			return is_always_true(statement, statement->at + 1);
		if (!depth && is(statement, statement->at, "limit top join"))
			return false;
		depth += is(statement, statement->at, "(") - is(statement, statement->at, ")");
	}
	return true;
}

/* A judge starts after its verb, and moves on past what it reads at length, which keeps the time linear. */
static unsigned judge_delete(struct script *script, struct statement *statement)
{
	size_t table = skip(statement, statement->at, "low_priority quick ignore from only");
	if (ends_at(statement, table) || is_own_table(script, statement, table))
		return 0;
	return reaches_every_row(statement) ? SQL_EMPTIES : 0;
}

static unsigned judge_update(struct script *script, struct statement *statement)
{
	if (is_own_table(script, statement, statement->at))
		return 0;
	while (!ends_at(statement, statement->at) && !is(statement, statement->at, "set join"))
		statement->at++;
	return is(statement, statement->at, "set") && reaches_every_row(statement) ? SQL_OVERWRITES : 0;
}

static unsigned judge_truncate(struct script *script, struct statement *statement)
{
	size_t table = skip(statement, statement->at, "table only");
	bool is_function = is(statement, statement->at, "(");
	return is_function || ends_at(statement, table) || is_own_table(script, statement, table)
		       ? 0
		       : SQL_EMPTIES;
}

static unsigned judge_drop(struct script *script, struct statement *statement)
{
	if (is(statement, statement->at, "table"))
		return is_own_table(script, statement, skip(statement, statement->at + 1, "if exists"))
			       ? 0
			       : SQL_DROPS;
	bool holds_data = is(statement, statement->at,
			     "database schema tables keyspace tablespace columnfamily owned user role login "
			     "catalog measurement series stream all");
	bool takes_columns = is(statement, statement->at, "type domain extension") &&
			     is(statement, statement->tokens.len - 1, "cascade");
	return holds_data || takes_columns ? SQL_DROPS : 0;
}

static unsigned judge_alter(struct script *script, struct statement *statement)
{
	if (!is(statement, statement->at, "table") || is_own_table(script, statement, statement->at + 1))
		return 0;
	for (; statement->at < statement->tokens.len; statement->at++)
		if (is(statement, statement->at, "drop truncate") &&
		    !is(statement, statement->at + 1,
			"constraint default not index key foreign primary check identity expression"))
			return SQL_DROPS;
	return 0;
}

static unsigned judge_create(struct script *script, struct statement *statement)
{
	size_t kind = skip(statement, statement->at, "temp temporary");
	if (kind > statement->at && is(statement, kind, "table") && script->own_tables.len < MAX_OWN_TABLES)
		vec_push(script->arena, &script->own_tables, token_at(statement, kind + 1));
	statement->at = statement->tokens.len;
	return is(statement, kind, "or") && is(statement, kind + 2, "table database schema") ? SQL_DROPS : 0;
}

static unsigned scan(struct script script, struct str text);

static unsigned judge_block(struct script *script, struct statement *statement)
{
	struct str body = token_at(statement, skip(statement, statement->at, "language plpgsql"));
	size_t tag = dollar_tag_length(body);
	if (!tag || body.len < 2 * tag)
		return 0;
	if (script->depth == MAX_BLOCK_DEPTH)
		return SQL_DROPS;
	struct script inner = { script->arena, script->backslash_quotes, script->depth + 1 };
	return scan(inner, str_take(str_drop(body, tag), body.len - 2 * tag));
}

static const struct {
	const char *verb;
	unsigned (*judge)(struct script *script, struct statement *statement);
	bool can_roll_back; /* in every dialect */
} verbs[] = {
	{ "delete", judge_delete, true },
	{ "update", judge_update, true },
	{ "truncate", judge_truncate },
	{ "drop", judge_drop },
	{ "alter", judge_alter },
	{ "create", judge_create },
	{ "do", judge_block },
};

static void follow_transaction(struct script *script, const struct statement *statement)
{
	if (is(statement, 0, "begin start") && !script->depth) {
		script->in_transaction = true;
	} else if (is(statement, 0, "commit end rollback") && !is(statement, 1, "to")) {
		script->harms |= is(statement, 0, "rollback") ? 0 : script->uncommitted;
		script->uncommitted = 0;
		script->in_transaction = false;
	}
}

/* MERGE's `THEN DELETE` is limited by its join. */
static bool may_hold_verb(const struct statement *statement, size_t at)
{
	if (at == 0)
		return true;
	if (is(statement, 0, "with") && is(statement, at - 1, "( )"))
		return true;
	if (is(statement, 0, "explain") && is(statement, 2, "analyze") && is(statement, at - 1, ")"))
		return true;
	if (is(statement, 0, "if") && is(statement, at, "drop"))
		return true;
	return is(statement, at - 1, "begin then else loop analyze go") && !is(statement, 0, "merge");
}

static void judge_statement(struct script *script, struct statement *statement)
{
	follow_transaction(script, statement);
	for (statement->at = 0; statement->at < statement->tokens.len;) {
		size_t verb = statement->at++;
		if (!may_hold_verb(statement, verb))
			continue;
		for (size_t i = 0; i < COUNT_OF(verbs); i++) {
			if (!is(statement, verb, verbs[i].verb))
				continue;
			bool pending = script->in_transaction && verbs[i].can_roll_back;
			*(pending ? &script->uncommitted : &script->harms) |=
				verbs[i].judge(script, statement);
		}
	}
}

static unsigned scan(struct script script, struct str text)
{
	struct statement statement = { 0 };
	while (text.len) {
		size_t filler = filler_length(text, !statement.tokens.len);
		struct str token = str_take(text, filler ? filler : token_length(&script, text));
		text = str_drop(text, token.len);
		if (str_is(token, ";")) {
			judge_statement(&script, &statement);
			statement.tokens.len = 0;
		} else if (!filler) {
			vec_push(script.arena, &statement.tokens, token);
		}
	}
	judge_statement(&script, &statement);
	return script.harms | script.uncommitted;
}

/* Dialects disagree on where a string with a backslash ends, so such text is read both ways. */
unsigned sql_harms(struct arena *arena, struct str text)
{
	unsigned harms = scan((struct script){ arena }, text);
	if (str_contains(text, "\\"))
		harms |= scan((struct script){ arena, .backslash_quotes = true }, text);
	return harms;
}
