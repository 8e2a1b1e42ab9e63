/* The calls that change files or start processes. */
#include <stdint.h>

#include "shell/inline_builtin.h"

#define PATH_NAMES "path file name filename src"

const struct value *call_argument(const struct call *call, size_t position, const char *names)
{
	const struct items *arguments = &call->arguments;
	if (position < arguments->len && !arguments->items[position].name.len &&
	    !arguments->items[position].value->function)
		return arguments->items[position].value;
	vec_each(argument, arguments)
		if (str_among(argument->name, names))
			return argument->value;
	return NULL;
}

/* A keyword argument, or a field of an argument, or NULL. */
static const struct value *call_option(struct scanner *s, const struct call *call, const char *names)
{
	vec_each(argument, &call->arguments) {
		const struct items *fields = argument->value->list;
		if (fields && pool_spend(s->pool, fields->len))
			vec_each(field, fields)
				if (str_among(field->name, names))
					return field->value;
	}
	return call_argument(call, SIZE_MAX, names);
}

struct items call_flat(struct scanner *s, const struct call *call)
{
	struct items items = { 0 };
	value_flatten(s->pool, value_list(s->pool, call->arguments), &items);
	return items;
}

static bool is_set(struct scanner *s, const struct call *call, const char *names)
{
	const struct value *option = call_option(s, call, names);
	return option && !str_among(str_of(option->symbol), "false False nil None") &&
	       !same(value_constant(s->pool, option), "0");
}

static size_t count_choices(const struct items *operands)
{
	size_t count = 1;
	vec_each(operand, operands)
		count = operand->value->choices.len > count ? operand->value->choices.len : count;
	return count;
}

/* One act for each choice; operands with several are taken in step, as those of one loop are. */
static void emit(struct scanner *s, const struct call *call, enum inline_kind kind,
		 const struct items *operands)
{
	size_t count = count_choices(operands);
	for (size_t choice = 0; choice < count && operands->len && !(choice && s->pool->is_spent); choice++) {
		struct inline_act act = { kind, call->source };
		vec_each(operand, operands)
			strings_add(s->pool->arena, &act.operands,
				    (kind == INLINE_SHELL ? value_as_line
							  : value_as_word)(s->pool, operand->value, choice));
		vec_push(s->pool->arena, &s->acts, act);
	}
}

static const struct value *emit_one(struct scanner *s, const struct call *call, enum inline_kind kind,
				    const struct value *operand)
{
	if (operand)
		emit(s, call, kind, value_list_of(s->pool, value_element(s->pool, operand))->list);
	return &value_unknown;
}

const struct value *act_on_first(struct scanner *s, const struct call *call)
{
	if (is_set(s, call, "noop"))
		return &value_unknown;
	return emit_one(s, call, (enum inline_kind)call->builtin->variant,
			call_argument(call, 0, PATH_NAMES));
}

const struct value *act_on_each(struct scanner *s, const struct call *call)
{
	enum inline_kind kind = (enum inline_kind)call->builtin->variant;
	if (!call->arguments.len && s->language == INLINE_PERL) {
		const struct value *topic = scanner_variable(s, str_of("$_"))->value;
		return emit_one(s, call, kind, topic ? topic : &value_unknown);
	}
	struct items paths = call_flat(s, call);
	vec_each(path, &paths)
		if (path->value->kind != VALUE_NUMBER)
			emit_one(s, call, kind, path->value);
	return &value_unknown;
}

const struct value *act_remove(struct scanner *s, const struct call *call)
{
	const struct value *options = call_argument(call, 1, "");
	bool is_tree = is_set(s, call, "recursive") || (options && options->kind == VALUE_TEXT);
	if (!is_tree && call->builtin->variant < 0)
		return &value_unknown;
	return emit_one(s, call, is_tree ? INLINE_DELETE_TREE : INLINE_DELETE_FILE,
			call_argument(call, 0, ""));
}

const struct value *act_write(struct scanner *s, const struct call *call)
{
	const struct value *option = call_option(s, call, "flag flags mode"),
			   *path = call_argument(call, 0, "");
	struct str mode = str_of(option ? value_constant(s->pool, option) : NULL);
	if (path && path->kind == VALUE_NUMBER)
		return &value_unknown;
	return emit_one(s, call,
			str_starts(mode, "a") || str_contains(mode, "x") ? INLINE_APPEND : INLINE_OVERWRITE,
			path);
}

static bool add_ends(struct scanner *s, const struct call *call, struct items *operands)
{
	const struct value *ends[] = { call_argument(call, 0, "src"), call_argument(call, 1, "dst target") };
	if (!ends[0] || !ends[1] || is_set(s, call, "noop"))
		return false;
	for (size_t i = 0; i < COUNT_OF(ends); i++)
		vec_push(s->pool->arena, operands, (struct item){ .value = value_element(s->pool, ends[i]) });
	return true;
}

const struct value *act_move(struct scanner *s, const struct call *call)
{
	struct items operands = { 0 };
	if (add_ends(s, call, &operands))
		emit(s, call, INLINE_MOVE, &operands);
	return &value_unknown;
}

const struct value *act_like(struct scanner *s, const struct call *call)
{
	struct items operands = { 0 };
	for (struct str rest = str_of(call->builtin->text), word; str_next(&rest, ' ', &word);)
		vec_push(s->pool->arena, &operands,
			 (struct item){ .value = value_piece(s->pool, PIECE_LITERAL, word) });
	if (add_ends(s, call, &operands))
		emit(s, call, INLINE_EXEC, &operands);
	return &value_unknown;
}

