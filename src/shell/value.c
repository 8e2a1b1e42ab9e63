/* Values, their holes, and the streams that may fill them. */
#include <stdlib.h>

#include "base/buf.h"
#include "shell/machine.h"

const char *value_hole(struct machine *machine, struct str source, const struct stream *stream)
{
	vec_push(machine->arena, &machine->holes, { source, stream });
	return str_format(machine->arena, "%c%zu%c", HOLE_OPEN, machine->holes.len - 1, HOLE_CLOSE);
}

static bool list_choices(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	strings_add_all(machine->arena, lines, stream->data);
	return true;
}

const char *value_any_of(struct machine *machine, struct str source, struct strings choices)
{
	if (choices.len == 1)
		return choices.items[0];
	struct strings *kept = arena_new(machine->arena, struct strings);
	struct stream *stream = arena_new(machine->arena, struct stream);
	*kept = choices;
	*stream = (struct stream){ .list = list_choices, .data = kept, .exact = true };
	return value_hole(machine, source, stream);
}

bool value_is_known(const char *value)
{
	return !strchr(value, HOLE_OPEN);
}

bool value_is_plain(const char *value)
{
	for (const char *mark = value; (mark = strchr(mark, LIVE_MARK)); mark++)
		if (value_starts_live((struct str){ mark, strnlen(mark, 2) }))
			return false;
	return value_is_known(value);
}

bool value_starts_live(struct str text)
{
	return text.len > 1 && text.ptr[0] == LIVE_MARK && strchr("*?[{,}", text.ptr[1]);
}

const struct hole *value_next_hole(const struct machine *machine, const char **at, const char **end)
{
	static const struct hole damaged = { { "?", 1 } };
	const char *mark = strchr(*at, HOLE_OPEN);
	if (!mark)
		return NULL;
	char *close;
	size_t number = strtoul(mark + 1, &close, 10);
	bool whole = *close == HOLE_CLOSE && number < machine->holes.len;
	*at = mark;
	*end = whole ? close + 1 : mark + 1;
	return whole ? &machine->holes.items[number] : &damaged;
}

static void add_unmarked(struct buf *out, const char *from, const char *to)
{
	for (; from < to; from++)
		if (!value_starts_live((struct str){ from, (size_t)(to - from) }))
			buf_putc(out, *from);
}

const char *value_display(struct machine *machine, const char *value)
{
	if (value_is_plain(value))
		return value;
	struct buf out = { .arena = machine->arena };
	const char *at = value, *end;
	for (const struct hole *hole; (hole = value_next_hole(machine, &at, &end)); value = at = end) {
		add_unmarked(&out, value, at);
		buf_add(&out, str_take(hole->source, 200));
	}
	add_unmarked(&out, value, value + strlen(value));
	return buf_cstr(&out);
}

/* One stream may need another's lines, in a chain of any length, or its own if the command spells a hole. */
static bool list_nested(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	if (machine->depth >= SHELL_MAX_DEPTH)
		return false;
	machine->depth++;
	bool listed = stream->list(machine, stream, lines);
	machine->depth--;
	return listed;
}

bool stream_lines(struct machine *machine, const struct stream *stream, struct strings *lines)
{
	if (!stream || !machine_step(machine, 0))
		return false;
	if (!stream->text)
		return stream->list && list_nested(machine, stream, lines);
	struct str rest = str_of(stream->text);
	for (struct str line; str_next(&rest, '\n', &line);)
		if (line.len)
			strings_add(machine->arena, lines, str_dup(machine->arena, line));
	return true;
}

const char *value_with_wildcards(struct machine *machine, const char *value)
{
	struct buf out = { .arena = machine->arena };
	for (const char *c = value; *c; c++) {
		if (strchr("*?", *c) && (c == value || c[-1] != LIVE_MARK))
			buf_putc(&out, LIVE_MARK);
		buf_putc(&out, *c);
	}
	return buf_cstr(&out);
}
