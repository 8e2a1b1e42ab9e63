/* The calls that only work out a path, a text or a list. */
#include <ctype.h>

#include "shell/inline_builtin.h"

static const struct value *argument(const struct call *call, size_t position)
{
	const struct value *value = call_argument(call, position, position ? "" : "path pathname top");
	return value ? value : &value_unknown;
}

static const struct value *typed(struct scanner *s, const struct call *call, const struct value *value)
{
	return value_path(s->pool, value, call->builtin->variant & GIVES_PATH);
}

/* Adds the text from `start` to `end`, and then `more`. */
static const struct value *append(struct scanner *s, const struct value *value, const char *start,
				  const char *end, const struct value *more)
{
	const struct value *text =
		value_piece(s->pool, PIECE_LITERAL, (struct str){ start, (size_t)(end - start) });
	return value_concat(s->pool, value_concat(s->pool, value, text), more);
}

const struct value *give_first(struct scanner *s, const struct call *call)
{
	(void)s;
	return argument(call, 0);
}

const struct value *give_list(struct scanner *s, const struct call *call)
{
	const struct value *list = argument(call, 0);
	return list->choices.len ? &value_unknown : value_list_of(s->pool, value_element(s->pool, list));
}

const struct value *give_text(struct scanner *s, const struct call *call)
{
	return typed(s, call, argument(call, 0));
}

const struct value *give_module(struct scanner *s, const struct call *call)
{
	return scan_module(s, value_constant(s->pool, argument(call, 0)));
}

const struct value *give_environment(struct scanner *s, const struct call *call)
{
	const struct value *value = scan_index(s, value_symbol(s->pool, "ENV"), argument(call, 0));
	const struct value *fallback = call_argument(call, 1, "default");
	return fallback ? value_either(s->pool, value, fallback) : value;
}

/* Perl's shift, on the arguments of the function that is running. */
const struct value *give_shift(struct scanner *s, const struct call *call)
{
	const struct value *list =
		call->arguments.len ? argument(call, 0) : scanner_variable(s, str_of("@_"))->value;
	if (!list || same(list->symbol, "ARGV"))
		return value_element(s->pool, value_symbol(s->pool, "ARGV"));
	if (!list->list || !list->list->len)
		return &value_unknown;
	list->list->len--;
	list->list->cap = list->list->len;
	return list->list->items++->value;
}

const struct value *give_literal(struct scanner *s, const struct call *call)
{
	return typed(s, call, value_literal(s->pool, call->builtin->text));
}

const struct value *give_expansion(struct scanner *s, const struct call *call)
{
	return typed(s, call, value_piece(s->pool, PIECE_EXPANSION, str_of(call->builtin->text)));
}

const struct value *give_joined(struct scanner *s, const struct call *call)
{
	struct items parts = call_flat(s, call);
	const struct value *path = parts.len ? parts.items[0].value : value_literal(s->pool, ".");
	for (size_t i = 1; i < parts.len; i++)
		path = value_join(s->pool, path, parts.items[i].value, call->builtin->variant & RESTARTS);
	return typed(s, call, path);
}

const struct value *give_folder(struct scanner *s, const struct call *call)
{
	return value_folder(s->pool, argument(call, 0));
}

const struct value *give_base(struct scanner *s, const struct call *call)
{
	return call->arguments.len == 1 ? value_base(s->pool, argument(call, 0)) : &value_unknown;
}

const struct value *give_sibling(struct scanner *s, const struct call *call)
{
	return value_join(s->pool, give_folder(s, call), argument(call, 1), false);
}

const struct value *give_home_expanded(struct scanner *s, const struct call *call)
{
	const struct value *path = value_expand_home(s->pool, argument(call, 0)),
			   *base = call_argument(call, 1, "");
	return base ? value_join(s->pool, base, path, true) : path;
}

const struct value *give_variables_expanded(struct scanner *s, const struct call *call)
{
	const char *text = value_constant(s->pool, argument(call, 0));
	if (!text)
		return &value_unknown;
	const struct value *result = value_literal(s->pool, ""), *environment = value_symbol(s->pool, "ENV");
	for (const char *dollar; (dollar = strchr(text, '$'));) {
		bool has_braces = dollar[1] == '{';
		struct str name = { dollar + 1 + has_braces, 0 };
		while (is_name_char(name.ptr[name.len]))
			name.len++;
		result = append(s, result, text, dollar, scan_member(s, environment, name));
		text = name.ptr + name.len + (has_braces && name.ptr[name.len] == '}');
	}
	return value_concat(s->pool, result, value_literal(s->pool, text));
}

