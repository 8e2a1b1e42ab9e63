#include "shell/inline_value.h"

#include "base/buf.h"

#define MAX_PIECES 128
#define MAX_COMBINATIONS 256
#define MAX_LIST_DEPTH 8

static struct piece unknown_piece = { PIECE_EXPANSION, { "UNKNOWN", sizeof "UNKNOWN" - 1 } };
static struct spelling unknown_spelling = { &unknown_piece, 1, 1 };
const struct value value_unknown = { .choices = { &unknown_spelling, 1, 1 } };

bool pool_spend(struct pool *pool, size_t count)
{
	pool->is_spent |= count > pool->ration;
	if (!pool->is_spent)
		pool->ration -= count;
	return !pool->is_spent;
}

static const struct value *boxed(struct pool *pool, struct value value)
{
	struct value *box = arena_new(pool->arena, struct value);
	*box = value;
	return box;
}

static void add_piece(struct pool *pool, struct spelling *spelling, enum piece_kind kind, struct str text)
{
	if (text.len)
		vec_push(pool->arena, spelling, (struct piece){ kind, text });
}

static void add_pieces(struct pool *pool, struct spelling *spelling, const struct spelling *more, size_t from,
		       size_t to)
{
	for (size_t i = from; i < to; i++)
		vec_push(pool->arena, spelling, more->items[i]);
}

static const struct value *spelt(struct pool *pool, struct spelling spelling)
{
	struct spelling *only = arena_new(pool->arena, struct spelling);
	*only = spelling;
	return boxed(pool, (struct value){ .choices = { only, 1, 1 } });
}

const struct value *value_piece(struct pool *pool, enum piece_kind kind, struct str text)
{
	struct piece *piece = arena_new(pool->arena, struct piece);
	*piece = (struct piece){ kind, text };
	return spelt(pool, (struct spelling){ piece, text.len > 0, 1 });
}

const struct value *value_literal(struct pool *pool, const char *text)
{
	return value_piece(pool, PIECE_LITERAL, str_of(text));
}

const struct value *value_symbol(struct pool *pool, const char *symbol)
{
	return boxed(pool, (struct value){ VALUE_SYMBOL, .symbol = symbol });
}

const struct value *value_list(struct pool *pool, struct items items)
{
	struct items *list = arena_new(pool->arena, struct items);
	*list = items;
	return boxed(pool, (struct value){ VALUE_LIST, .list = list });
}

const struct value *value_list_of(struct pool *pool, const struct value *only)
{
	struct items items = { 0 };
	vec_push(pool->arena, &items, (struct item){ .value = only });
	return value_list(pool, items);
}

const struct value *value_text(const struct value *value)
{
	return value->choices.len ? value : &value_unknown;
}

const struct value *value_path(struct pool *pool, const struct value *value, bool is_path)
{
	return boxed(pool, (struct value){ .is_path = is_path, .choices = value_text(value)->choices });
}

/* Each spelling costs work, and the longest are given up. */
static void add_choice(struct pool *pool, struct value *value, struct spelling spelling)
{
	pool_spend(pool, spelling.len + 2);
	vec_push(pool->arena, &value->choices, spelling.len > MAX_PIECES ? unknown_spelling : spelling);
}

static const struct value *finish(struct pool *pool, struct value value)
{
	return pool->is_spent ? &value_unknown : boxed(pool, value);
}

static bool is_absolute(const struct spelling *spelling)
{
	const struct piece *first = spelling->items;
	return spelling->len &&
	       (first->kind == PIECE_EXPANSION ? str_is(first->text, "HOME") || str_starts(first->text, "(")
					       : str_starts(first->text, "/"));
}

static const struct value *combine(struct pool *pool, const struct value *left, const char *separator,
				   const struct value *right, bool restarts)
{
	size_t firsts = left->choices.len, seconds = right->choices.len;
	if (firsts > 1 && seconds > 1 && firsts * seconds > MAX_COMBINATIONS)
		return &value_unknown;
	struct value result = { .is_path = left->is_path || right->is_path };
	vec_each(first, &value_text(left)->choices) {
		vec_each(second, &value_text(right)->choices) {
			if (pool->is_spent)
				return &value_unknown;
			struct spelling both = { 0 };
			if (first->len && !(restarts && is_absolute(second))) {
				add_pieces(pool, &both, first, 0, first->len);
				if (!str_ends(first->items[first->len - 1].text, separator))
					add_piece(pool, &both, PIECE_LITERAL, str_of(separator));
			}
			add_pieces(pool, &both, second, 0, second->len);
			add_choice(pool, &result, both);
		}
	}
	return finish(pool, result);
}

