#include "base/tape.h"

#include <stdlib.h>

#define MAX_DEPTH 200
#define MAX_CELLS ((size_t)4 << 20)
#define MAX_NUMBER 1e18
#define MAX_DIGITS 18
#define REPLACEMENT 0xFFFD

struct scanner {
	struct tape *tape;
	const char *at, *end;
};

/* The next character that is not blank; NUL at the end. */
static inline char peek(struct scanner *scanner)
{
	for (; scanner->at < scanner->end; scanner->at++) {
		char c = *scanner->at;
		if (c > ' ' || (c != ' ' && c != '\n' && c != '\r' && c != '\t'))
			return c;
	}
	return '\0';
}

static inline bool take(struct scanner *scanner, char c)
{
	bool found = peek(scanner) == c;
	scanner->at += found;
	return found;
}

/* Makes a cell of the text up to `end`. */
static inline bool push(struct scanner *scanner, const char *end)
{
	struct tape *tape = scanner->tape;
	if (tape->len == tape->cap) {
		if (tape->cap >= MAX_CELLS)
			return false;
		tape->cap = tape->cap ? tape->cap * 2 : 64;
		tape->cells = arena_require(realloc(tape->cells, tape->cap * sizeof *tape->cells));
	}
	tape->cells[tape->len++] = (struct cell){ scanner->at, (uint32_t)(end - scanner->at), 1 };
	scanner->at = end;
	return true;
}

