/* From a module's name to its file. */
#include "base/buf.h"
#include "base/path.h"
#include "imports/python/python.h"

size_t python_module_at(struct resolver *resolver, const char *stem)
{
	static const char *const endings[] = { "/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx" };
	bool is_top = same(stem, ".");
	struct buf path = { .arena = resolver->arena };
	buf_puts(&path, stem);
	size_t stem_len = path.len;
	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		path.len = stem_len;
		buf_puts(&path, endings[i]);
		size_t file = resolver_find(resolver, buf_cstr(&path) + (is_top ? strlen("./") : 0));
		if (file != GRAPH_NONE)
			return file;
	}
	return GRAPH_NONE;
}

/* `from a import b` takes the module a.b if there is one, and else a name in a. */
static size_t find_exact(struct resolver *resolver, const char *stem, const char *member)
{
	size_t file =
		member ? python_module_at(resolver, path_join(resolver->arena, stem, member)) : GRAPH_NONE;
	return file != GRAPH_NONE ? file : python_module_at(resolver, stem);
}

static bool is_package(const struct resolver *resolver, size_t file)
{
	return str_starts(str_of(path_name(resolver_path(resolver, file))), "__init__.");
}

/* A module that is compiled or generated has no file here, but importing it runs the package around it. */
static size_t find_around(struct resolver *resolver, const char *root, const char *module)
{
	size_t around = GRAPH_NONE;
	for (const char *slash = module; (slash = strchr(slash, '/')); slash++) {
		const char *outer =
				   str_dup(resolver->arena, (struct str){ module, (size_t)(slash - module) }),
			   *stem = path_join(resolver->arena, root, outer);
		size_t file = python_module_at(resolver, stem);
		if (file != GRAPH_NONE && (around != GRAPH_NONE || is_package(resolver, file)))
			around = file;
		if (!resolver_has_dir(resolver, stem))
			break;
	}
	return around;
}

static const char *as_path(struct arena *arena, const char *module)
{
	char *path = str_dup(arena, str_of(*module ? module : "."));
	for (char *dot = path; *module && (dot = strchr(dot, '.'));)
		*dot = '/';
	return path;
}

static size_t find_relative(struct resolver *resolver, const struct import *import)
{
	const char *dir = resolver->dir, *name = import->name + 1;
	for (; *name == '.'; name++) {
		if (same(dir, "."))
			return GRAPH_NONE;
		dir = path_parent(resolver->arena, dir);
	}
	const char *module = as_path(resolver->arena, name);
	size_t file = find_exact(resolver, path_join(resolver->arena, dir, module), import->member);
	if (file == GRAPH_NONE)
		file = find_around(resolver, dir, module);
	return file != GRAPH_NONE ? file : python_module_at(resolver, dir);
}

static size_t find_absolute(struct resolver *resolver, const struct import *import)
{
	struct strings roots =
		python_roots(resolver, (struct str){ import->name, strcspn(import->name, ".") });
	const char *module = as_path(resolver->arena, import->name);
	vec_each(root, &roots) {
		size_t file = find_exact(resolver, path_join(resolver->arena, *root, module), import->member);
		/* In redis.py, `import redis` means the installed one. */
		bool shadows = file == resolver->file && !strchr(module, '/') && !is_package(resolver, file);
		if (file != GRAPH_NONE && !shadows)
			return file;
	}
	vec_each(root, &roots) {
		size_t file = find_around(resolver, *root, module);
		if (file != GRAPH_NONE)
			return file;
	}
	return GRAPH_NONE;
}

void python_resolve(struct resolver *resolver, const struct import *import)
{
	bool relative = import->name[0] == '.';
	size_t file = relative ? find_relative(resolver, import) : find_absolute(resolver, import);
	/* `from django import db` must count as django.db, and outside the project a module looks like any
	 * name. */
	bool has_member = import->member && !same(import->member, "*");
	if (file == GRAPH_NONE && !relative)
		resolver_external(resolver, import,
				  has_member
					  ? str_format(resolver->arena, "%s.%s", import->name, import->member)
					  : import->name);
	else
		resolver_edge(resolver, import, file);
}
