#include "agents/wiring_edit.h"

#include "base/buf.h"
#include "base/json_edit.h"

/* Places in `blanks`, beside the names of events. */
#define PLACE_FILE "file"
#define PLACE_ROOT "root"
#define PLACE_HOOKS "hooks"

struct edit {
	struct arena *arena;
	const struct agent *agent;
	json_object *blanks;
	struct str text;
	const struct json_span *root;
	struct arena outline; /* holds `root`, which is many times the size of the text */
};

static void update(struct edit *edit, struct str text)
{
	edit->text = text;
	arena_free(&edit->outline);
	edit->root = json_outline(&edit->outline, text, NULL);
}

static bool open_edit(struct edit *edit, struct error *err)
{
	edit->root = json_outline(&edit->outline, edit->text, err);
	if (!edit->root)
		return false;
	if (!json_object_is_type(edit->root->value, json_type_object))
		return error_fail(err, "it does not hold a JSON object");
	const struct json_span *hooks = json_member(edit->root, "hooks");
	if (hooks && !json_object_is_type(hooks->value, json_type_object))
		return error_fail(err, "its \"hooks\" is not an object");
	for (const struct wired_event *event = wiring_of(edit->agent)->events; event->name; event++) {
		const struct json_span *groups = json_member(hooks, event->name);
		if (groups && !json_object_is_type(groups->value, json_type_array))
			return error_fail(err, "its \"%s\" is not a list", event->name);
	}
	return true;
}

static bool is_blank(struct str text)
{
	return !str_trim(str_without_bom(text)).len;
}

static long timeout_ticks(const struct agent *agent, enum moment moment, long stop_budget)
{
	return wiring_timeout(moment, stop_budget) * wiring_of(agent)->ticks_per_second;
}

/* Without a matcher, a group applies to every tool. */
static json_object *put_group(struct arena *arena, json_object *groups, const struct agent *agent,
			      enum moment moment, long stop_budget)
{
	json_object *group = json_put_object(groups, NULL);
	json_object *handler = json_put_object(json_put_array(group, "hooks"), NULL);
	json_put_string(handler, "type", "command");
	json_put_string(handler, "command", wiring_line(arena, agent, moment));
	json_put_int(handler, "timeout", timeout_ticks(agent, moment, stop_budget));
	return group;
}

static void append(struct edit *edit, const struct json_span *parent, const char *place, const char *key,
		   json_object *value)
{
	if (!parent->children.len && !json_get(edit->blanks, PLACE_FILE))
		json_put_string(edit->blanks, place, str_dup(edit->arena, json_inside(edit->text, parent)));
	update(edit, json_append(edit->arena, edit->text, parent, key, value));
}

static void add_event(struct edit *edit, const struct wired_event *event, long stop_budget)
{
	json_object *new_hooks = json_new(edit->arena);
	json_object *new_groups = json_put_array(new_hooks, event->name);
	json_object *new_group = put_group(edit->arena, new_groups, edit->agent, event->moment, stop_budget);
	const struct json_span *hooks = json_member(edit->root, "hooks");
	const struct json_span *groups = json_member(hooks, event->name);
	if (groups)
		append(edit, groups, event->name, NULL, new_group);
	else if (hooks)
		append(edit, hooks, PLACE_HOOKS, event->name, new_groups);
	else
		append(edit, edit->root, PLACE_ROOT, "hooks", new_hooks);
}

static void raise_timeout(struct edit *edit, const char *event, const struct wired_hook *hook,
			  long stop_budget)
{
	const struct json_span *groups = json_member(json_member(edit->root, "hooks"), event);
	const struct json_span *handlers = json_member(&groups->children.items[hook->group], "hooks");
	const struct json_span *timeout = json_member(&handlers->children.items[hook->index], "timeout");
	const char *ticks =
		str_format(edit->arena, "%ld", timeout_ticks(edit->agent, MOMENT_STOP, stop_budget));
	if (timeout && same(hook->line, wiring_line(edit->arena, edit->agent, MOMENT_STOP)))
		update(edit, json_overwrite(edit->arena, edit->text, timeout, ticks));
}

/* True also of a file that rein cannot change, if a person has merged the hooks into it. */
static bool is_complete(struct arena *arena, const struct agent *agent, struct str text)
{
	const struct wiring *wiring = wiring_of(agent);
	json_object *settings =
		json_parse(arena, wiring->allows_comments ? json_without_comments(arena, text) : text, NULL);
	struct wired_hook hook;
	for (const struct wired_event *event = wiring->events; event->name; event++)
		if (!wiring_find(arena, agent, settings, event->name, &hook))
			return false;
	return true;
}

