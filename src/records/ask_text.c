/* The text of questions and answers. */
#include "records/ask_text.h"

#include <ctype.h>

#include "base/file.h"
#include "base/kit.h"
#include "base/text.h"
#include "records/ask.h"
#include "records/markdown.h"

#define MAX_JSON (256 * KB)

const char *ask_instructions(struct arena *arena, const char *role)
{
	struct str text = kit_file(str_format(arena, "agents/%s.md", role));
	if (str_skip(&text, "---\n"))
		str_cut(text, "\n---\n", NULL, &text);
	return str_format(arena, "%.*s\n", STR_ARG(str_trim(text)));
}

void ask_add_section(struct buf *prompt, const char *title, struct str text, size_t max)
{
	struct str kept = text_plain(prompt->arena, text_head(text, max));
	const char *fence = markdown_fence(prompt->arena, kept, 3);
	buf_printf(prompt, "\n## %s\n\n%s\n%.*s%s%s\n", text_line(prompt->arena, str_of(title), 300), fence,
		   STR_ARG(kept), str_ends(kept, "\n") || !kept.len ? "" : "\n", fence);
	if (text.len > max)
		buf_printf(prompt, "(Cut: these are the first %zu of %zu bytes.)\n", max, text.len);
}

/* Inside a sentence, "[]" and "{}" are more likely a piece of code than an answer. */
static bool opens_value(struct str text, bool begins_line)
{
	if (text.ptr[0] != '{' && (text.ptr[0] != '[' || !begins_line))
		return false;
	struct str inside = str_drop(text, 1);
	while (inside.len && isspace((unsigned char)inside.ptr[0]))
		inside = str_drop(inside, 1);
	const char *followers = text.ptr[0] == '[' ? "{\"]" : begins_line ? "\"}" : "\"";
	return !inside.len || strchr(followers, inside.ptr[0]);
}

/* Up to the bracket that matches the first; 0 if there is none. */
static size_t value_length(struct str text)
{
	bool quoted = false;
	for (size_t i = 0, depth = 0; i < text.len; i++) {
		char c = text.ptr[i];
		if (quoted && c == '\\')
			i++;
		else if (c == '"')
			quoted = !quoted;
		else if (!quoted && (c == '{' || c == '['))
			depth++;
		else if (!quoted && (c == '}' || c == ']') && --depth == 0)
			return i + 1;
	}
	return 0;
}

struct candidates {
	struct str first;
	bool several;
};

static void add_candidate(struct candidates *candidates, struct str value)
{
	if (!candidates->first.len)
		candidates->first = value;
	candidates->several |= !str_equal(candidates->first, value);
}

static bool find_value(struct str text, struct str *found, struct error *why)
{
	struct candidates alone = { 0 }, within = { 0 };
	for (bool begins_line = true; text.len;) {
		size_t len = 1;
		if (opens_value(text, begins_line)) {
			len = value_length(text);
			if (!len)
				return error_fail(why, "is cut off in the middle of its JSON");
			add_candidate(begins_line ? &alone : &within, str_take(text, len));
		}
		begins_line = text.ptr[0] == '\n' || (begins_line && isspace((unsigned char)text.ptr[0]));
		text = str_drop(text, len);
	}
	const struct candidates *best = alone.first.len ? &alone : &within;
	*found = best->first;
	if (best->several)
		return error_fail(why, "holds several JSON values");
	return found->len || error_fail(why, "holds no JSON");
}

json_object *ask_find_json(struct arena *arena, struct str text, struct error *why)
{
	struct str found;
	struct error err;
	if (text.len > MAX_JSON) {
		error_set(why, 0, "is larger than 256 KB");
		return NULL;
	}
	if (!find_value(str_without_bom(text), &found, why))
		return NULL;
	json_object *value = json_parse(arena, found, &err);
	if (!value)
		error_set(why, 0, "is not valid JSON: %.900s", err.message);
	return value;
}
