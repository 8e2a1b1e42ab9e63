#include "setup/config_add.h"

#include "base/buf.h"
#include "base/json_edit.h"
#include "base/node.h"

#define INDENT 2

struct addition {
	struct arena *arena;
	const char *const *path; /* the keys that are still missing */
	const char *key;
	json_object *value;
};

static bool is_scalar(json_object *value)
{
	return !json_object_is_type(value, json_type_object) && !json_object_is_type(value, json_type_array);
}

static void put_flow(struct buf *out, json_object *value)
{
	if (is_scalar(value)) {
		buf_puts(out, json_string(value) ? node_quote(out->arena, json_string(value))
						 : json_compact(out->arena, value));
		return;
	}
	struct strings keys = json_keys(out->arena, value);
	buf_putc(out, keys.len ? '{' : '[');
	vec_each(key, &keys) {
		buf_printf(out, "%s%s: ", key == keys.items ? "" : ", ", node_quote(out->arena, *key));
		put_flow(out, json_get(value, *key));
	}
	for (size_t i = 0; i < json_length(value); i++) {
		buf_puts(out, i ? ", " : "");
		put_flow(out, json_at(value, i));
	}
	buf_putc(out, keys.len ? '}' : ']');
}

static void put_block(struct buf *out, const struct addition *addition, int indent, const char *newline)
{
	struct arena *arena = out->arena;
	for (const char *const *key = addition->path; *key; key++, indent += INDENT)
		buf_printf(out, "%*s%s:%s", indent, "", node_quote(arena, *key), newline);
	if (addition->key) {
		buf_printf(out, "%*s%s:", indent, "", node_quote(arena, addition->key));
		if (is_scalar(addition->value)) {
			buf_putc(out, ' ');
			put_flow(out, addition->value);
		}
		buf_puts(out, newline);
	}
	struct strings keys = json_keys(arena, addition->value);
	vec_each(key, &keys) {
		buf_printf(out, "%*s%s%s: ", indent, "", !addition->key && key == keys.items ? "- " : "  ",
			   *key);
		put_flow(out, json_get(addition->value, *key));
		buf_puts(out, newline);
	}
}

const char *config_add_sample(struct arena *arena, const char *const *path, const char *key,
			      json_object *value)
{
	struct buf out = { .arena = arena };
	put_block(&out, &(struct addition){ arena, path, key, value }, 0, "\n");
	return buf_cstr(&out);
}

/* The one child to give the deepest collection that exists, and its key. */
static json_object *nested(const struct addition *addition, const char **key)
{
	const char *const *path = addition->path;
	*key = *path ? *path : addition->key;
	if (!*path)
		return addition->value;
	json_object *parent = json_new(addition->arena), *root = parent;
	for (; *path; path++)
		parent = path[1] || addition->key ? json_put_object(parent, *path)
						  : json_put_array(parent, *path);
	if (addition->key)
		json_object_object_add(parent, addition->key, json_object_get(addition->value));
	else
		json_object_array_add(parent, json_object_get(addition->value));
	return json_get(root, *key);
}

static struct str add_to_json(struct addition *addition, struct str text, const struct json_span *parent)
{
	for (; *addition->path && json_member(parent, *addition->path); addition->path++)
		parent = json_member(parent, *addition->path);
	const char *key;
	json_object *child = nested(addition, &key);
	if (!json_object_is_type(parent->value, key ? json_type_object : json_type_array))
		return text;
	return json_append(addition->arena, text, parent, key, child);
}

static struct str from_line(struct str text, int number)
{
	for (struct str line; number > 1 && str_next_line(&text, &line);)
		number--;
	return text;
}

static int indent_of(struct str line)
{
	size_t count = 0;
	while (count < line.len && line.ptr[count] == ' ')
		count++;
	return (int)count;
}

/* Past the last line of what lies below the key on the first line of `rest`. */
static const char *block_end(struct str rest)
{
	struct str line = { 0 };
	str_next_line(&rest, &line);
	int depth = indent_of(line);
	const char *end = rest.ptr;
	while (str_next_line(&rest, &line)) {
		struct str content = str_trim(line);
		if (content.len &&
		    (indent_of(line) > depth || (indent_of(line) == depth && str_starts(content, "- "))))
			end = rest.ptr;
		else if (content.len && content.ptr[0] != '#')
			break;
	}
	return end;
}

/* How far the children of a block are indented: for a list, as far as its first dash. */
static int child_indent(struct str text, const struct node_entry *parent)
{
	struct str rest = from_line(text, parent->line + 1), line;
	while (parent->value->entries.len && str_next_line(&rest, &line))
		if (str_trim(line).len && !str_starts(str_trim(line), "#"))
			return indent_of(line);
	return indent_of(from_line(text, parent->line)) + INDENT;
}

