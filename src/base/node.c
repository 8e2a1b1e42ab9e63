#include "base/node.h"

#include <ctype.h>
#include <strings.h>
#include <yaml.h>

#include "base/buf.h"
#include "base/table.h"

#define MAX_DEPTH 64
#define MAX_WEIGHT 1000000

struct reader {
	struct arena *arena;
	struct str source;
	yaml_parser_t parser;
	yaml_event_t event;
	struct table anchors;
	struct node_error *err;
};

static int line_of(yaml_mark_t mark)
{
	return (int)mark.line + 1;
}

static const struct node *refuse(struct reader *reader, const char *message, const char *fix)
{
	*reader->err = (struct node_error){ line_of(reader->event.start_mark), message, fix };
	return NULL;
}

static struct str source_line(struct str source, int number)
{
	struct str line = { 0 };
	while (number-- > 0)
		if (!str_next_line(&source, &line))
			return (struct str){ 0 };
	return line;
}

/* Text that is pasted from a web page has them. After a colon, one is noticed only on the next line. */
static bool has_no_break_space(struct str source, int number)
{
	return str_starts(str_trim(source_line(source, number)), "\xC2\xA0") ||
	       str_contains(source_line(source, number), ":\xC2\xA0") ||
	       str_contains(source_line(source, number - 1), ":\xC2\xA0");
}

static const char *syntax_fix(const yaml_parser_t *parser, struct str source, int number)
{
	struct str line = source_line(source, number);
	struct str context = str_of(parser->context), problem = str_of(parser->problem);
	if (parser->error == YAML_READER_ERROR)
		return "Save the file as UTF-8 text.";
	if (str_starts(line, "<<<<<<<") || str_starts(line, "=======") || str_starts(line, ">>>>>>>"))
		return "Resolve the merge conflict.";
	if (str_starts(line, "```"))
		return "Remove the Markdown code fence.";
	if (has_no_break_space(source, number))
		return "Replace the no-break spaces, here or on the line above, with plain ones.";
	if (str_contains(line, "\t"))
		return "Indent with spaces; YAML does not allow tabs there.";
	if (str_contains(context, "alias"))
		return "Put quotes around a pattern that starts with '*'.";
	if (str_contains(problem, "mapping values"))
		return "Check the indentation, and put quotes around a value that holds ': '.";
	if (str_contains(problem, "Unicode"))
		return "Write the character itself, not a pair of escapes.";
	if (str_contains(problem, "escape"))
		return "Use single quotes around a value that holds a backslash.";
	if (str_contains(context, "quoted scalar"))
		return "Close the quote.";
	if (str_contains(context, "flow"))
		return "Close the bracket, and put quotes around a value that holds '{', '[' or ','.";
	return "Check the indentation and the quotes here.";
}

static void explain_syntax_error(struct reader *reader)
{
	const yaml_parser_t *parser = &reader->parser;
	struct str context = str_of(parser->context);
	/* These errors surface lines after their cause. */
	bool began_earlier = str_contains(context, "quoted scalar") || str_contains(context, "simple key") ||
			     str_contains(context, "a flow sequence") ||
			     str_contains(context, "a flow mapping");
	int line = line_of(began_earlier ? parser->context_mark : parser->problem_mark);
	if (parser->error == YAML_READER_ERROR)
		for (size_t i = 0; i < parser->problem_offset && i < reader->source.len; i++)
			line += reader->source.ptr[i] == '\n';
	*reader->err = (struct node_error){
		.line = line,
		.message = str_format(reader->arena, "%s%s%.*s",
				      parser->problem ? parser->problem : "unreadable YAML",
				      context.len ? " " : "", STR_ARG(context)),
		.fix = syntax_fix(parser, reader->source, line),
	};
}

static bool advance(struct reader *reader)
{
	yaml_event_delete(&reader->event);
	if (yaml_parser_parse(&reader->parser, &reader->event))
		return true;
	explain_syntax_error(reader);
	return false;
}

static const char *copy(struct reader *reader, const yaml_char_t *text)
{
	return text ? str_dup(reader->arena, str_of((const char *)text)) : NULL;
}

static const struct node *read_alias(struct reader *reader)
{
	const char *name = (const char *)reader->event.data.alias.anchor;
	const struct node *node = table_get(&reader->anchors, str_of(name));
	if (node)
		return node;
	return refuse(reader, str_format(reader->arena, "'*%s' refers to no anchor", name),
		      "Put quotes around a pattern that starts with '*'.");
}

