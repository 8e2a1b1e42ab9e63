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

/* The C1 controls, which some terminals obey, and those that turn the direction of a line. */
#define WIDE_CONTROLS "\\xC2[\\x80-\\x9F]|\\xE2\\x80[\\xAA-\\xAE]|\\xE2\\x81[\\xA6-\\xA9]"

static const char terminal_codes[] =
	"^[^\\r\\n]*+(?:\\r++[^\\r\\n]++(?=\\r++" OVERWRITING "))*+\\r++(?=" OVERWRITING ")"
	"|\\e\\[[0-?]*+[ -/]*+[@-~]|\\e\\][^\\a\\e\\n]*+(?:\\a|\\e\\\\)|\\e\\([A-Z]"
	"|[\\x00-\\x08\\x0B-\\x1F\\x7F]|" WIDE_CONTROLS;

static bool is_continuation(char c)
{
	return ((unsigned char)c & 0xC0) == 0x80;
}

/* The length of the character of several bytes that starts `bytes`, or 0. It agrees with `not_utf8`. */
static size_t character_length(struct str bytes)
{
	static const uint32_t least[] = { [2] = 0x80, 0x800, 0x10000 };
	unsigned char lead = (unsigned char)bytes.ptr[0];
	size_t len = lead >= 0xF8 ? 0 : lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 0;
	if (!len || len > bytes.len)
		return 0;
	uint32_t code = lead & 0x7FU >> len;
	for (size_t i = 1; i < len; i++) {
		if (!is_continuation(bytes.ptr[i]))
			return 0;
		code = code << 6 | ((unsigned char)bytes.ptr[i] & 0x3FU);
	}
	bool excluded = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
	return code < least[len] || code > 0x10FFFF || excluded ? 0 : len;
}

static size_t ascii_length(struct str bytes)
{
	size_t len = 0;
	for (uint64_t words[2]; len + sizeof words <= bytes.len; len += sizeof words) {
		memcpy(words, bytes.ptr + len, sizeof words);
		if ((words[0] | words[1]) & 0x8080808080808080)
			break;
	}
	while (len < bytes.len && (unsigned char)bytes.ptr[len] < 0x80)
		len++;
	return len;
}

struct str text_valid(struct arena *arena, struct str bytes)
{
	for (size_t at = ascii_length(bytes); at < bytes.len; at += ascii_length(str_drop(bytes, at))) {
		size_t len = character_length(str_drop(bytes, at));
		if (!len)
			return regex_replace(arena, regex_builtin(arena, not_utf8), bytes, "\xEF\xBF\xBD");
		at += len;
	}
	return bytes;
}

struct str text_with_lf(struct arena *arena, struct str text)
{
	return regex_replace(arena, regex_builtin(arena, "\\r\\n"), text, "\n");
}

/* The code of the one of WIDE_CONTROLS that starts `text`, or 0. It reads no further than a NUL. */
static unsigned wide_control(const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;
	if (bytes[0] == 0xC2)
		return is_continuation(text[1]) && bytes[1] < 0xA0 ? bytes[1] : 0;
	if (bytes[0] != 0xE2 || !is_continuation(text[1]) || !is_continuation(text[2]))
		return 0;
	unsigned code = 0x2000U | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
	return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ? code : 0;
}

const char *text_escape_json(struct arena *arena, const char *json)
{
	struct buf out = { .arena = arena };
	const char *copied = json;
	for (const char *c = json; (c = strpbrk(c, "\xC2\xE2")); c++) {
		if (!wide_control(c))
			continue;
		buf_add(&out, (struct str){ copied, (size_t)(c - copied) });
		buf_printf(&out, "\\u%04x", wide_control(c));
		copied = c + character_length((struct str){ c, 3 });
	}
	if (copied == json)
		return json;
	buf_puts(&out, copied);
	return buf_cstr(&out);
}

struct str text_plain(struct arena *arena, struct str bytes)
{
	struct str text = text_valid(arena, bytes);
	for (size_t i = 0; i < text.len; i++)
		if ((iscntrl((unsigned char)text.ptr[i]) && text.ptr[i] != '\n' && text.ptr[i] != '\t') ||
		    wide_control(text.ptr + i))
			return regex_replace(arena, regex_builtin(arena, terminal_codes), text, "");
	return (struct str){ str_dup(arena, text), text.len };
}

static bool is_printable_ascii(struct str bytes)
{
	bool printable = true;
	for (size_t i = 0; i < bytes.len; i++)
		printable &= (unsigned char)(bytes.ptr[i] - ' ') <= '~' - ' ';
	return printable;
}

const char *text_line(struct arena *arena, struct str bytes, size_t max)
{
	if (bytes.len <= max && is_printable_ascii(bytes))
		return str_dup(arena, str_trim(bytes));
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

const char *text_first_line(struct arena *arena, const char *text, size_t max)
{
	return text_line(arena, str_take(str_of(text), strcspn(text, "\n")), max);
}

const char *text_some(struct arena *arena, const struct strings *names, size_t max)
{
	struct strings shown = { 0 };
	for (size_t i = 0; i < names->len && i < max; i++)
		strings_add(arena, &shown, text_line(arena, str_of(names->items[i]), 200));
	if (names->len > max)
		strings_add(arena, &shown, str_format(arena, "%zu more", names->len - max));
	return strings_prose(arena, &shown, "and");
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

const char *text_rounded(struct arena *arena, int64_t number)
{
	if (number >= 999950000)
		return str_format(arena, "%.1fB", (double)number / 1e9);
	if (number >= 999500)
		return str_format(arena, "%.1fM", (double)number / 1e6);
	return number >= 1000 ? str_format(arena, "%.0fk", (double)number / 1e3)
			      : str_format(arena, "%lld", (long long)number);
}
