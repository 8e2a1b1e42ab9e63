#include "imports/js/workspace.h"

#include <stdlib.h>

#include "base/glob.h"
#include "base/node.h"
#include "base/path.h"

struct workspace {
	const char *dir;
	struct strings patterns;
	VEC(struct js_package) members; /* by name */
	const struct workspace *outer;
};

static struct strings member_patterns(struct resolver *resolver, const char *dir)
{
	struct arena *arena = resolver->arena;
	const char *pnpm = path_join(arena, dir, "pnpm-workspace.yaml"),
		   *lerna = path_join(arena, dir, "lerna.json");
	const struct js_package *package = js_package_at(resolver, dir);
	json_object *manifest = package ? package->manifest : NULL;

	struct strings patterns = json_get_strings(arena, manifest, "workspaces");
	if (!patterns.len)
		patterns = json_get_strings(arena, json_get(manifest, "workspaces"), "packages");
	struct str text;
	struct node_error problem;
	if (!patterns.len && resolver_find(resolver, pnpm) != GRAPH_NONE &&
	    resolver_read(resolver, pnpm, &text))
		patterns = node_strings(arena, node_get(node_parse(arena, text, &problem), "packages"));
	if (!patterns.len && resolver_find(resolver, lerna) != GRAPH_NONE)
		patterns = json_get_strings(arena, js_manifest_read(resolver, lerna), "packages");
	return patterns;
}

static bool is_member(struct arena *arena, const struct strings *patterns, const char *manifest)
{
	bool included = false;
	vec_each(pattern, patterns) {
		bool excludes = **pattern == '!';
		if (!glob_match(js_path(arena, *pattern + excludes, "package.json"), manifest))
			continue;
		if (excludes)
			return false;
		included = true;
	}
	return included;
}

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct js_package *)left)->name, ((const struct js_package *)right)->name);
}

/* The innermost workspace around `dir`, or NULL. */
static const void *make_workspace(struct resolver *resolver, const char *dir)
{
	struct arena *arena = resolver->arena;
	bool at_top = same(dir, ".");
	const struct workspace *outer =
		at_top ? NULL : resolver_shared(resolver, make_workspace, path_parent(arena, dir));
	struct strings patterns = member_patterns(resolver, dir);
	if (!patterns.len)
		return outer;

	struct workspace *workspace = arena_new(arena, struct workspace);
	*workspace = (struct workspace){ .dir = dir, .patterns = patterns, .outer = outer };
	struct file_ids manifests = resolver_files_named(resolver, "package.json");
	vec_each(file, &manifests) {
		const char *path = resolver_path(resolver, *file), *inside = path_inside(dir, path);
		if (!inside || !is_member(arena, &patterns, inside))
			continue;
		const struct js_package *member = js_package_at(resolver, path_parent(arena, path));
		if (member && member->name)
			vec_push(arena, &workspace->members, *member);
	}
	if (workspace->members.len)
		qsort(workspace->members.items, workspace->members.len, sizeof *workspace->members.items,
		      by_name);
	return workspace;
}

static bool installs_for(struct arena *arena, const struct workspace *workspace, const char *dir)
{
	const char *inside = path_inside(workspace->dir, dir);
	return same(inside, ".") ||
	       is_member(arena, &workspace->patterns, path_join(arena, inside, "package.json"));
}

/* A package that declares the dependency but is no member itself installs a published copy. */
static const struct js_package *find_member(struct resolver *resolver, const char *dir, const char *name,
					    bool declared)
{
	struct js_package wanted = { .name = name };
	for (const struct workspace *at = resolver_shared(resolver, make_workspace, dir); at;
	     at = at->outer) {
		if (!at->members.len)
			continue;
		const struct js_package *member =
			bsearch(&wanted, at->members.items, at->members.len, sizeof wanted, by_name);
		if (member && (!declared || installs_for(resolver->arena, at, dir)))
			return member;
	}
	return NULL;
}

static struct str declared_version(const struct js_package *package, const char *name)
{
	const char *version = NULL;
	for (const char *const *field = WORDS("dependencies", "devDependencies", "optionalDependencies");
	     package && *field && !version; field++)
		version = json_get_string(json_get(package->manifest, *field), name);
	return str_of(version);
}

const struct js_package *js_workspace_find(struct resolver *resolver, const char *dir, const char *specifier,
					   const char **subpath)
{
	struct arena *arena = resolver->arena;
	size_t len = strcspn(specifier, "/");
	if (*specifier == '@' && specifier[len])
		len += 1 + strcspn(specifier + len + 1, "/");
	const char *name = str_dup(arena, (struct str){ specifier, len });
	*subpath = specifier[len] ? str_format(arena, ".%s", specifier + len) : ".";

	const struct js_package *own = js_package_nearest(resolver, dir);
	if (own && same(own->name, name) && json_get(own->manifest, "exports"))
		return own;
	struct str version = declared_version(own, name);
	if (str_starts(version, "npm:"))
		return NULL;
	bool declared = version.len && !str_starts(version, "workspace:");
	if (own &&
	    (str_skip(&version, "file:") || str_skip(&version, "link:") || str_skip(&version, "portal:") ||
	     (str_skip(&version, "workspace:") && str_starts(version, "."))))
		return js_package_at(resolver, js_path(arena, own->dir, version.ptr));
	return find_member(resolver, own ? own->dir : dir, name, declared);
}