static const struct node *read_scalar(struct reader *reader, struct node *node)
{
	const yaml_event_t *event = &reader->event;
	/* YAML would drop the word, and `! grep x` would silently become `grep x`. */
	if (event->data.scalar.tag && event->data.scalar.tag[0] == '!')
		return refuse(reader, "YAML reads a leading '!' as a tag", "Put quotes around the value.");
	node->text = copy(reader, event->data.scalar.value);
	if (strlen(node->text) != event->data.scalar.length)
		return refuse(reader, "the value holds a NUL character", "Remove it.");
	node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
	bool null = !node->quoted && words_have(WORDS("", "~", "null", "Null", "NULL"), node->text);
	node->kind = null ? NODE_NULL : NODE_TEXT;
	return node;
}

static void inherit(struct arena *arena, struct node *map, struct table *keys, const struct node *from)
{
	vec_each(entry, &from->entries) {
		void **known = entry->key ? table_put(arena, keys, str_of(entry->key)) : NULL;
		if (!known || *known)
			continue;
		*known = map;
		vec_push(arena, &map->entries, *entry);
	}
}

/* `from` is a map, or a list of maps of which the earlier win. The map's own keys win over all. */
static void merge(struct arena *arena, struct node *map, const struct node *from)
{
	struct table keys = { 0 };
	vec_each(entry, &map->entries)
		*table_put(arena, &keys, str_of(entry->key)) = map;
	if (from->kind == NODE_MAP)
		inherit(arena, map, &keys, from);
	else
		vec_each(entry, &from->entries)
			inherit(arena, map, &keys, entry->value);
}

/* Anything else stays under the key `<<`, for the caller to refuse. */
static bool can_merge(const struct node *node)
{
	if (node->kind == NODE_LIST)
		vec_each(entry, &node->entries)
			if (entry->value->kind != NODE_MAP)
				return false;
	return node->kind == NODE_MAP || node->kind == NODE_LIST;
}

static const struct node *read_node(struct reader *reader, int depth);

static const struct node *read_collection(struct reader *reader, struct node *node, int depth)
{
	const struct node *merged = NULL;
	while (advance(reader)) {
		if (reader->event.type == YAML_SEQUENCE_END_EVENT ||
		    reader->event.type == YAML_MAPPING_END_EVENT) {
			if (merged)
				merge(reader->arena, node, merged);
			return node;
		}
		struct node_entry entry = { .line = line_of(reader->event.start_mark) };
		if (node->kind == NODE_MAP) {
			if (reader->event.type != YAML_SCALAR_EVENT)
				return refuse(reader, "a key must be a plain name",
					      "Put quotes around a value that holds '{'.");
			entry.key = copy(reader, reader->event.data.scalar.value);
			if (!advance(reader))
				return NULL;
		}
		entry.value = read_node(reader, depth + 1);
		if (!entry.value)
			return NULL;
		node->weight += entry.value->weight;
		if (node->weight > MAX_WEIGHT)
			return refuse(reader, "the aliases expand to over a million values",
				      "Use fewer aliases.");
		if (same(entry.key, "<<") && !merged && can_merge(entry.value))
			merged = entry.value;
		else
			vec_push(reader->arena, &node->entries, entry);
	}
	return NULL;
}

static const struct node *read_node(struct reader *reader, int depth)
{
	const yaml_event_t *event = &reader->event;
	if (depth > MAX_DEPTH)
		return refuse(reader, "values are nested more than 64 deep", "Check the brackets.");
	if (event->type == YAML_ALIAS_EVENT)
		return read_alias(reader);

	struct node *node = arena_new(reader->arena, struct node);
	*node = (struct node){ .line = line_of(event->start_mark), .weight = 1 };
	bool is_scalar = event->type == YAML_SCALAR_EVENT, is_map = event->type == YAML_MAPPING_START_EVENT;
	const char *anchor = copy(reader, is_scalar ? event->data.scalar.anchor
					  : is_map  ? event->data.mapping_start.anchor
						    : event->data.sequence_start.anchor);
	node->kind = is_scalar ? NODE_TEXT : is_map ? NODE_MAP : NODE_LIST;
	if (!(is_scalar ? read_scalar(reader, node) : read_collection(reader, node, depth)))
		return NULL;
	if (anchor)
		*table_put(reader->arena, &reader->anchors, str_of(anchor)) = node;
	return node;
}

