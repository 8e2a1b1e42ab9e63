#include "base/json_edit.h"

#include "base/buf.h"
#include "base/regex.h"
#include "base/table.h"

#define SPACE " \t\r\n"

/* json-c keeps no positions, so this walks again over text that it has accepted, in step with its tree. */
struct walk {
	struct arena *arena;
	const char *text; /* ends in NUL */
	size_t at;
	struct regex *scalar;
	struct error *err;
};

static size_t string_end(const char *text, size_t quote)
{
	size_t at = quote + 1;
	while (text[at] && text[at] != '"')
		at += text[at] == '\\' && text[at + 1] ? 2 : 1;
	return at + (text[at] == '"');
}

/* An unclosed comment has no length, and so stays for the parser to refuse. */
static size_t comment_length(const char *text)
{
	if (text[0] == '/' && text[1] == '/')
		return strcspn(text, "\n");
	const char *end = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
	return end ? (size_t)(end + 2 - text) : 0;
}

struct str json_without_comments(struct arena *arena, struct str text)
{
	char *copy = str_dup(arena, text);
	for (size_t at = 0; copy[at];) {
		for (size_t i = comment_length(copy + at); i-- > 0;)
			if (copy[at + i] != '\n')
				copy[at + i] = ' ';
		at = copy[at] == '"' ? string_end(copy, at) : at + 1;
	}
	return (struct str){ copy, text.len };
}

static bool refuse(const struct walk *walk, size_t offset, const char *why)
{
	size_t line = 1;
	for (size_t i = 0; i < offset; i++)
		line += walk->text[i] == '\n';
	return error_fail(walk->err, "line %zu: %s", line, why);
}

static char skip(struct walk *walk, const char *characters)
{
	walk->at += strspn(walk->text + walk->at, characters);
	return walk->text[walk->at];
}

static bool walk_key(struct walk *walk, struct table *keys, struct json_span *member)
{
	if (walk->text[walk->at] != '"')
		return refuse(walk, walk->at, "a key lacks its double quotes");
	walk->at = string_end(walk->text, walk->at);
	struct str quoted = { walk->text + member->start, walk->at - member->start };
	member->key = json_string(json_parse(walk->arena, quoted, NULL));
	void **seen = table_put(walk->arena, keys, str_of(member->key));
	if (*seen)
		return refuse(walk, member->start,
			      str_format(walk->arena, "the key %.*s is repeated", STR_ARG(quoted)));
	*seen = walk;
	skip(walk, SPACE ":");
	return true;
}

static bool walk_scalar(struct walk *walk)
{
	struct str word = { walk->text + walk->at, strcspn(walk->text + walk->at, SPACE ",]}") };
	if (str_starts(word, "\""))
		walk->at = string_end(walk->text, walk->at);
	else if (regex_test(walk->scalar, word))
		walk->at += word.len;
	else
		return refuse(walk, walk->at, "this is no JSON value");
	return true;
}

static bool walk_value(struct walk *walk, struct json_span *span)
{
	span->value_start = walk->at;
	char open = walk->text[walk->at];
	bool nested = open == '{' || open == '[';
	if (!nested && !walk_scalar(walk))
		return false;
	struct table keys = { 0 };
	for (walk->at += nested; nested && !strchr("]}", skip(walk, SPACE ","));) {
		struct json_span child = { .start = walk->at };
		if (open == '{' && !walk_key(walk, &keys, &child))
			return false;
		child.value = child.key ? json_get(span->value, child.key)
					: json_at(span->value, span->children.len);
		if (!walk_value(walk, &child))
			return false;
		vec_push(walk->arena, &span->children, child);
	}
	span->end = walk->at += nested;
	return true;
}

const struct json_span *json_outline(struct arena *arena, struct str text, struct error *err)
{
	struct walk walk = {
		.arena = arena,
		.text = str_dup(arena, text),
		.at = text.len - str_without_bom(text).len,
		.scalar =
			regex_builtin(arena, "^(true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?)$"),
		.err = err,
	};
	struct str bare = json_without_comments(arena, text);
	for (size_t i = 0; i < text.len; i++) {
		if (bare.ptr[i] != text.ptr[i]) {
			refuse(&walk, i, "it holds a comment");
			return NULL;
		}
	}
	struct json_span *root = arena_new(arena, struct json_span);
	root->value = json_parse(arena, text, err);
	skip(&walk, SPACE);
	root->start = walk.at;
	return root->value && walk_value(&walk, root) ? root : NULL;
}

