#include "imports/rust/cargo.h"

#include "base/path.h"

struct reader {
	struct arena *arena;
	struct cargo *cargo;
	const char *dir;
	const char *package;
};

static struct str unquoted(struct str text)
{
	text = str_trim(text);
	if (str_skip(&text, "\""))
		str_cut(text, "\"", &text, NULL);
	else if (str_skip(&text, "'"))
		str_cut(text, "'", &text, NULL);
	return text;
}

static const char *crate_name(struct arena *arena, struct str text)
{
	char *name = str_dup(arena, unquoted(text));
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

static const char *from_root(const struct reader *r, struct str value)
{
	return path_normalize(r->arena, path_join(r->arena, r->dir, str_dup(r->arena, unquoted(value))));
}

static struct cargo_dependency *find(const struct cargo_dependencies *list, const char *name)
{
	vec_each(dependency, list)
		if (same(dependency->name, name))
			return dependency;
	return NULL;
}

static void set_field(const struct reader *r, struct cargo_dependency *dependency, struct str key,
		      struct str value)
{
	if (str_is(str_trim(key), "path"))
		dependency->dir = from_root(r, value);
	else if (str_is(str_trim(key), "workspace"))
		dependency->inherited = true;
}

/* `key` is "name" or "name.field". */
static void set_dependency(const struct reader *r, struct cargo_dependencies *list, struct str key,
			   struct str value)
{
	struct str name, field, pair;
	bool dotted = str_cut(key, ".", &name, &field);
	struct cargo_dependency fresh = { crate_name(r->arena, name) }, *known = find(list, fresh.name);
	struct cargo_dependency *dependency = known ? known : &fresh;
	if (dotted)
		set_field(r, dependency, field, value);
	else if (str_skip(&value, "{"))
		while (str_next(&value, ',', &pair))
			if (str_cut(pair, "=", &field, &pair))
				set_field(r, dependency, field, pair);
	if (!known)
		vec_push(r->arena, list, fresh);
}

/* `key` is complete, with its table. */
static void set(struct reader *r, struct str key, struct str value)
{
	struct cargo *cargo = r->cargo;
	struct str rest;
	if (str_is(key, "package.name"))
		r->package = crate_name(r->arena, value);
	else if (str_is(key, "lib.name"))
		cargo->library = crate_name(r->arena, value);
	else if (str_is(key, "lib.path"))
		cargo->library_path = from_root(r, value);
	else if (str_among(key, "bin.path test.path example.path bench.path package.build"))
		strings_add(r->arena, &cargo->targets, from_root(r, value));
	else if (str_skip(&key, "workspace.dependencies."))
		set_dependency(r, &cargo->shared, key, value);
	else if (str_skip(&key, "patch.crates-io."))
		set_dependency(r, &cargo->patched, key, value);
	else if (str_cut(key, "dependencies.", NULL, &rest))
		set_dependency(r, &cargo->dependencies, rest, value);
}

static const void *make_cargo(struct resolver *resolver, const char *dir)
{
	struct arena *arena = resolver->arena;
	struct reader r = { arena, arena_new(arena, struct cargo), dir };
	r.cargo->library_path = from_root(&r, str_of("src/lib.rs"));
	struct str text, line, table = { 0 }, key, value;
	if (!resolver_read(resolver, path_join(arena, dir, "Cargo.toml"), &text))
		return r.cargo;
	while (str_next_line(&text, &line)) {
		line = str_trim(line);
		if (str_skip(&line, "[[") || str_skip(&line, "["))
			str_cut(line, "]", &table, NULL);
		else if (!str_starts(line, "#") && str_cut(line, "=", &key, &value))
			set(&r,
			    str_of(str_format(arena, "%.*s.%.*s", STR_ARG(str_trim(table)),
					      STR_ARG(str_trim(key)))),
			    str_trim(value));
	}
	if (!r.cargo->library)
		r.cargo->library = r.package;
	return r.cargo;
}

const struct cargo *cargo_of(struct resolver *resolver, const char *dir)
{
	return resolver_shared(resolver, make_cargo, dir);
}

static const char *workspace_path(struct resolver *resolver, const char *dir,
				  const struct cargo_dependency *wanted)
{
	for (;; dir = path_parent(resolver->arena, dir)) {
		const struct cargo *cargo = cargo_of(resolver, dir);
		const struct cargo_dependency *found =
			wanted->inherited ? find(&cargo->shared, wanted->name) : NULL;
		if (!found || !found->dir)
			found = find(&cargo->patched, wanted->name);
		if (found || same(dir, "."))
			return found ? found->dir : NULL;
	}
}

static const void *make_dependencies(struct resolver *resolver, const char *dir)
{
	struct cargo_dependencies *list = arena_new(resolver->arena, struct cargo_dependencies);
	vec_each(dependency, &cargo_of(resolver, dir)->dependencies)
		vec_push(resolver->arena, list,
			 { dependency->name,
			   dependency->dir ? dependency->dir : workspace_path(resolver, dir, dependency) });
	return list;
}

const struct cargo_dependencies *cargo_dependencies(struct resolver *resolver, const char *dir)
{
	return resolver_shared(resolver, make_dependencies, dir);
}