const struct value *value_concat(struct pool *pool, const struct value *left, const struct value *right)
{
	return combine(pool, left, "", right, false);
}

const struct value *value_join(struct pool *pool, const struct value *folder, const struct value *name,
			       bool restarts)
{
	return combine(pool, folder, "/", name, restarts);
}

static void add_choices(struct pool *pool, struct value *into, const struct value *value)
{
	value = value_text(value);
	into->is_path |= value->is_path;
	for (size_t i = 0; i < value->choices.len && !pool->is_spent; i++)
		add_choice(pool, into, value->choices.items[i]);
}

const struct value *value_either(struct pool *pool, const struct value *left, const struct value *right)
{
	if (!left->choices.len && !right->choices.len)
		return left->kind == VALUE_LIST ? left : right;
	if (value_text(left) == value_text(right))
		return value_text(left);
	if (left->choices.len + right->choices.len > MAX_COMBINATIONS)
		return &value_unknown;
	struct value result = { 0 };
	add_choices(pool, &result, left);
	add_choices(pool, &result, right);
	return finish(pool, result);
}

size_t spelling_size(const struct spelling *spelling)
{
	size_t size = 1;
	vec_each(piece, spelling)
		size += piece->text.len;
	return size;
}

static const struct value *map(struct pool *pool, const struct value *value,
			       struct spelling (*change)(struct pool *, const struct spelling *))
{
	struct value result = { .is_path = value->is_path };
	vec_each(choice, &value_text(value)->choices) {
		if (!pool_spend(pool, spelling_size(choice)))
			break;
		add_choice(pool, &result, change(pool, choice));
	}
	return finish(pool, result);
}

/* Cuts at the last slash. False if an expansion, which may hold one, comes after it. */
static bool split(struct pool *pool, const struct spelling *path, struct spelling *folder,
		  struct spelling *base)
{
	for (size_t i = path->len; i-- > 0;) {
		struct piece piece = path->items[i];
		if (piece.kind == PIECE_EXPANSION)
			return false;
		size_t after = piece.text.len;
		while (after && piece.text.ptr[after - 1] != '/')
			after--;
		if (!after)
			continue;
		add_pieces(pool, folder, path, 0, i);
		add_piece(pool, folder, piece.kind, str_take(piece.text, i || after > 1 ? after - 1 : 1));
		add_piece(pool, base, piece.kind, str_drop(piece.text, after));
		add_pieces(pool, base, path, i + 1, path->len);
		return true;
	}
	add_piece(pool, folder, PIECE_LITERAL, str_of("."));
	*base = *path;
	return true;
}

static bool is_plain_name(const struct spelling *base)
{
	return base->len && !str_among(base->items[0].text, ". ..");
}

static struct spelling folder_of(struct pool *pool, const struct spelling *path)
{
	struct spelling folder = { 0 }, base = { 0 }, above = { 0 };
	if (split(pool, path, &folder, &base) && is_plain_name(&base))
		return folder;
	if (path->len && str_equal(path->items[path->len - 1].text, unknown_piece.text))
		return unknown_spelling;
	add_pieces(pool, &above, path, 0, path->len);
	add_piece(pool, &above, PIECE_LITERAL, str_of(path->len ? "/.." : "."));
	return above;
}

static struct spelling base_of(struct pool *pool, const struct spelling *path)
{
	struct spelling folder = { 0 }, base = { 0 };
	/* The name of a temporary file object is its whole path. */
	if (path->len == 1 && path->items[0].kind == PIECE_EXPANSION && str_starts(path->items[0].text, "("))
		return *path;
	return split(pool, path, &folder, &base) && is_plain_name(&base) ? base : unknown_spelling;
}

static struct spelling glob_of(struct pool *pool, const struct spelling *pattern)
{
	struct spelling result = { 0 };
	vec_each(piece, pattern) {
		size_t plain = 0;
		while (plain < piece->text.len && !strchr("*?[{", piece->text.ptr[plain]))
			plain++;
		add_piece(pool, &result, piece->kind, str_take(piece->text, plain));
		add_piece(pool, &result, PIECE_GLOB, str_drop(piece->text, plain));
	}
	return result;
}

