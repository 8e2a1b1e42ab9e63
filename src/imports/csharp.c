#include "imports/csharp.h"

#include "base/path.h"
#include "imports/names.h"

/* The nearest project file; "" if there is none. */
static const void *make_project(struct resolver *resolver, const char *dir)
{
	for (;; dir = path_parent(resolver->arena, dir)) {
		struct file_ids files = resolver_files_in(resolver, dir);
		vec_each(file, &files)
			if (same(path_extension(resolver_path(resolver, *file)), ".csproj"))
				return resolver_path(resolver, *file);
		if (same(dir, "."))
			return "";
	}
}

static void add_project_usings(struct resolver *resolver, struct strings *usings, const char *path)
{
	struct str text, name;
	if (!resolver_read(resolver, path, &text))
		return;
	while (str_cut(text, "<Using Include=\"", NULL, &text) && str_cut(text, "\"", &name, &text))
		strings_add(resolver->arena, usings, str_dup(resolver->arena, name));
}

static const void *make_global_usings(struct resolver *resolver, const char *project)
{
	struct arena *arena = resolver->arena;
	struct strings *usings = arena_new(arena, struct strings);
	struct file_ids files = resolver_declarers(resolver, CSHARP_HAS_GLOBAL_USINGS);
	vec_each(file, &files) {
		const char *dir = path_parent(arena, resolver_path(resolver, *file));
		if (!same(resolver_shared(resolver, make_project, dir), project))
			continue;
		vec_each(import, &resolver_scan(resolver, *file)->imports)
			if (import->kind == CSHARP_GLOBAL_USING)
				strings_add(arena, usings, import->name);
	}
	if (*project) {
		add_project_usings(resolver, usings, project);
		size_t props =
			resolver_nearest(resolver, path_parent(arena, project), "Directory.Build.props");
		if (props != GRAPH_NONE)
			add_project_usings(resolver, usings, resolver_path(resolver, props));
	}
	strings_sort(usings);
	return usings;
}

static const char *outer_namespace(struct arena *arena, const char *name)
{
	const char *dot = strrchr(name, '.');
	return dot ? str_dup(arena, (struct str){ name, (size_t)(dot - name) }) : *name ? "" : NULL;
}

/* A using may be relative to the namespaces around it. NULL if the project has no such namespace. */
static const char *used_namespace(struct resolver *resolver, const struct import *using)
{
	for (const char *scope = using->member; scope; scope = outer_namespace(resolver->arena, scope)) {
		const char *name = names_join(resolver->arena, scope, str_of(using->name));
		if (names_have_scope(resolver, name))
			return name;
	}
	return NULL;
}

static bool reach_around(struct resolver *resolver, const struct import *import)
{
	for (const char *scope = import->member; scope; scope = outer_namespace(resolver->arena, scope))
		if (names_reach_in(resolver, import, scope, str_of(import->name), 1))
			return true;
	return false;
}

/* The namespaces of the project that are open in the file being resolved, whose path is the key. */
static const void *make_open(struct resolver *resolver, const char *path)
{
	struct arena *arena = resolver->arena;
	struct strings *open = arena_new(arena, struct strings);
	vec_each(import, &resolver->scan->imports) {
		const char *name = import->kind == CSHARP_USING ? used_namespace(resolver, import) : NULL;
		if (name)
			strings_add(arena, open, name);
	}
	const char *project = resolver_shared(resolver, make_project, path_parent(arena, path));
	strings_add_all(arena, open, resolver_shared(resolver, make_global_usings, project));
	strings_sort(open);
	return open;
}

/* Projects add to these namespaces too, which does not make them theirs. */
static bool is_of_platform(const char *name)
{
	struct str first;
	str_cut(str_of(name), ".", &first, NULL);
	return str_among(first, "System Microsoft");
}

static void resolve_mention(struct resolver *resolver, const struct import *import)
{
	/* Which extension method is meant depends on types, so all that are in reach count. */
	if (reach_around(resolver, import) && *import->name != '.')
		return;
	struct str first = str_of(import->name);
	if (is_of_platform(import->name) && strchr(import->name, '.')) {
		str_cut(first, "`", &first, NULL);
		resolver_external(resolver, import, str_dup(resolver->arena, first));
		return;
	}
	if (*import->name != '.')
		str_cut(first, ".", &first, NULL);
	const struct strings *open = resolver_shared(resolver, make_open, resolver->path);
	vec_each(scope, open)
		names_reach(resolver, import, names_join(resolver->arena, *scope, first));
}

void csharp_resolve(struct resolver *resolver, const struct import *import)
{
	if (import->kind == CSHARP_MENTION)
		resolve_mention(resolver, import);
	else if (import->kind == CSHARP_USING_TYPE && reach_around(resolver, import))
		return;
	else if (is_of_platform(import->name) || !used_namespace(resolver, import))
		resolver_external(resolver, import, import->name);
}