static const struct node *read_stream(struct reader *reader)
{
	static const struct node empty = { .kind = NODE_NULL, .line = 1 };
	const struct node *root = &empty;
	while (advance(reader)) {
		if (reader->event.type == YAML_STREAM_END_EVENT)
			return root;
		if (reader->event.type != YAML_DOCUMENT_START_EVENT)
			continue;
		const struct node *document = advance(reader) ? read_node(reader, 0) : NULL;
		if (!document)
			return NULL;
		if (document->kind == NODE_NULL)
			continue;
		if (root != &empty) {
			*reader->err =
				(struct node_error){ document->line, "a second YAML document starts here",
						     "Remove the '---' line above it." };
			return NULL;
		}
		root = document;
	}
	return NULL;
}

const struct node *node_parse(struct arena *arena, struct str source, struct node_error *err)
{
	struct reader reader = { .arena = arena, .source = source, .err = err };
	if (!yaml_parser_initialize(&reader.parser))
		return arena_require(NULL);
	yaml_parser_set_input_string(&reader.parser, (const unsigned char *)(source.len ? source.ptr : ""),
				     source.len);
	const struct node *root = read_stream(&reader);
	yaml_event_delete(&reader.event);
	yaml_parser_delete(&reader.parser);
	return root;
}

const struct node_entry *node_find(const struct node *map, const char *key)
{
	if (map && map->kind == NODE_MAP)
		vec_each(entry, &map->entries)
			if (same(entry->key, key))
				return entry;
	return NULL;
}

const struct node *node_get(const struct node *map, const char *key)
{
	const struct node_entry *entry = node_find(map, key);
	return entry ? entry->value : NULL;
}

const char *node_text(const struct node *node)
{
	return node && node->kind == NODE_TEXT ? node->text : NULL;
}

bool node_long(const struct node *node, long *value)
{
	return str_to_long(str_of(node_text(node)), value);
}

bool node_bool(const struct node *node, bool *value)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on" };
	const char *text = node_text(node);
	for (size_t i = 0; text && i < COUNT_OF(words); i++) {
		if (strcasecmp(text, words[i]) == 0) {
			*value = i % 2;
			return true;
		}
	}
	return false;
}

struct strings node_strings(struct arena *arena, const struct node *node)
{
	struct strings list = { 0 };
	if (node_text(node))
		strings_add(arena, &list, node->text);
	else if (node && node->kind == NODE_LIST)
		vec_each(entry, &node->entries)
			if (node_text(entry->value))
				strings_add(arena, &list, entry->value->text);
	return list;
}

/* The length of the character at `text` if YAML refuses it or takes it for a line break or a BOM, else 0. */
static size_t unprintable_length(const char *text)
{
	static const char *const wide[] = { "\u2028", "\u2029", "\uFEFF", "\xEF\xBF\xBE", "\xEF\xBF\xBF" };
	const unsigned char *bytes = (const unsigned char *)text;
	for (size_t i = 0; i < COUNT_OF(wide); i++)
		if (strncmp(text, wide[i], 3) == 0)
			return 3;
	return bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0 ? 2 : iscntrl(bytes[0]) != 0;
}

static void put_escaped(struct buf *out, const char *character, size_t len)
{
	unsigned code = (unsigned char)character[0] & (len == 1 ? 0x7FU : 0x0FU);
	for (size_t i = 1; i < len; i++)
		code = code << 6 | ((unsigned char)character[i] & 0x3FU);
	buf_printf(out, len == 3 ? "\\u%04x" : "\\x%02x", code);
}

static bool needs_quotes(const char *text)
{
	struct node probe = { .kind = NODE_TEXT, .text = text };
	struct str s = str_of(text);
	bool ignored;
	if (!(isalpha((unsigned char)text[0]) || (text[0] && strchr("./_", text[0]))) ||
	    node_bool(&probe, &ignored) || strcasecmp(text, "null") == 0)
		return true;
	for (const char *c = text; *c; c++)
		if (unprintable_length(c) || strchr("{}[],?", *c))
			return true;
	return str_starts(s, "...") || str_contains(s, ": ") || str_contains(s, " #") || str_ends(s, ":") ||
	       str_ends(s, " ");
}

const char *node_quote(struct arena *arena, const char *text)
{
	if (!needs_quotes(text))
		return text;
	struct buf out = { .arena = arena };
	buf_putc(&out, '"');
	for (const char *c = text; *c; c++) {
		size_t len = unprintable_length(c);
		if (len) {
			put_escaped(&out, c, len);
			c += len - 1;
			continue;
		}
		if (*c == '"' || *c == '\\')
			buf_putc(&out, '\\');
		buf_putc(&out, *c);
	}
	buf_putc(&out, '"');
	return buf_cstr(&out);
}