static struct spelling with_home(struct pool *pool, const struct spelling *path)
{
	if (!path->len || !(str_is(path->items[0].text, "~") || str_starts(path->items[0].text, "~/")))
		return *path;
	struct spelling result = { 0 };
	add_piece(pool, &result, PIECE_EXPANSION, str_of("HOME"));
	add_piece(pool, &result, path->items[0].kind, str_drop(path->items[0].text, 1));
	add_pieces(pool, &result, path, 1, path->len);
	return result;
}

const struct value *value_folder(struct pool *pool, const struct value *path)
{
	return map(pool, path, folder_of);
}

const struct value *value_base(struct pool *pool, const struct value *path)
{
	return map(pool, path, base_of);
}

const struct value *value_glob(struct pool *pool, const struct value *pattern)
{
	return map(pool, pattern, glob_of);
}

const struct value *value_expand_home(struct pool *pool, const struct value *path)
{
	return map(pool, path, with_home);
}

static const struct value *without(struct pool *pool, const struct value *value, const char *affix,
				   bool at_start)
{
	struct value result = { .is_path = value->is_path };
	vec_each(choice, &value_text(value)->choices) {
		if (!choice->len || !pool_spend(pool, spelling_size(choice)))
			return NULL;
		size_t at = at_start ? 0 : choice->len - 1;
		struct str text = choice->items[at].text;
		if (!(at_start ? str_starts : str_ends)(text, affix))
			return NULL;
		text = at_start ? str_drop(text, strlen(affix)) : str_take(text, text.len - strlen(affix));
		while (at_start && str_skip(&text, " "))
			continue;
		struct spelling rest = { 0 };
		add_pieces(pool, &rest, choice, 0, at);
		add_piece(pool, &rest, choice->items[at].kind, text);
		add_pieces(pool, &rest, choice, at + 1, choice->len);
		add_choice(pool, &result, rest);
	}
	return finish(pool, result);
}

const struct value *value_without_prefix(struct pool *pool, const struct value *value, const char *prefix)
{
	return without(pool, value, prefix, true);
}

const struct value *value_without_suffix(struct pool *pool, const struct value *value, const char *suffix)
{
	return without(pool, value, suffix, false);
}

/* Of a list of rows, the row whose every cell is any cell of its column. */
static const struct value *any_row(struct pool *pool, const struct items *rows)
{
	struct items row = { 0 };
	vec_each(heading, rows->items[0].value->list) {
		struct value cell = { 0 };
		if (!pool_spend(pool, rows->len))
			return &value_unknown;
		vec_each(other, rows) {
			const struct items *cells = other->value->list;
			add_choices(pool, &cell,
				    cells && row.len < cells->len ? cells->items[row.len].value
								  : &value_unknown);
		}
		vec_push(pool->arena, &row, (struct item){ heading->name, finish(pool, cell) });
	}
	return value_list(pool, row);
}

const struct value *value_element(struct pool *pool, const struct value *value)
{
	if (value->kind == VALUE_SYMBOL && same(value->symbol, "ARGV"))
		return value_piece(pool, PIECE_EXPANSION, str_of("@"));
	if (!value->list)
		return value_text(value);
	if (!value->list->len || value->list->items[0].name.len || !pool_spend(pool, value->list->len))
		return &value_unknown;
	if (value->list->len == 1)
		return value->list->items[0].value;
	if (value->list->items[0].value->list)
		return any_row(pool, value->list);
	struct value result = { 0 };
	vec_each(item, value->list)
		add_choices(pool, &result, item->value);
	return finish(pool, result);
}

static void flatten(struct pool *pool, const struct value *value, struct items *into, int depth)
{
	if (!value->list || depth == MAX_LIST_DEPTH || !pool_spend(pool, value->list->len)) {
		vec_push(pool->arena, into,
			 (struct item){ .value = value->list ? &value_unknown : value_element(pool, value) });
		return;
	}
	vec_each(item, value->list)
		if (!item->name.len && item->value->kind != VALUE_FUNCTION)
			flatten(pool, item->value, into, depth + 1);
}

void value_flatten(struct pool *pool, const struct value *value, struct items *into)
{
	flatten(pool, value, into, 0);
}

const char *value_constant(struct pool *pool, const struct value *value)
{
	if (value->choices.len != 1 || !pool_spend(pool, spelling_size(value->choices.items)))
		return NULL;
	struct buf text = { .arena = pool->arena };
	vec_each(piece, value->choices.items) {
		if (piece->kind != PIECE_LITERAL)
			return NULL;
		buf_add(&text, piece->text);
	}
	return buf_cstr(&text);
}
