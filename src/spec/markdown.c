#include "spec/markdown.h"

#include <ctype.h>
#include <strings.h>

#include "base/buf.h"
#include "base/regex.h"

#define MAX_LEVEL 6
#define MAX_CHARACTER 4 /* bytes */
#define MIN_FENCE 3
#define TAB_STOP 4

static size_t space_length(struct str s)
{
	static const char *const wide[] = { "\xC2\xA0",	    "\xE1\x9A\x80", "\xE2\x80\xA8", "\xE2\x80\xA9",
					    "\xE2\x80\xAF", "\xE2\x81\x9F", "\xE3\x80\x80", "\xEF\xBB\xBF" };
	if (!s.len)
		return 0;
	if ((unsigned char)s.ptr[0] < 0x80)
		return s.ptr[0] == ' ' || (s.ptr[0] >= '\t' && s.ptr[0] <= '\r');
	if (s.len >= 3 && str_starts(s, "\xE2\x80") && (unsigned char)s.ptr[2] - 0x80U <= 0x0A)
		return 3;
	for (size_t i = 0; i < COUNT_OF(wide); i++)
		if (str_starts(s, wide[i]))
			return strlen(wide[i]);
	return 0;
}

static bool is_continuation(char c)
{
	return ((unsigned char)c & 0xC0) == 0x80;
}

static struct str take(struct str *s, size_t count)
{
	struct str taken = str_take(*s, count);
	*s = str_drop(*s, count);
	return taken;
}

bool markdown_skip_space(struct str *s)
{
	size_t before = s->len;
	for (size_t len; (len = space_length(*s));)
		take(s, len);
	return s->len < before;
}

bool markdown_skip_word(struct str *s, const char *word)
{
	size_t len = strlen(word);
	return s->len >= len && strncasecmp(s->ptr, word, len) == 0 && take(s, len).len;
}

bool markdown_is_word(struct str s, const char *word)
{
	return markdown_skip_word(&s, word) && !s.len;
}

struct str markdown_take_digits(struct str *s)
{
	size_t len = 0;
	while (len < s->len && isdigit((unsigned char)s->ptr[len]))
		len++;
	return take(s, len);
}

struct str markdown_take_character(struct str *s)
{
	size_t len = 1;
	while (len < s->len && len < MAX_CHARACTER && is_continuation(s->ptr[len]))
		len++;
	return take(s, len);
}

bool markdown_skip_list_marker(struct str *s)
{
	struct str rest = *s;
	size_t digits = markdown_take_digits(&rest).len;
	if (!rest.len || !rest.ptr[0] || digits > 9 || !strchr(digits ? ".)" : "-*+", rest.ptr[0]))
		return false;
	*s = str_drop(rest, 1);
	return true;
}

struct str markdown_trim_end(struct str s)
{
	while (s.len) {
		size_t last = s.len - 1;
		while (last && s.len - last < 3 && is_continuation(s.ptr[last]))
			last--;
		if (space_length(str_drop(s, last)) != s.len - last)
			break;
		s.len = last;
	}
	return s;
}

struct str markdown_trim(struct str s)
{
	markdown_skip_space(&s);
	return markdown_trim_end(s);
}

size_t markdown_width(struct str s)
{
	size_t column = 0;
	for (size_t i = 0; i < s.len; i++)
		column += s.ptr[i] == '\t' ? TAB_STOP - column % TAB_STOP : !is_continuation(s.ptr[i]);
	return column;
}

struct str markdown_indent(struct str line)
{
	size_t len = 0;
	while (len < line.len && (line.ptr[len] == ' ' || line.ptr[len] == '\t'))
		len++;
	return str_take(line, len);
}

size_t markdown_length(struct str s)
{
	size_t units = 0;
	for (size_t i = 0; i < s.len; i++)
		units += (unsigned char)s.ptr[i] >= 0xF0 ? 2 : !is_continuation(s.ptr[i]);
	return units;
}

static bool is_same_letter(struct str a, struct str b)
{
	if (a.len == 1 || b.len == 1)
		return a.len == b.len && tolower((unsigned char)*a.ptr) == tolower((unsigned char)*b.ptr);
	if (str_equal(a, b))
		return true;
	/* PCRE2 has Unicode's case tables whatever the locale. Every pair of names comes here, so it is kept.
	 */
	static struct arena lasting;
	static struct regex *twice;
	if (!twice)
		twice = regex_builtin(&lasting, "(*UTF)(?i)\\A(.)\\1\\z");
	char pair[2 * MAX_CHARACTER];
	memcpy(pair, a.ptr, a.len);
	memcpy(pair + a.len, b.ptr, b.len);
	return regex_test(twice, (struct str){ pair, a.len + b.len });
}

bool markdown_alike(const char *a, const char *b)
{
	struct str x = str_of(a), y = str_of(b);
	while (x.len && y.len)
		if (markdown_skip_space(&x) != markdown_skip_space(&y) ||
		    !is_same_letter(markdown_take_character(&x), markdown_take_character(&y)))
			return false;
	return !x.len && !y.len;
}