const struct value *give_glob(struct scanner *s, const struct call *call)
{
	const struct value *pattern = value_element(s->pool, argument(call, 0));
	if (s->language == INLINE_PERL) {
		/* <$file> and <STDIN> read a line. */
		const char *name = value_constant(s->pool, pattern);
		if (str_starts(call->source, "<") && (!name || !strpbrk(name, "*?[{/.")) &&
		    !str_contains(call->source, "*"))
			return &value_unknown;
		pattern = value_expand_home(s->pool, pattern);
	}
	return value_list_of(s->pool, typed(s, call, value_glob(s->pool, pattern)));
}

/* A pattern among the arguments, as in rglob("*.o"), follows that of the table. */
const struct value *give_listing(struct scanner *s, const struct call *call)
{
	const struct value *pattern = value_literal(s->pool, call->builtin->text);
	if (!str_ends(str_of(call->builtin->text), "*"))
		pattern = value_concat(s->pool, pattern, argument(call, 1));
	pattern = value_glob(s->pool, pattern);
	if (!(call->builtin->variant & BARE_NAMES))
		pattern = value_join(s->pool,
				     call->arguments.len ? argument(call, 0) : value_literal(s->pool, "."),
				     pattern, false);
	return value_list_of(s->pool, typed(s, call, pattern));
}

const struct value *give_walk(struct scanner *s, const struct call *call)
{
	const struct value *below =
		value_join(s->pool, argument(call, 0), value_piece(s->pool, PIECE_GLOB, str_of("**")), false);
	const struct value *row = value_list_of(s->pool, below);
	for (int i = 0; i < 2; i++)
		vec_push(s->pool->arena, row->list,
			 (struct item){ .value = value_list_of(
						s->pool, value_piece(s->pool, PIECE_GLOB, str_of("*"))) });
	return value_list_of(s->pool, row);
}

/* The length of the %s or {name} that `text` starts with, or 0. */
static size_t slot_length(const char *text, bool has_braces)
{
	if (*text != (has_braces ? '{' : '%'))
		return 0;
	size_t length = 1;
	while (has_braces ? is_name_char(text[length]) : isdigit((unsigned char)text[length]))
		length++;
	return (has_braces ? text[length] == '}' : isalpha((unsigned char)text[length])) ? length + 1 : 0;
}

static const struct value *fill(struct scanner *s, const struct value *template, const struct items *values,
				bool has_braces)
{
	const char *text = value_constant(s->pool, template), *rest = text;
	if (!text || template->kind == VALUE_NUMBER)
		return &value_unknown;
	const struct value *result = value_literal(s->pool, ""), *list = value_list(s->pool, *values);
	for (size_t position = 0, length; *text; text += length ? length : 1) {
		length = slot_length(text, has_braces);
		if (!length)
			continue;
		struct str key = has_braces && length > 2
					 ? (struct str){ text + 1, length - 2 }
					 : str_of(str_format(s->pool->arena, "%zu", position++));
		result = append(s, result, rest, text,
				scan_index(s, list, value_piece(s->pool, PIECE_LITERAL, key)));
		rest = text + length;
	}
	return value_path(s->pool, value_concat(s->pool, result, value_literal(s->pool, rest)), false);
}

const struct value *builtin_fill(struct scanner *s, const struct value *template, const struct items *values)
{
	return fill(s, template, values, false);
}

const struct value *give_formatted(struct scanner *s, const struct call *call)
{
	if (!call->arguments.len)
		return &value_unknown;
	return fill(s, argument(call, 0),
		    &(struct items){ call->arguments.items + 1, call->arguments.len - 1 },
		    s->language == INLINE_PYTHON);
}

const struct value *give_split(struct scanner *s, const struct call *call)
{
	const char *text = value_constant(s->pool, argument(call, 0));
	const char *separator =
		call->arguments.len > 1 ? value_constant(s->pool, argument(call, 1)) : " \t\r\n";
	if (!text || !separator || (call->arguments.len > 1 && strlen(separator) != 1))
		return &value_unknown;
	struct items words = { 0 };
	for (size_t length; *(text += strspn(text, separator)); text += length) {
		length = strcspn(text, separator);
		vec_push(s->pool->arena, &words,
			 (struct item){ .value = value_piece(s->pool, PIECE_LITERAL,
							     (struct str){ text, length }) });
	}
	return value_list(s->pool, words);
}

