#include "imports/js/manifest.h"

#include "base/buf.h"
#include "imports/js/lexer.h"

/* Without comments, and without the commas that a bracket follows. */
static struct str strict_json(struct arena *arena, struct str text)
{
	struct buf out = { .arena = arena };
	struct js_lexer lexer = { .cursor = text.ptr, .end = text.ptr + text.len };
	for (int token, previous = JS_END; (token = js_lex(&lexer)) != JS_END; previous = token) {
		if (previous == ',' && (token == '}' || token == ']'))
			out.len--;
		if (token != JS_DIRECTIVE)
			buf_add(&out, js_text(&lexer));
	}
	return buf_str(&out);
}

json_object *js_manifest_read(struct resolver *resolver, const char *path)
{
	struct str text;
	if (!resolver_read(resolver, path, &text))
		return NULL;
	text = strict_json(resolver->arena, text);
	json_object *json = json_parse(resolver->arena, text, NULL);
	if (!json && text.len)
		resolver_reject(resolver, path);
	return json;
}

struct js_match js_match_key(json_object *map, const char *name)
{
	struct js_match best = { .star = str_of("") };
	if (!json_object_is_type(map, json_type_object) || json_object_object_get_ex(map, name, &best.value))
		return best;

	struct str whole = str_of(name);
	size_t best_before = 0, best_after = 0;
	bool matched = false;
	json_object_object_foreach(map, key, value) {
		const char *star = strchr(key, '*');
		if (!star)
			continue;
		size_t before = (size_t)(star - key), after = strlen(star + 1);
		if (before + after > whole.len || strncmp(key, name, before) != 0 ||
		    !str_ends(whole, star + 1))
			continue;
		if (matched && (before < best_before || (before == best_before && after <= best_after)))
			continue;
		best = (struct js_match){ value, { name + before, whole.len - before - after } };
		best_before = before;
		best_after = after;
		matched = true;
	}
	return best;
}

const char *js_fill_stars(struct arena *arena, const char *target, struct str star)
{
	struct buf out = { .arena = arena };
	for (; *target; target++) {
		if (*target == '*')
			buf_add(&out, star);
		else
			buf_putc(&out, *target);
	}
	return buf_cstr(&out);
}
