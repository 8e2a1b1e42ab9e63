/* Finds the script blocks in the markup of a Vue or Svelte component. */
#include <ctype.h>

#include "imports/js/scan.h"

struct script_tag {
	struct str lang, src;
	bool empty;
};

static struct str take_until(struct str *rest, const char *stops)
{
	size_t len = 0;
	while (len < rest->len && !strchr(stops, rest->ptr[len]))
		len++;
	struct str taken = str_take(*rest, len);
	*rest = str_drop(*rest, len);
	return taken;
}

/* All that is left if `closer` is missing. */
static struct str take_through(struct str *rest, const char *closer)
{
	struct str taken, after;
	*rest = str_cut(*rest, closer, &taken, &after) ? after : str_drop(*rest, rest->len);
	return taken;
}

static void skip_blanks(struct str *rest)
{
	while (rest->len && isspace((unsigned char)*rest->ptr))
		*rest = str_drop(*rest, 1);
}

static struct str take_value(struct str *rest)
{
	skip_blanks(rest);
	if (!str_skip(rest, "="))
		return str_of("");
	skip_blanks(rest);
	if (str_skip(rest, "\""))
		return take_through(rest, "\"");
	return str_skip(rest, "'") ? take_through(rest, "'") : take_until(rest, " \t\r\n>");
}

/* A value may hold a `>`, as in generic="T extends List<U>". */
static struct script_tag take_attributes(struct str *rest)
{
	struct script_tag tag = { 0 };
	while (rest->len && !str_skip(rest, ">") && !(tag.empty = str_skip(rest, "/>"))) {
		struct str name = take_until(rest, " \t\r\n=/>");
		if (!name.len)
			*rest = str_drop(*rest, 1);
		else if (str_is(name, "lang"))
			tag.lang = take_value(rest);
		else if (str_is(name, "src"))
			tag.src = take_value(rest);
		else
			take_value(rest);
	}
	return tag;
}

static void read_script(struct arena *arena, struct js_imports *imports, struct str *rest)
{
	struct script_tag tag = take_attributes(rest);
	if (tag.src.len && !memchr(tag.src.ptr, '\0', tag.src.len))
		vec_push(arena, imports, { .specifier = tag.src });
	if (tag.empty)
		return;

	struct str code = take_through(rest, "</script");
	struct str terminated = { str_dup(arena, code), code.len };
	struct js_dialect dialect = { .types = str_among(tag.lang, "ts tsx typescript"),
				      .jsx = str_among(tag.lang, "jsx tsx") };
	struct js_imports found = js_scan(arena, terminated, dialect);
	vec_each(import, &found) {
		import->specifier.ptr = code.ptr + (import->specifier.ptr - terminated.ptr);
		vec_push(arena, imports, *import);
	}
}

static bool skip_script_name(struct str *rest)
{
	return str_skip(rest, "script") && rest->len &&
	       (*rest->ptr == '>' || isspace((unsigned char)*rest->ptr));
}

struct js_imports js_scan_component(struct arena *arena, struct str source)
{
	struct js_imports imports = { 0 };
	bool comments_close = true;
	for (take_through(&source, "<"); source.len; take_through(&source, "<")) {
		struct str after;
		if (skip_script_name(&source)) {
			read_script(arena, &imports, &source);
		} else if (comments_close && str_starts(source, "!--")) {
			comments_close = str_cut(source, "-->", NULL, &after);
			source = comments_close ? after : source;
		}
	}
	return imports;
}