/* Python and Perl name the separator first, the others the list. */
const struct value *give_glued(struct scanner *s, const struct call *call)
{
	bool list_first = s->language == INLINE_JAVASCRIPT || s->language == INLINE_RUBY;
	struct items parts = call_flat(s, call);
	if (parts.len < 2 || call->arguments.len < 2)
		return &value_unknown;
	const struct value *separator = parts.items[list_first ? parts.len - 1 : 0].value;
	const struct item *words = parts.items + !list_first;
	const struct value *text = words[0].value;
	for (size_t i = 1; i < parts.len - 1; i++)
		text = value_concat(s->pool, value_concat(s->pool, text, separator), words[i].value);
	return text;
}

const struct value *give_quoted(struct scanner *s, const struct call *call)
{
	const struct value *text = value_text(argument(call, 0));
	struct items choices = { 0 };
	for (size_t i = 0; i < text->choices.len && !s->pool->is_spent; i++)
		vec_push(s->pool->arena, &choices,
			 (struct item){ .value = value_literal(s->pool, value_as_word(s->pool, text, i)) });
	return value_element(s->pool, value_list(s->pool, choices));
}

/* Only Python's map names the function first. */
const struct value *give_mapped(struct scanner *s, const struct call *call)
{
	if (call->arguments.len < 2)
		return argument(call, 0);
	size_t list_at = s->language == INLINE_PYTHON;
	const struct value *list = call->arguments.items[list_at].value,
			   *function = call->arguments.items[!list_at].value;
	const struct value *element = list->choices.len ? &value_unknown : value_element(s->pool, list);
	/* A Ruby block with several parameters takes a row apart. */
	bool spreads = s->language == INLINE_RUBY && element->list;
	return value_list_of(s->pool, scan_apply(s, function,
						 *(spreads ? element : value_list_of(s->pool, element))->list,
						 call->source));
}

const struct value *give_awaited(struct scanner *s, const struct call *call)
{
	if (call->arguments.len < 2)
		return &value_unknown;
	return scan_apply(s, call->arguments.items[1].value, (struct items){ call->arguments.items, 1 },
			  call->source);
}

const struct value *give_entries(struct scanner *s, const struct call *call)
{
	const struct items *fields = argument(call, 0)->list;
	struct items rows = { 0 };
	if (!fields || !pool_spend(s->pool, fields->len))
		return &value_unknown;
	vec_each(field, fields) {
		const struct value *row = value_list_of(
			s->pool,
			field->name.len ? value_piece(s->pool, PIECE_LITERAL, field->name) : &value_unknown);
		vec_push(s->pool->arena, row->list, (struct item){ .value = field->value });
		vec_push(s->pool->arena, &rows, (struct item){ .value = row });
	}
	return value_list(s->pool, rows);
}

const struct value *give_each(struct scanner *s, const struct call *call)
{
	give_mapped(s, call);
	return argument(call, 0);
}

const struct value *give_filtered(struct scanner *s, const struct call *call)
{
	const struct value *list = give_each(s, call);
	const struct function *test =
		call->arguments.len == 2 ? call->arguments.items[1].value->function : NULL;
	if (!test || !list->list || test->parameters.end != test->parameters.at + 1)
		return list;
	struct variable *parameter = scanner_variable(s, s->tokens.items[test->parameters.at].text);
	struct shadow outer = { parameter, parameter->value };
	parameter->value = value_element(s->pool, list);
	struct shadow narrowing = scan_narrow(s, test->body);
	list = value_list_of(s->pool, parameter->value);
	shadow_lift(narrowing);
	shadow_lift(outer);
	return list;
}

const struct value *give_pushed(struct scanner *s, const struct call *call)
{
	const struct value *list = argument(call, 0);
	if (!list->list || call->arguments.len < 2)
		return &value_unknown;
	struct items more = { 0 };
	value_flatten(
		s->pool,
		value_list(s->pool, (struct items){ call->arguments.items + 1, call->arguments.len - 1 }),
		&more);
	vec_each(item, &more)
		vec_push(s->pool->arena, list->list, *item);
	return list;
}

const struct value *give_numbered(struct scanner *s, const struct call *call)
{
	const struct value *row = value_list_of(s->pool, &value_unknown);
	vec_push(s->pool->arena, row->list,
		 (struct item){ .value = value_element(s->pool, argument(call, 0)) });
	return value_list_of(s->pool, row);
}