bool wiring_add(struct arena *arena, const struct agent *agent, long stop_budget, struct str *text,
		json_object *blanks, struct error *err)
{
	struct edit edit = { arena, agent, blanks, *text };
	if (is_blank(*text)) {
		json_put_string(blanks, PLACE_FILE, str_dup(arena, *text));
		edit.text = str_of("{}\n");
	}
	bool opened = open_edit(&edit, err);
	for (const struct wired_event *event = wiring_of(agent)->events; opened && event->name; event++) {
		struct wired_hook hook;
		if (!wiring_find(arena, agent, edit.root->value, event->name, &hook))
			add_event(&edit, event, stop_budget);
		else if (event->moment == MOMENT_STOP && hook.timeout <= stop_budget)
			raise_timeout(&edit, event->name, &hook, stop_budget);
	}
	arena_free(&edit.outline);
	if (!opened)
		return is_complete(arena, agent, *text);
	*text = edit.text;
	return true;
}

/* The way down to a handler: root, "hooks", the event, a group, its "hooks", the handler. */
enum {
	PATH_LENGTH = 6
};

static bool find_own(const struct edit *edit, const struct wired_event *event,
		     const struct json_span *path[PATH_LENGTH])
{
	const char *line = wiring_line(edit->arena, edit->agent, event->moment);
	path[0] = edit->root;
	path[1] = json_member(path[0], "hooks");
	path[2] = json_member(path[1], event->name);
	for (size_t group = 0; path[2] && group < path[2]->children.len; group++) {
		path[3] = &path[2]->children.items[group];
		path[4] = json_member(path[3], "hooks");
		for (size_t index = 0; path[4] && index < path[4]->children.len; index++) {
			path[5] = &path[4]->children.items[index];
			if (same(json_get_string(path[5]->value, "command"), line))
				return true;
		}
	}
	return false;
}

const char *wiring_blank(json_object *blanks, const char *place)
{
	const char *blank = place ? json_get_string(blanks, place) : NULL;
	return blank && !blank[strspn(blank, " \t\r\n")] ? blank : NULL;
}

/* Removes the handler together with the containers that exist only for its sake. */
static void remove_handler(struct edit *edit, const char *event, const struct json_span *path[PATH_LENGTH])
{
	const char *const places[PATH_LENGTH] = { PLACE_ROOT, PLACE_HOOKS, event };
	size_t parent = path[4]->children.len == 1 ? 2 : 4;
	while (parent > 0 && path[parent]->children.len == 1 && !wiring_blank(edit->blanks, places[parent]))
		parent--;
	const char *blank = wiring_blank(edit->blanks, places[parent]);
	update(edit,
	       json_remove(edit->arena, edit->text, path[parent], path[parent + 1], blank ? blank : ""));
}

bool wiring_remove(struct arena *arena, const struct agent *agent, struct str *text, json_object *blanks,
		   struct error *err)
{
	struct edit edit = { arena, agent, blanks, *text };
	if (!str_contains(*text, "rein hook"))
		return true;
	bool opened = open_edit(&edit, err);
	const struct json_span *path[PATH_LENGTH];
	for (const struct wired_event *event = wiring_of(agent)->events; opened && event->name; event++)
		while (find_own(&edit, event, path))
			remove_handler(&edit, event->name, path);
	const char *whole = json_get_string(blanks, PLACE_FILE);
	if (opened)
		*text = !edit.root->children.len && whole && is_blank(str_of(whole)) ? str_of(whole)
										     : edit.text;
	arena_free(&edit.outline);
	return opened;
}

const char *wiring_snippet(struct arena *arena, const struct agent *agent, long stop_budget)
{
	struct buf out = { .arena = arena };
	buf_puts(&out, "\"hooks\": {\n");
	for (const struct wired_event *event = wiring_of(agent)->events; event->name; event++) {
		json_object *groups = json_put_array(json_new(arena), event->name);
		put_group(arena, groups, agent, event->moment, stop_budget);
		buf_printf(&out, "  \"%s\": %s%s\n", event->name, json_compact(arena, groups),
			   event[1].name ? "," : "");
	}
	buf_puts(&out, "}");
	return buf_cstr(&out);
}