const struct value *act_chdir(struct scanner *s, const struct call *call)
{
	const struct value *folder = call_argument(call, 0, PATH_NAMES);
	emit_one(s, call, INLINE_CHDIR, folder);
	struct function *block =
		folder ? call->arguments.items[call->arguments.len - 1].value->function : NULL;
	if (block) {
		function_run(s, block, &call->arguments);
		emit_one(s, call, INLINE_CHDIR, value_piece(s->pool, PIECE_EXPANSION, str_of("OLDPWD")));
	}
	return &value_unknown;
}

const struct value *act_open(struct scanner *s, const struct call *call)
{
	const struct value *path = call_argument(call, 0, PATH_NAMES),
			   *given = call_argument(call, 1, "mode");
	struct str mode = str_of(given ? value_constant(s->pool, given) : NULL);
	str_cut(mode, ":", &mode, NULL);
	if (!path || path->kind == VALUE_NUMBER)
		return &value_unknown;
	if (str_contains(mode, "a") || str_contains(mode, "x"))
		emit_one(s, call, INLINE_APPEND, path);
	else if (str_contains(mode, "w") || str_contains(mode, "+"))
		emit_one(s, call, INLINE_OVERWRITE, path);
	return &value_unknown;
}

/* A working folder becomes a `cd` in the same line, so that it ends with the process. */
static const struct value *emit_line(struct scanner *s, const struct call *call, const struct value *line)
{
	const struct value *folder = call_option(s, call, "cwd chdir");
	if (!line || !folder || str_among(str_of(folder->symbol), "None nil undefined"))
		return emit_one(s, call, INLINE_SHELL, line);
	for (size_t i = 0; i < value_text(folder)->choices.len && !s->pool->is_spent; i++) {
		const char *change =
			str_format(s->pool->arena, "cd %s || exit; ", value_as_word(s->pool, folder, i));
		emit_one(s, call, INLINE_SHELL, value_concat(s->pool, value_literal(s->pool, change), line));
	}
	return &value_unknown;
}

static const struct value *emit_vector(struct scanner *s, const struct call *call, const struct items *words)
{
	bool has_shell = is_set(s, call, "shell");
	if (!has_shell && !call_option(s, call, "cwd chdir")) {
		emit(s, call, INLINE_EXEC, words);
		return &value_unknown;
	}
	/* With a shell, Node joins the words as they are, and Python takes the first for the line. */
	if (has_shell && words->len && s->language == INLINE_PYTHON)
		return emit_line(s, call, words->items[0].value);
	for (size_t choice = 0, count = count_choices(words); choice < count && !s->pool->is_spent;
	     choice++) {
		struct strings line = { 0 };
		vec_each(word, words)
			strings_add(
				s->pool->arena, &line,
				(has_shell ? value_as_line : value_as_word)(s->pool, word->value, choice));
		emit_line(s, call, value_literal(s->pool, strings_join(s->pool->arena, &line, " ")));
	}
	return &value_unknown;
}

const struct value *act_shell(struct scanner *s, const struct call *call)
{
	return emit_line(s, call, call_argument(call, 0, "command cmd"));
}

const struct value *act_run(struct scanner *s, const struct call *call)
{
	const struct value *command = call_argument(call, 0, "args");
	if (!command || !command->list)
		return emit_line(s, call, command);
	struct items words = { 0 };
	value_flatten(s->pool, command, &words);
	return emit_vector(s, call, &words);
}

const struct value *act_system(struct scanner *s, const struct call *call)
{
	struct items words = call_flat(s, call);
	return words.len == 1 ? emit_line(s, call, words.items[0].value) : emit_vector(s, call, &words);
}

const struct value *act_spawn(struct scanner *s, const struct call *call)
{
	struct items words = call_flat(s, call);
	return emit_vector(s, call, &words);
}

const struct value *act_execv(struct scanner *s, const struct call *call)
{
	struct items words = call_flat(s, call);
	if (words.len < 2)
		return &value_unknown;
	words.items[1] = words.items[0];
	return emit_vector(s, call, &(struct items){ words.items + 1, words.len - 1 });
}

/* The mode is an argument of its own, or else the start or the end of the path. */
const struct value *act_perl_open(struct scanner *s, const struct call *call)
{
	static const struct {
		const char *prefix;
		int kind;
	} modes[] = {
		{ ">&", -1 },
		{ ">>&", -1 },
		{ ">>", INLINE_APPEND },
		{ "+>>", INLINE_APPEND },
		{ ">", INLINE_OVERWRITE },
		{ "+>", INLINE_OVERWRITE },
		{ "+<", INLINE_OVERWRITE },
		{ "|", INLINE_SHELL },
		{ "-|", INLINE_SHELL },
	};
	const struct value *mode = call_argument(call, 1, ""), *path = call_argument(call, 2, "");
	for (size_t i = 0; mode && i < COUNT_OF(modes); i++) {
		const struct value *rest = value_without_prefix(s->pool, mode, modes[i].prefix);
		if (!rest)
			continue;
		if (modes[i].kind == INLINE_SHELL && path)
			return act_system(
				s, &(struct call){ call->builtin,
						   { call->arguments.items + 2, call->arguments.len - 2 },
						   call->source });
		return modes[i].kind < 0
			       ? &value_unknown
			       : emit_one(s, call, (enum inline_kind)modes[i].kind, path ? path : rest);
	}
	return emit_one(s, call, INLINE_SHELL,
			mode && !path ? value_without_suffix(s->pool, mode, "|") : NULL);
}