const struct json_span *json_member(const struct json_span *object, const char *key)
{
	if (!object)
		return NULL;
	vec_each(child, &object->children)
		if (same(child->key, key))
			return child;
	return NULL;
}

struct str json_inside(struct str text, const struct json_span *parent)
{
	return str_drop(str_take(text, parent->end - 1), parent->value_start + 1);
}

static struct str splice(struct arena *arena, struct str text, size_t from, size_t to, struct str with)
{
	struct buf out = { .arena = arena };
	buf_reserve(&out, text.len + with.len);
	buf_add(&out, str_take(text, from));
	buf_add(&out, with);
	buf_add(&out, str_drop(text, to));
	return buf_str(&out);
}

/* The blanks that open the line on which `offset` lies. */
static struct str margin_at(struct str text, size_t offset)
{
	size_t start = offset;
	while (start > 0 && text.ptr[start - 1] != '\n')
		start--;
	size_t end = start;
	while (end < offset && (text.ptr[end] == ' ' || text.ptr[end] == '\t'))
		end++;
	return (struct str){ text.ptr + start, end - start };
}

static struct str indent_unit(struct str text)
{
	for (struct str line; str_next_line(&text, &line);)
		if (str_trim(line).len && margin_at(line, line.len).len)
			return margin_at(line, line.len);
	return str_of("  ");
}

/* Each line after the first starts with `line_start`, then one `unit` for each two spaces of json-c's. */
static void add_laid_out(struct buf *out, json_object *value, const char *line_start, struct str unit)
{
	struct str rest = str_of(json_pretty(out->arena, value));
	for (struct str line; str_next_line(&rest, &line);) {
		while (str_skip(&line, "  "))
			buf_add(out, unit);
		buf_add(out, line);
		if (rest.len)
			buf_puts(out, line_start);
	}
}

struct str json_append(struct arena *arena, struct str text, const struct json_span *parent, const char *key,
		       json_object *value)
{
	const struct json_span *last =
		parent->children.len ? &parent->children.items[parent->children.len - 1] : NULL;
	const char *newline = str_contains(text, "\r\n") ? "\r\n" : "\n";
	struct str unit = indent_unit(text);
	struct str margin = margin_at(text, last ? last->start : parent->start);
	const char *outer = str_format(arena, "%s%.*s", newline, STR_ARG(margin));
	const char *line_start = last ? outer : str_format(arena, "%s%.*s", outer, STR_ARG(unit));
	bool on_one_line = last ? margin.ptr + margin.len != text.ptr + last->start
				: str_contains(text, "\"") && !str_contains(str_trim(text), "\n");

	struct buf added = { .arena = arena };
	buf_printf(&added, "%s%s", last ? "," : "", on_one_line ? "" : line_start);
	if (key)
		buf_printf(&added, on_one_line ? "\"%s\":" : "\"%s\": ", key);
	if (on_one_line)
		buf_puts(&added, json_compact(arena, value));
	else
		add_laid_out(&added, value, line_start, unit);
	if (last)
		return splice(arena, text, last->end, last->end, buf_str(&added));
	buf_puts(&added, on_one_line ? "" : outer);
	return splice(arena, text, parent->value_start + 1, parent->end - 1, buf_str(&added));
}

struct str json_remove(struct arena *arena, struct str text, const struct json_span *parent,
		       const struct json_span *child, const char *blank)
{
	if (parent->children.len == 1)
		return splice(arena, text, parent->value_start + 1, parent->end - 1, str_of(blank));
	if (child == parent->children.items)
		return splice(arena, text, child->start, child[1].start, str_of(""));
	return splice(arena, text, child[-1].end, child->end, str_of(""));
}

struct str json_overwrite(struct arena *arena, struct str text, const struct json_span *span,
			  const char *literal)
{
	return splice(arena, text, span->value_start, span->end, str_of(literal));
}
