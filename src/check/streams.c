#include "check/streams.h"

#include <stdlib.h>

#include "base/buf.h"
#include "base/regex.h"

#define NAME "[\\w@./-]{1,100}+"
#define SCRIPT \
	"(?=[\\w:.-]{0,30}(?:test|spec|e2e|unit|cov|check|lint|build))[a-z][\\w.-]{0,40}+(?::[\\w.-]{1,40}+){0,3}+"

static const char labelled_line[] =
	"^((?:" NAME "[ :]" SCRIPT ":|\\[(?![A-Z]++\\])" NAME "\\]:?+)(?: |$))(.*+)";

/* Lines that share a label stay in the order in which they were printed. */
static int by_label(const void *a, const void *b)
{
	const struct stream *x = a, *y = b;
	if (x->label.len != y->label.len)
		return x->label.len < y->label.len ? -1 : 1;
	int order = memcmp(x->label.ptr, y->label.ptr, x->label.len);
	return order ? order : (x->label.ptr > y->label.ptr) - (x->label.ptr < y->label.ptr);
}

struct streams streams_split(struct arena *arena, struct str output)
{
	struct arena scratch = { 0 };
	struct streams lines = { 0 }, streams = { 0 };
	struct regex *regex = regex_builtin(&scratch, labelled_line);
	for (struct regex_match m = { 0 }; regex_next(regex, output, &m);)
		vec_push(&scratch, &lines, (struct stream){ str_trim(m.groups[1]), m.groups[2] });
	if (lines.len)
		qsort(lines.items, lines.len, sizeof *lines.items, by_label);

	vec_push(arena, &streams, (struct stream){ str_of(""), output });
	for (size_t first = 0, end = 0; first < lines.len; first = end) {
		while (end < lines.len && str_equal(lines.items[end].label, lines.items[first].label))
			end++;
		if (end - first == 1)
			continue;
		struct buf text = { .arena = arena };
		for (size_t i = first; i < end; i++) {
			buf_add(&text, lines.items[i].text);
			buf_putc(&text, '\n');
		}
		vec_push(arena, &streams, (struct stream){ lines.items[first].label, buf_str(&text) });
	}
	arena_free(&scratch);
	return streams;
}
