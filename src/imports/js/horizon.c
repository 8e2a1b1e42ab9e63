#include "imports/js/horizon.h"

#include <stdint.h>

#include "imports/js/forms.h"

#define BLOCK 16
#define LOOKAHEAD 6 /* how far past a block `mark_keywords` reads */
#define LEAST_PATIENCE 1000 /* enough to try every place in the last blocks */

typedef signed char block __attribute__((vector_size(BLOCK)));

struct search {
	struct js_found found;
	const char *end;
	size_t patience; /* the bytes that may still be read at places that import nothing */
};

static block load(const char *at)
{
	block bytes;
	memcpy(&bytes, at, sizeof bytes);
	return bytes;
}

/* Three letters rule out nearly all other text. */
static inline block resembles(const char *at, const char *word)
{
	return (load(at) == (signed char)word[0]) & (load(at + 2) == (signed char)word[2]) &
	       (load(at + 5) == (signed char)word[5]);
}

/* The places in a block where a keyword may start. `exports` and `undefined` are common, and are none. */
static block mark_keywords(const char *at)
{
	block seventh = load(at + LOOKAHEAD), goes_on = (seventh >= 'a') & (seventh <= 'z');
	return resembles(at, "require") |
	       ((resembles(at, "import") | resembles(at, "export") | resembles(at, "define")) & ~goes_on);
}

static bool is_clear(block marks)
{
	uint64_t halves[2];
	memcpy(halves, &marks, sizeof halves);
	return !(halves[0] | halves[1]);
}

/* The end of the token at `at` if it starts an import, or once the search has cost too much; else NULL. */
static const char *try_place(struct search *search, const char *at)
{
	struct js_lexer lexer = { .cursor = at, .end = search->end };
	int token = js_lex(&lexer);
	struct js_lexer after =
		js_starts_form(token) ? js_form_read(&search->found, lexer, token, JS_END) : lexer;
	size_t spent = (size_t)((after.comment_unclosed ? after.end : after.cursor) - at);
	if (search->found.imports.len || spent > search->patience)
		return lexer.cursor;
	search->patience -= spent;
	return NULL;
}

struct str js_horizon(struct arena *arena, struct str source)
{
	struct search search = { { arena }, source.ptr + source.len, source.len + LEAST_PATIENCE };
	for (size_t blocks = source.len / BLOCK + 1; blocks--;) {
		struct str rest = { source.ptr + blocks * BLOCK, source.len - blocks * BLOCK };
		block marks = rest.len < BLOCK + LOOKAHEAD ? ~(block){ 0 } : mark_keywords(rest.ptr);
		if (is_clear(marks))
			continue;
		for (size_t i = rest.len < BLOCK ? rest.len : BLOCK; i--;) {
			const char *last = marks[i] ? try_place(&search, rest.ptr + i) : NULL;
			if (last)
				return str_take(source, (size_t)(last - source.ptr));
		}
	}
	return str_take(source, 0);
}
