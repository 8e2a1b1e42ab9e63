#include "imports/names.h"

#include <stdlib.h>

static int compare_names(const struct mention *a, const struct mention *b)
{
	if (a->kind != b->kind)
		return a->kind - b->kind;
	if (a->name.len != b->name.len)
		return a->name.len < b->name.len ? -1 : 1;
	int order = memcmp(a->name.ptr, b->name.ptr, a->name.len);
	return order || a->scope == b->scope ? order
					     : strcmp(a->scope ? a->scope : "", b->scope ? b->scope : "");
}

static int by_place(const void *left, const void *right)
{
	const struct mention *a = left, *b = right;
	return a->at != b->at ? (a->at > b->at) - (a->at < b->at) : compare_names(a, b);
}

static int by_name(const void *left, const void *right)
{
	int order = compare_names(left, right);
	return order ? order : by_place(left, right);
}

static bool is_hidden(struct arena *arena, const struct mentions *mentions, const struct mention *mention)
{
	struct str first = mention->name;
	if (!str_starts(first, "."))
		str_cut(first, ".", &first, NULL);
	const char *name = str_dup(arena, first);
	return strings_have_sorted(&mentions->types, name) ||
	       (!mention->firm && strings_have_sorted(&mentions->values, name));
}

void names_import(struct lexer *lexer, struct mentions *mentions)
{
	if (!mentions->all.len)
		return;
	strings_sort(&mentions->types);
	strings_sort(&mentions->values);
	struct mention *all = mentions->all.items;
	qsort(all, mentions->all.len, sizeof *all, by_name);
	size_t kept = 0;
	vec_each(mention, &mentions->all)
		if (!(kept && compare_names(&all[kept - 1], mention) == 0) &&
		    !is_hidden(lexer->arena, mentions, mention))
			all[kept++] = *mention;
	qsort(all, kept, sizeof *all, by_place);
	for (size_t i = 0; i < kept; i++) {
		struct import *import = lexer_import(lexer, all[i].at, all[i].name);
		import->kind = all[i].kind;
		import->member = all[i].scope;
	}
}

void names_hide(struct arena *arena, struct strings *hiding, struct str name)
{
	strings_add(arena, hiding, str_dup(arena, name));
}

struct str names_member(struct arena *arena, struct str name)
{
	return str_of(str_format(arena, ".%.*s", STR_ARG(name)));
}

struct str names_last_part(struct str name)
{
	size_t start = name.len;
	while (start && name.ptr[start - 1] != '.')
		start--;
	return str_drop(name, start);
}

const char *names_join(struct arena *arena, const char *scope, struct str name)
{
	size_t start = *scope ? strlen(scope) + 1 : 0;
	char *joined = arena_alloc(arena, start + name.len + 1, 1);
	if (start)
		*stpcpy(joined, scope) = '.';
	memcpy(joined + start, name.ptr, name.len);
	return joined;
}

/* The length of the folders that two paths share. */
static size_t shared_length(const char *a, const char *b)
{
	size_t shared = 0;
	for (size_t i = 0; a[i] && a[i] == b[i]; i++)
		if (a[i] == '/')
			shared = i + 1;
	return shared;
}

static bool is_in_tests(const char *path)
{
	struct str rest = str_of(path), folder;
	while (str_next(&rest, '/', &folder) && rest.len)
		if (str_among(folder, "test tests") || str_ends(folder, "Test") || str_ends(folder, "Tests"))
			return true;
	return false;
}

/* Without types, `value.name` may be any member; a test's extension is then the least likely reading. */
static bool is_far_fetched(const struct resolver *resolver, const struct import *import, const char *path)
{
	return *import->name == '.' && is_in_tests(path) && !is_in_tests(resolver->path);
}

bool names_reach(struct resolver *resolver, const struct import *import, const char *name)
{
	struct file_ids files = resolver_declarers(resolver, name);
	size_t best = 0;
	vec_each(file, &files) {
		size_t shared = shared_length(resolver->path, resolver_path(resolver, *file));
		best = shared > best ? shared : best;
	}
	vec_each(file, &files) {
		const char *path = resolver_path(resolver, *file);
		if (shared_length(resolver->path, path) == best && !is_far_fetched(resolver, import, path))
			resolver_edge(resolver, import, *file);
	}
	return files.len;
}

/* No package is nested deeper, and a chain of a million parts must not cost a million squared. */
#define MAX_PARTS 24

bool names_reach_in(struct resolver *resolver, const struct import *import, const char *scope,
		    struct str name, size_t min_parts)
{
	size_t parts = 0;
	for (size_t end = 1; end <= name.len && parts < MAX_PARTS; end++)
		if ((end == name.len || name.ptr[end] == '.') && ++parts >= min_parts &&
		    names_reach(resolver, import, names_join(resolver->arena, scope, str_take(name, end))))
			return true;
	return false;
}

bool names_have_scope(struct resolver *resolver, const char *name)
{
	return resolver_declarers(resolver, names_join(resolver->arena, name, str_of("*"))).len;
}
