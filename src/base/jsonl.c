#include "base/jsonl.h"

#include <stdlib.h>
#include <unistd.h>

#define FIRST_WINDOW (64 * KB)

/* Where a copy stands in the JSON. */
struct place {
	size_t depth, string_len, line_len;
	int escape_left; /* characters of an escape that are still to come */
	bool in_string, after_backslash, cutting;
};

static void grow(struct jsonl_window *window)
{
	window->cap = window->cap ? window->cap * 2 : FIRST_WINDOW;
	window->ptr = arena_require(realloc(window->ptr, window->cap));
}

/* Drops what has been used and reads more. False at the end of the file. */
static bool fill(struct jsonl *file)
{
	struct jsonl_window *input = &file->input;
	if (file->at) {
		input->len -= file->at;
		memmove(input->ptr, input->ptr + file->at, input->len);
		file->at = 0;
	}
	if (input->len == input->cap)
		grow(input);
	while (!file->ended) {
		ssize_t count = read(file->fd, input->ptr + input->len, input->cap - input->len);
		if (count > 0) {
			input->len += (size_t)count;
			return true;
		}
		file->ended = count == 0 || errno != EINTR;
		file->error = count < 0 && file->ended ? errno : 0;
	}
	return false;
}

/* Whether `c` is kept. A string is cut between characters, and never inside an escape. */
static bool pass(struct place *place, char c, size_t max_string)
{
	if (!place->in_string) {
		place->in_string = c == '"';
		place->string_len = 0;
		place->depth += c == '{' || c == '[';
		place->depth -= (c == '}' || c == ']') && place->depth;
		return true;
	}
	if (place->escape_left) {
		place->escape_left = place->after_backslash && c == 'u' ? 4 : place->escape_left - 1;
		place->after_backslash = false;
	} else if (c == '"') {
		place->in_string = place->cutting = false;
	} else {
		place->cutting |= place->string_len >= max_string && ((unsigned char)c & 0xC0) != 0x80;
		place->escape_left = place->after_backslash = c == '\\';
	}
	place->string_len++;
	return !place->cutting;
}

/* The slow way, a character at a time. Without `is_json`, it only finds the end of the line. */
static void gather(struct jsonl *file, bool is_json, bool spans_lines, struct jsonl_record *record)
{
	struct jsonl_window *out = &file->gathered;
	struct place place = { 0 };
	out->len = 0;
	while (file->at < file->input.len || fill(file)) {
		char c = file->input.ptr[file->at++];
		if (c == '\n' && (!spans_lines || !place.depth || place.in_string))
			break;
		place.line_len = c == '\n' ? 0 : place.line_len + 1;
		record->has_long_line |= place.line_len >= JSONL_LONG_LINE;
		if (!is_json || !pass(&place, c, file->max_string) || out->len == JSONL_MAX)
			continue;
		if (out->len == out->cap)
			grow(out);
		out->ptr[out->len++] = c;
	}
	record->text = str_without_bom((struct str){ out->ptr, out->len });
}

/* The next line with its newline, left unused; of a long one, only the start. */
static struct str peek_line(struct jsonl *file)
{
	for (size_t searched = 0;;) {
		size_t len = file->input.len - file->at;
		const char *start = len ? file->input.ptr + file->at : "";
		const char *end = memchr(start + searched, '\n', len - searched);
		if (end || len >= JSONL_LONG_LINE || file->ended)
			return (struct str){ start, end ? (size_t)(end - start) + 1 : len };
		searched = len;
		fill(file);
	}
}

bool jsonl_next(struct jsonl *file, struct jsonl_record *record)
{
	*record = (struct jsonl_record){ 0 };
	for (struct str line; (line = peek_line(file)).len;) {
		struct str text = str_trim(str_without_bom(line));
		bool is_json = text.len && (text.ptr[0] == '{' || text.ptr[0] == '[');
		/* Followed by a bracket in the first column, a lone one is a line that was cut off. */
		size_t next = file->at + line.len;
		bool opens = is_json && text.len == 1 &&
			     (next == file->input.len || file->input.ptr[next] != '{' || text.ptr[0] == '[');
		if (opens || line.len >= JSONL_LONG_LINE) {
			gather(file, is_json, opens, record);
			return true;
		}
		file->at = next;
		record->text = text;
		if (text.len)
			return true;
	}
	return false;
}

void jsonl_free(struct jsonl *file)
{
	free(file->input.ptr);
	free(file->gathered.ptr);
}
