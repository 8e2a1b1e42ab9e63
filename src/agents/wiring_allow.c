#include "agents/wiring_allow.h"

#include "agents/wiring_edit.h"
#include "base/json_edit.h"

#define PERMISSIONS "permissions"
#define ALLOW "allow"

/* None merges a pull request, or runs a program that its arguments name, as `git grep` and `git rebase` can.
 */
static const char *const commands[] = {
	"rein",	      "git status", "git diff",	    "git log",	    "git show",	     "git blame",
	"git add",    "git commit", "git switch",   "git ls-files", "git rev-parse", "git merge-base",
	"gh pr view", "gh pr list", "gh pr status", "gh pr diff",   "gh pr checks",  "gh pr create",
};

static bool add_entry(struct arena *arena, struct str *text, const struct json_span *root,
		      json_object *blanks, const char *entry, struct error *err)
{
	const struct json_span *permissions = json_member(root, PERMISSIONS);
	const struct json_span *list = json_member(permissions, ALLOW);
	if (permissions && !json_object_is_type(permissions->value, json_type_object))
		return error_fail(err, "its \"" PERMISSIONS "\" is not an object");
	if (list && !json_object_is_type(list->value, json_type_array))
		return error_fail(err, "its \"" ALLOW "\" is not a list");

	json_object *new_permissions = json_new(arena), *new_list = json_put_array(new_permissions, ALLOW);
	json_put_string(new_list, NULL, entry);
	const struct json_span *parent = list ? list : permissions;
	if (parent && !parent->children.len)
		json_put_string(blanks, parent->key, str_dup(arena, json_inside(*text, parent)));
	if (list)
		*text = json_append(arena, *text, list, NULL, json_at(new_list, 0));
	else if (permissions)
		*text = json_append(arena, *text, permissions, ALLOW, new_list);
	else
		*text = json_append(arena, *text, root, PERMISSIONS, new_permissions);
	return true;
}

bool wiring_allow(struct arena *arena, const struct agent *agent, struct str *text, json_object *blanks,
		  struct strings *added, struct error *err)
{
	if (agent->id != AGENT_CLAUDE)
		return true;
	struct strings present =
		json_get_strings(arena, json_get(json_parse(arena, *text, NULL), PERMISSIONS), ALLOW);
	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		const char *entry = str_format(arena, "Bash(%s *)", commands[i]);
		if (strings_have(&present, entry) || strings_have(added, entry))
			continue;
		struct arena outline = { 0 };
		const struct json_span *root = json_outline(&outline, *text, err);
		bool ok = root && add_entry(arena, text, root, blanks, entry, err);
		arena_free(&outline);
		if (!ok)
			return false;
		strings_add(arena, added, entry);
	}
	return true;
}

/* With it go the containers that exist only for its sake. */
static struct str without_entry(struct arena *arena, struct str text, const struct json_span *root,
				json_object *blanks, const char *entry)
{
	const struct json_span *path[4] = { root, json_member(root, PERMISSIONS) };
	path[2] = json_member(path[1], ALLOW);
	for (size_t i = 0; path[2] && i < path[2]->children.len; i++)
		if (same(json_string(path[2]->children.items[i].value), entry))
			path[3] = &path[2]->children.items[i];
	if (!path[3])
		return text;
	size_t parent = 2;
	while (parent > 0 && path[parent]->children.len == 1 && !wiring_blank(blanks, path[parent]->key))
		parent--;
	const char *blank = wiring_blank(blanks, path[parent]->key);
	return json_remove(arena, text, path[parent], path[parent + 1], blank ? blank : "");
}

bool wiring_disallow(struct arena *arena, struct str *text, json_object *blanks, const struct strings *added,
		     struct error *err)
{
	vec_each(entry, added) {
		if (!str_contains(*text, *entry))
			continue;
		struct arena outline = { 0 };
		const struct json_span *root = json_outline(&outline, *text, err);
		if (root)
			*text = without_entry(arena, *text, root, blanks, *entry);
		arena_free(&outline);
		if (!root)
			return false;
	}
	return true;
}
