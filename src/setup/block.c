#include "setup/block.h"

#include "base/buf.h"
#include "base/regex.h"

static const struct markers {
	const char *begin, *end;
	bool padded; /* Markdown formatters would add the blank lines */
} markers[] = {
	[BLOCK_MARKDOWN] = { "<!-- rein:begin -->", "<!-- rein:end -->", true },
	[BLOCK_PATH_LIST] = { "# rein:begin", "# rein:end", false },
};

/* The lines of a text, less those in Markdown's fenced code, where a marker is only being quoted. */
struct lines {
	struct str rest;
	struct str line; /* trimmed */
	int number;
	struct str fence; /* the one that is open */
	int fence_number;
};

static struct str fence_of(struct str line)
{
	size_t length = 0;
	while (length < line.len && line.ptr[length] == line.ptr[0])
		length++;
	bool inline_code = str_contains(str_drop(line, length), "`");
	return str_take(line,
			str_starts(line, "~~~") || (str_starts(line, "```") && !inline_code) ? length : 0);
}

static bool next_line(struct lines *lines)
{
	while (str_next_line(&lines->rest, &lines->line)) {
		lines->number++;
		lines->line = str_trim(lines->line);
		struct str fence = fence_of(lines->line);
		if (!lines->fence.len && !fence.len)
			return true;
		if (!lines->fence.len) {
			lines->fence = fence;
			lines->fence_number = lines->number;
		} else if (fence.len == lines->line.len &&
			   str_equal(str_take(fence, lines->fence.len), lines->fence)) {
			lines->fence.len = 0;
		}
	}
	return false;
}

static void add_lines(struct buf *out, struct str text, const char *newline)
{
	for (struct str line; str_next_line(&text, &line);) {
		buf_add(out, line);
		buf_puts(out, text.len ? newline : "");
	}
}

static struct str body_of(struct arena *arena, struct str text, const struct block *block)
{
	const struct markers *marker = &markers[block->syntax];
	struct str inside = str_drop(str_take(text, block->end - strlen(marker->end)),
				     block->start + strlen(marker->begin));
	struct buf body = { .arena = arena };
	add_lines(&body, str_trim(inside), "\n");
	return buf_str(&body);
}

bool block_find(struct arena *arena, struct str text, enum block_syntax syntax, struct block *block,
		struct error *err)
{
	const struct markers *marker = &markers[syntax];
	*block = (struct block){ .syntax = syntax };
	if (text.len && memchr(text.ptr, '\0', text.len))
		return error_fail(err, "it is not UTF-8 text");
	int opened = 0;
	struct lines lines = { .rest = str_without_bom(text) };
	while (next_line(&lines)) {
		size_t offset = (size_t)(lines.line.ptr - text.ptr);
		if (str_is(lines.line, marker->begin)) {
			if (opened)
				return error_fail(err, "line %d: a second %s", lines.number, marker->begin);
			opened = lines.number;
			block->start = offset;
		} else if (str_is(lines.line, marker->end)) {
			if (!opened || block->found)
				return error_fail(err, "line %d: %s closes nothing", lines.number,
						  marker->end);
			block->found = true;
			block->end = offset + lines.line.len;
		}
	}
	if (block->found)
		block->body = body_of(arena, text, block);
	else if (opened)
		return error_fail(err, "line %d: %s has no %s", opened, marker->begin, marker->end);
	else if (lines.fence.len)
		return error_fail(err, "line %d: this code block is never closed", lines.fence_number);
	return true;
}

struct str block_put(struct arena *arena, struct str text, const struct block *block, struct str body)
{
	const struct markers *marker = &markers[block->syntax];
	/* After a last CR, an LF would join it, and both would go with the block. */
	const char *newline = str_contains(text, "\r\n") || str_ends(text, "\r") ? "\r\n" : "\n";
	const char *padding = marker->padded ? newline : "";
	bool empty = !str_without_bom(text).len;
	bool ends_open = !empty && !str_ends(text, "\n");

	struct buf out = { .arena = arena };
	buf_add(&out, block->found ? str_take(text, block->start) : text);
	if (!block->found && !empty)
		buf_printf(&out, "%s%s", ends_open ? newline : "", newline);
	buf_printf(&out, "%s%s%s", marker->begin, newline, padding);
	add_lines(&out, str_trim(body), newline);
	buf_printf(&out, "%s%s%s", newline, padding, marker->end);
	buf_add(&out, block->found ? str_drop(text, block->end) : str_of(ends_open ? "" : newline));
	return buf_str(&out);
}

static struct str without_newline(struct str text)
{
	return str_take(text, text.len - (str_ends(text, "\r\n") ? 2U : str_ends(text, "\n")));
}

static bool skip_newline(struct str *text)
{
	return str_skip(text, "\r\n") || str_skip(text, "\n");
}

struct str block_remove(struct arena *arena, struct str text, const struct block *block)
{
	struct str before = str_take(text, block->start), after = str_drop(text, block->end);
	bool ends_open = !skip_newline(&after);
	struct str next = after;
	bool apart_from_next = skip_newline(&next) || !after.len;
	if (!str_without_bom(before).len)
		after = next;
	else if (apart_from_next && str_ends(without_newline(before), "\n"))
		before = without_newline(before);

	struct buf out = { .arena = arena };
	buf_add(&out, ends_open ? without_newline(before) : before);
	buf_add(&out, after);
	return buf_str(&out);
}

bool block_imports(struct arena *arena, struct str text, const char *name)
{
	struct regex *hidden = regex_builtin(arena, "<!--(?s:.*?)-->|`[^`\\n]+`");
	struct regex *import =
		regex_builtin(arena, str_format(arena, "(^|\\s)@(\\./)?\\Q%s\\E(\\s|$)", name));
	struct lines lines = { .rest = regex_replace(arena, hidden, str_without_bom(text), "") };
	while (next_line(&lines))
		if (regex_test(import, lines.line))
			return true;
	return false;
}
