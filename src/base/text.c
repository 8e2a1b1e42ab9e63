#include "base/text.h"

#include <ctype.h>

#include "base/buf.h"
#include "base/regex.h"

static const char not_utf8[] =
	"(?:[\\xC2-\\xDF]|\\xE0[\\xA0-\\xBF]|[\\xE1-\\xEC\\xEE][\\x80-\\xBF]|\\xED[\\x80-\\x9F]"
	"|\\xEF(?!\\xBF[\\xBE\\xBF])[\\x80-\\xBF]|\\xF0[\\x90-\\xBF][\\x80-\\xBF]"
	"|[\\xF1-\\xF3][\\x80-\\xBF]{2}|\\xF4[\\x80-\\x8F][\\x80-\\xBF])[\\x80-\\xBF](*SKIP)(*FAIL)"
	"|[\\x80-\\xFF]";

/* After a carriage return, anything but colours overwrites the line. */
#define OVERWRITING "(?:\\e\\[[0-9;]*+m)*+[^\\r\\n]"

static const char terminal_codes[] =
	"^[^\\r\\n]*+(?:\\r++[^\\r\\n]++(?=\\r++" OVERWRITING "))*+\\r++(?=" OVERWRITING ")"
	"|\\e\\[[0-?]*+[ -/]*+[@-~]|\\e\\][^\\a\\e\\n]*+(?:\\a|\\e\\\\)|\\e\\([A-Z]"
	"|[\\x00-\\x08\\x0B-\\x1F\\x7F]";

static bool is_continuation(char c)
{
	return ((unsigned char)c & 0xC0) == 0x80;
}

struct str text_valid(struct arena *arena, struct str bytes)
{
	for (size_t i = 0; i < bytes.len; i++)
		if ((unsigned char)bytes.ptr[i] >= 0x80)
			return regex_replace(arena, regex_builtin(arena, not_utf8), bytes, "\xEF\xBF\xBD");
	return bytes;
}

struct str text_plain(struct arena *arena, struct str bytes)
{
	struct str text = text_valid(arena, bytes);
	for (size_t i = 0; i < text.len; i++)
		if (iscntrl((unsigned char)text.ptr[i]) && text.ptr[i] != '\n' && text.ptr[i] != '\t')
			return regex_replace(arena, regex_builtin(arena, terminal_codes), text, "");
	return (struct str){ str_dup(arena, text), text.len };
}

const char *text_line(struct arena *arena, struct str bytes, size_t max)
{
	char *line = str_dup(arena, str_trim(text_plain(arena, text_head(bytes, 4 * max))));
	for (char *c = line; (c = strpbrk(c, "\n\t"));)
		*c = ' ';
	if (strlen(line) <= max && bytes.len <= 4 * max)
		return line;
	struct str kept = text_head(str_of(line), max > 3 ? max - 3 : 0);
	return str_format(arena, "%.*s%s", STR_ARG(kept), max < 3 ? "" : "...");
}

struct str text_head(struct str text, size_t max)
{
	if (text.len <= max)
		return text;
	while (max && is_continuation(text.ptr[max]))
		max--;
	return str_take(text, max);
}

struct str text_tail(struct str text, size_t max_lines, size_t max_bytes)
{
	while (text.len && isspace((unsigned char)text.ptr[text.len - 1]))
		text.len--;
	size_t earliest = text.len > max_bytes ? text.len - max_bytes : 0;
	size_t start = text.len, lines = 0;
	for (size_t i = text.len; lines < max_lines; i--) {
		if (i == 0 || text.ptr[i - 1] == '\n') {
			start = i;
			lines++;
		}
		if (i == earliest)
			break;
	}
	if (!lines && max_lines)
		for (start = earliest; start < text.len && is_continuation(text.ptr[start]);)
			start++;
	return str_drop(text, start);
}

bool text_is_shell_safe(const char *word)
{
	for (const char *c = word; *c; c++)
		if ((unsigned char)*c < 0x80 && !isalnum((unsigned char)*c) && !strchr("_-./:@%+,", *c))
			return false;
	return word[0] != '\0';
}

const char *text_shell_quote(struct arena *arena, const char *word)
{
	if (text_is_shell_safe(word))
		return word;
	struct buf out = { .arena = arena };
	buf_putc(&out, '\'');
	for (const char *c = word; *c; c++) {
		if (*c == '\'')
			buf_puts(&out, "'\\''");
		else
			buf_putc(&out, *c);
	}
	buf_putc(&out, '\'');
	return buf_cstr(&out);
}

const char *text_count(struct arena *arena, size_t count, const char *noun)
{
	return str_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}