/* What follows the entry's key on its line. */
static struct str after_key(struct str text, const struct node_entry *entry)
{
	struct str rest = from_line(text, entry->line), line = { 0 };
	str_next_line(&rest, &line);
	while (str_cut(line, entry->key, NULL, &line))
		if (str_skip(&line, ":") || str_skip(&line, "\":") || str_skip(&line, "':"))
			return str_drop(line, (size_t)indent_of(line));
	return line;
}

static bool opens_flow(struct str value)
{
	return str_starts(value, "[") || str_starts(value, "{");
}

static bool is_empty_flow(struct str value)
{
	return str_starts(value, "[]") || str_starts(value, "{}");
}

/* As the first child of the collection whose bracket starts `value`. */
static struct str add_to_flow(const struct addition *addition, struct str text, struct str value)
{
	size_t at = (size_t)(value.ptr + 1 - text.ptr);
	struct buf out = { .arena = addition->arena };
	const char *key;
	json_object *added = nested(addition, &key);
	buf_add(&out, str_take(text, at));
	if (key)
		buf_printf(&out, "%s: ", node_quote(addition->arena, key));
	put_flow(&out, added);
	buf_puts(&out, is_empty_flow(value) ? "" : ", ");
	buf_add(&out, str_drop(text, at));
	return buf_str(&out);
}

/* As the last child of `parent`, or of the root if that is NULL. An empty `value` in brackets makes way. */
static struct str add_to_block(const struct addition *addition, struct str text,
			       const struct node_entry *parent, struct str value)
{
	const char *newline = str_contains(text, "\r\n") ? "\r\n" : "\n", *end = text.ptr + text.len;
	const char *at = parent ? block_end(from_line(text, parent->line)) : end, *copied = text.ptr;
	struct buf out = { .arena = addition->arena };
	if (is_empty_flow(value)) {
		buf_add(&out, str_take(text, (size_t)(value.ptr - text.ptr) - (value.ptr[-1] == ' ')));
		copied = value.ptr + strlen("[]");
	}
	buf_add(&out, (struct str){ copied, (size_t)(at - copied) });
	if (!str_ends(buf_str(&out), "\n"))
		buf_puts(&out, newline);
	if (!parent && *addition->path)
		buf_puts(&out, newline);
	put_block(&out, addition, parent ? child_indent(text, parent) : 0, newline);
	buf_add(&out, (struct str){ at, (size_t)(end - at) });
	return buf_str(&out);
}

static struct str add_to_yaml(struct addition *addition, struct str text, const struct node *root)
{
	const struct node_entry *parent = NULL, *child;
	struct str value = str_trim(str_without_bom(from_line(text, root->line)));
	bool within_flow = false;
	for (; *addition->path && (child = node_find(parent ? parent->value : root, *addition->path));
	     addition->path++) {
		within_flow |= opens_flow(value);
		parent = child;
		value = after_key(text, parent);
	}
	bool may_be_block = parent && !within_flow && is_empty_flow(value);
	return opens_flow(value) && !may_be_block ? add_to_flow(addition, text, value)
						  : add_to_block(addition, text, parent, value);
}

/* How many entries `after` has that `before` lacks; -1 if it lost or changed one. */
static long count_added(const struct node *before, const struct node *after)
{
	if (before->kind == NODE_NULL && after->kind != NODE_TEXT)
		return (long)after->entries.len;
	if (before->kind != after->kind || !same(before->text, after->text))
		return -1;
	long added = 0;
	size_t matched = 0;
	vec_each(entry, &after->entries) {
		const struct node_entry *old =
			matched < before->entries.len ? &before->entries.items[matched] : NULL;
		long below = old && same(old->key, entry->key) ? count_added(old->value, entry->value) : -1;
		matched += below >= 0;
		added += below >= 0 ? below : 1;
	}
	return matched == before->entries.len ? added : -1;
}

bool config_add(struct arena *arena, struct str text, const char *const *path, const char *key,
		json_object *value, struct str *result)
{
	struct addition addition = { arena, path, key, value };
	struct node_error err;
	const struct node *before = node_parse(arena, text, &err);
	if (!before || memchr(text.ptr, '\0', text.len))
		return false;
	const struct json_span *json = json_outline(arena, text, NULL);
	*result = json ? add_to_json(&addition, text, json) : add_to_yaml(&addition, text, before);
	const struct node *after = node_parse(arena, *result, &err);
	return after && count_added(before, after) == 1;
}
