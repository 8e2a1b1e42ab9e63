#include "agents/wiring_hx.h"

#include "base/json_edit.h"

static bool is_hx(json_object *handler)
{
	return str_contains(json_get_str(handler, "command"), WIRING_HX_SCRIPT);
}

/* "hooks" itself stays even if it is left empty, and so keeps its place in the file. */
static bool remove_one(struct arena *arena, struct str *text)
{
	const struct json_span *hooks = json_member(json_outline(arena, *text, NULL), "hooks");
	for (size_t i = 0; hooks && i < hooks->children.len; i++) {
		const struct json_span *event = &hooks->children.items[i];
		vec_each(group, &event->children) {
			const struct json_span *handlers = json_member(group, "hooks");
			for (size_t j = 0; handlers && j < handlers->children.len; j++) {
				const struct json_span *handler = &handlers->children.items[j];
				if (!is_hx(handler->value))
					continue;
				if (handlers->children.len > 1)
					*text = json_remove(arena, *text, handlers, handler, "");
				else if (event->children.len > 1)
					*text = json_remove(arena, *text, event, group, "");
				else
					*text = json_remove(arena, *text, hooks, event, "");
				return true;
			}
		}
	}
	return false;
}

const char *wiring_hx_displace(struct arena *arena, struct str *text)
{
	struct str before = *text;
	if (!str_contains(before, WIRING_HX_SCRIPT) || !remove_one(arena, text))
		return NULL;
	while (remove_one(arena, text))
		continue;
	const struct json_span *hooks = json_member(json_outline(arena, before, NULL), "hooks");
	return str_dup(arena, str_drop(str_take(before, hooks->end), hooks->value_start));
}

/* Adds the group, with only hx's handlers in it. */
static struct str put_back(struct arena *arena, struct str text, const char *event, json_object *group)
{
	json_object *new_hooks = json_new(arena), *new_groups = json_put_array(new_hooks, event);
	json_object *new_group = json_put_object(new_groups, NULL), *handlers = json_get(group, "hooks");
	if (json_get_string(group, "matcher"))
		json_put_string(new_group, "matcher", json_get_string(group, "matcher"));
	json_object *new_handlers = json_put_array(new_group, "hooks");
	for (size_t i = 0; i < json_length(handlers); i++)
		if (is_hx(json_at(handlers, i)))
			json_object_array_add(new_handlers, json_object_get(json_at(handlers, i)));

	const struct json_span *root = json_outline(arena, text, NULL);
	const struct json_span *hooks = json_member(root, "hooks"), *groups = json_member(hooks, event);
	if (!root || !json_length(new_handlers))
		return text;
	if (groups)
		return json_append(arena, text, groups, NULL, new_group);
	return hooks ? json_append(arena, text, hooks, event, new_groups)
		     : json_append(arena, text, root, "hooks", new_hooks);
}

struct str wiring_hx_restore(struct arena *arena, struct str text, const char *displaced)
{
	struct str others = str_of(str_format(arena, "{\"hooks\": %s}", displaced));
	struct str probe = text;
	if (!wiring_hx_displace(arena, &others) || wiring_hx_displace(arena, &probe))
		return text;
	const struct json_span *hooks = json_member(json_outline(arena, text, NULL), "hooks");
	if (hooks && json_object_equal(hooks->value, json_get(json_parse(arena, others, NULL), "hooks")))
		return json_overwrite(arena, text, hooks, displaced);

	json_object *old = json_parse(arena, str_of(displaced), NULL);
	struct strings events = json_keys(arena, old);
	vec_each(event, &events)
		for (size_t i = 0; i < json_length(json_get(old, *event)); i++)
			text = put_back(arena, text, *event, json_at(json_get(old, *event), i));
	return text;
}