static struct str take_run(struct str *s)
{
	size_t len = 0;
	while (len < s->len && s->ptr[len] == s->ptr[0])
		len++;
	return take(s, len);
}

/* The fence that `*line` starts with, which it loses; empty if there is none. */
static struct str take_fence(struct str *line)
{
	markdown_skip_space(line);
	bool is_fence = line->len >= MIN_FENCE &&
			(!memcmp(line->ptr, "```", MIN_FENCE) || !memcmp(line->ptr, "~~~", MIN_FENCE));
	return is_fence ? take_run(line) : (struct str){ 0 };
}

static void read_heading(struct markdown_line *line)
{
	struct str rest = line->text;
	size_t hashes = rest.len && rest.ptr[0] == '#' ? take_run(&rest).len : 0;
	if (!hashes || hashes > MAX_LEVEL || !space_length(rest))
		return;
	line->level = (int)hashes;
	line->bare = space_length(rest) == rest.len;
	line->title = markdown_trim(rest);
}

static size_t count_lines(struct str text)
{
	size_t count = 1;
	for (const char *at = text.ptr, *end = at + text.len; (at = memchr(at, '\n', (size_t)(end - at)));
	     at++)
		count++;
	return count;
}

static struct markdown *split(struct arena *arena, struct str source)
{
	struct markdown *text = arena_new(arena, struct markdown);
	struct str rest = source.len ? source : str_of(""), fence = { 0 };
	text->source = rest;
	text->lines.len = text->lines.cap = count_lines(rest);
	text->lines.items = arena_alloc(arena, text->lines.len, sizeof *text->lines.items);
	for (size_t i = 0; i < text->lines.len; i++) {
		struct markdown_line *line = &text->lines.items[i];
		const char *end = memchr(rest.ptr, '\n', rest.len);
		line->text = str_take(rest, end ? (size_t)(end - rest.ptr) : rest.len);
		rest = str_drop(rest, line->text.len + 1);

		struct str after = line->text, marker = take_fence(&after);
		line->fenced = fence.len || marker.len;
		if (!line->fenced) {
			read_heading(line);
		} else if (!fence.len) {
			fence = marker;
			text->open_fence = (int)i + 1;
		} else if (marker.len >= fence.len && *marker.ptr == *fence.ptr &&
			   !markdown_trim(after).len) {
			fence.len = 0;
			text->open_fence = 0;
		}
	}
	return text;
}

const struct markdown *markdown_split(struct arena *arena, struct str source)
{
	return split(arena, source);
}

static struct str with_line_feeds(struct arena *arena, struct str text)
{
	if (!text.len || !memchr(text.ptr, '\r', text.len))
		return text;
	struct buf out = { .arena = arena };
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] != '\r')
			buf_putc(&out, text.ptr[i]);
		else if (i + 1 == text.len || text.ptr[i + 1] != '\n')
			buf_putc(&out, '\n');
	return buf_str(&out);
}

const struct markdown *markdown_read(struct arena *arena, struct str source)
{
	struct str body = str_without_bom(source);
	struct markdown *text = split(arena, with_line_feeds(arena, body));
	text->source = source;
	text->has_bom = body.len < source.len;
	return text;
}

struct str markdown_span(const struct markdown *text, size_t from, size_t to)
{
	if (from >= to)
		return str_of("");
	struct str first = text->lines.items[from].text, last = text->lines.items[to - 1].text;
	return (struct str){ first.ptr, (size_t)(last.ptr - first.ptr) + last.len };
}

size_t markdown_section_end(const struct markdown *text, size_t at, int level)
{
	while (++at < text->lines.len)
		if (text->lines.items[at].level && text->lines.items[at].level <= level)
			return at;
	return text->lines.len;
}

size_t markdown_next_section(const struct markdown *text, size_t at)
{
	while (++at < text->lines.len)
		if (text->lines.items[at].level == 2)
			return at;
	return text->lines.len;
}

size_t markdown_find_section(const struct markdown *text, size_t from, const char *title)
{
	for (size_t at = from; at < text->lines.len; at++)
		if (text->lines.items[at].level == 2 && markdown_is_word(text->lines.items[at].title, title))
			return at;
	return text->lines.len;
}

struct str markdown_blank_comments(struct arena *arena, struct str text)
{
	char *copy = str_dup(arena, text);
	bool inside = false;
	for (struct str rest = text; rest.len;) {
		size_t from = text.len - rest.len;
		bool opens = !inside && str_skip(&rest, "<!--");
		bool closes = inside && (str_skip(&rest, "-->") || str_skip(&rest, "--!>"));
		if (!opens && !closes)
			take(&rest, 1);
		if ((inside || opens) && copy[from] != '\n')
			memset(copy + from, ' ', text.len - rest.len - from);
		inside = opens || (inside && !closes);
	}
	return (struct str){ copy, text.len };
}