static inline bool scan_string(struct scanner *scanner)
{
	for (const char *at = scanner->at + 1; (at = memchr(at, '"', (size_t)(scanner->end - at))); at++) {
		const char *escapes = at;
		while (escapes[-1] == '\\')
			escapes--;
		if ((at - escapes) % 2 == 0)
			return push(scanner, at + 1);
	}
	return false;
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool scan_word(struct scanner *scanner)
{
	const char *end = scanner->at;
	while (end < scanner->end && (is_digit(*end) || (*end >= 'a' && *end <= 'z') || *end == '-' ||
				      *end == '+' || *end == '.' || *end == 'E'))
		end++;
	struct str word = { scanner->at, (size_t)(end - scanner->at) };
	/* One that touches the end of the text may have been cut. */
	return word.len && end < scanner->end && (is_digit(end[-1]) || str_among(word, "null false true")) &&
	       (!is_digit(end[-1]) || is_digit(word.ptr[0]) || word.ptr[0] == '-') && push(scanner, end);
}

static bool scan_value(struct scanner *scanner, int depth);

static bool scan_member(struct scanner *scanner, int depth)
{
	size_t key = scanner->tape->len;
	bool whole = peek(scanner) == '"' && scan_string(scanner) && take(scanner, ':') &&
		     scan_value(scanner, depth);
	if (scanner->tape->len == key + 1)
		scanner->tape->len = key;
	return whole;
}

static bool scan_children(struct scanner *scanner, char closer, int depth)
{
	if (take(scanner, closer))
		return true;
	do {
		if (!(closer == '}' ? scan_member(scanner, depth) : scan_value(scanner, depth)))
			return false;
	} while (take(scanner, ','));
	return take(scanner, closer);
}

static bool scan_value(struct scanner *scanner, int depth)
{
	char first = peek(scanner);
	if (first == '"')
		return scan_string(scanner);
	if (first != '{' && first != '[')
		return scan_word(scanner);
	size_t index = scanner->tape->len;
	if (depth == MAX_DEPTH || !push(scanner, scanner->at + 1))
		return false;
	bool whole = scan_children(scanner, first == '{' ? '}' : ']', depth + 1);
	struct cell *cell = &scanner->tape->cells[index];
	cell->len = (uint32_t)(scanner->at - cell->ptr);
	cell->size = (uint32_t)(scanner->tape->len - index);
	return whole;
}

const struct cell *tape_scan(struct tape *tape, struct str text)
{
	tape->len = 0;
	tape->whole = false;
	if (!text.len || text.len > UINT32_MAX)
		return NULL;
	struct scanner scanner = { tape, text.ptr, text.ptr + text.len };
	char first = peek(&scanner);
	if (first != '{' && first != '[')
		return NULL;
	tape->whole = scan_value(&scanner, 0) && !peek(&scanner) && scanner.at == scanner.end;
	return tape->cells;
}

void tape_free(struct tape *tape)
{
	free(tape->cells);
	*tape = (struct tape){ 0 };
}

const struct cell *tape_parse(struct arena *arena, struct str text)
{
	struct tape tape = { 0 };
	const struct cell *root = tape_scan(&tape, text);
	arena_defer(arena, free, tape.cells);
	return tape.whole ? root : NULL;
}

const struct cell *cell_find(const struct cell *object, struct str key)
{
	cell_each_key(name, object)
		if (name->len == key.len + 2 && memcmp(name->ptr + 1, key.ptr, key.len) == 0)
			return name[1].ptr[0] == 'n' ? NULL : name + 1;
	return NULL;
}

int64_t cell_int(const struct cell *cell)
{
	struct str digits = cell_json(cell);
	bool negative = str_skip(&digits, "-");
	int64_t number = 0;
	size_t count = 0;
	for (; count < digits.len && count < MAX_DIGITS && is_digit(digits.ptr[count]); count++)
		number = number * 10 + (digits.ptr[count] - '0');
	if (count && count < digits.len) {
		char text[64] = { 0 };
		memcpy(text, digits.ptr, str_take(digits, sizeof text - 1).len);
		double real = strtod(text, NULL);
		number = real < MAX_NUMBER ? (int64_t)real : (int64_t)MAX_NUMBER;
	}
	return negative ? -number : number;
}

/* Takes "\uXXXX" off `*rest`. Negative if that is not there. */
static long take_unit(struct str *rest)
{
	char hex[5] = { 0 };
	if (rest->len < 6 || !str_starts(*rest, "\\u"))
		return -1;
	memcpy(hex, rest->ptr + 2, 4);
	if (strspn(hex, "0123456789abcdefABCDEF") != 4)
		return -1;
	*rest = str_drop(*rest, 6);
	return strtol(hex, NULL, 16);
}

static char *put_code_point(char *to, long code)
{
	static const unsigned char leads[] = { 0, 0xC0, 0xE0, 0xF0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	*to++ = (char)(leads[more] | code >> 6 * more);
	while (more--)
		*to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
	return to;
}

/* `*rest` starts with a backslash, and by the scan a character follows it. */
static char *put_escape(char *to, struct str *rest)
{
	long code = rest->ptr[1] == 'u' ? take_unit(rest) : -1;
	if (code < 0) {
		static const char controls[] = {
			['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'
		};
		unsigned char c = (unsigned char)rest->ptr[1];
		*to = (char)(c < sizeof controls && controls[c] ? controls[c] : c);
		*rest = (struct str){ rest->ptr + 2, rest->len - 2 };
		return to + 1;
	}
	if (code < 0xD800 || code > 0xDFFF)
		return put_code_point(to, code);
	struct str after = *rest;
	long low = take_unit(&after);
	if (code > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
		return put_code_point(to, REPLACEMENT);
	*rest = after;
	return put_code_point(to, 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00));
}

/* No escape is shorter than what it stands for. */
static size_t decode(char *start, struct str rest)
{
	char *to = start;
	for (const char *escape; (escape = memchr(rest.ptr, '\\', rest.len));) {
		size_t plain = (size_t)(escape - rest.ptr);
		memcpy(to, rest.ptr, plain);
		rest = (struct str){ escape, rest.len - plain };
		to = put_escape(to + plain, &rest);
	}
	memcpy(to, rest.ptr, rest.len);
	return (size_t)(to - start) + rest.len;
}

void cell_add_text(struct buf *out, const struct cell *cell)
{
	struct str raw = cell_raw(cell);
	size_t len = decode(buf_reserve(out, raw.len), raw);
	out->len += len;
}

struct str cell_text(struct arena *arena, const struct cell *cell)
{
	struct str raw = cell_raw(cell);
	char *text = arena_alloc(arena, raw.len + 1, 1);
	return (struct str){ text, decode(text, raw) };
}
