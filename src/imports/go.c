#include "imports/go.h"

#include "base/path.h"
#include "imports/tokens.h"

/* A module's path, and the folder that holds it. */
struct module {
	const char *name, *dir;
};

/* A go.mod or a go.work. */
struct manifest {
	const char *module; /* NULL in a go.work */
	VEC(struct module) replaced;
	struct strings used;
};

struct modules {
	struct module *items;
	size_t len, cap;
};

static bool is_left_out(const char *path)
{
	struct str rest = str_of(path), part;
	while (str_next(&rest, '/', &part))
		if (str_among(part, "testdata vendor"))
			return true;
	return false;
}

static bool is_importable(const struct lexer *lexer, struct str header)
{
	const char *name = path_name(lexer->path);
	if (*name == '_' || *name == '.' || str_ends(str_of(name), "_test.go"))
		return false;
	for (struct str line; str_next_line(&header, &line);)
		if ((str_skip(&line, "//go:build") || str_skip(&line, "// +build")) &&
		    str_is(str_trim(line), "ignore"))
			return false;
	return true;
}

static bool read_import(struct lexer *lexer, struct tokens *tokens)
{
	if (!tokens_accept(tokens, "."))
		tokens_word(tokens);
	if (tokens->now.kind != TOKEN_STRING)
		return false;
	if (tokens->now.text.len)
		lexer_import(lexer, tokens->now.text.ptr, tokens->now.text);
	tokens_next(tokens);
	tokens_accept(tokens, ";");
	return true;
}

/* A file that is part of what importers get declares its package. */
void go_lex(struct lexer *lexer)
{
	if (is_left_out(lexer->path))
		return;
	struct tokens tokens = tokens_open(DIALECT_GO, lexer->text);
	struct str header = str_take(lexer->text, (size_t)(tokens.now.text.ptr - lexer->text.ptr));
	if (tokens_accept(&tokens, "package") && is_importable(lexer, header))
		lexer_declare(lexer, tokens_word(&tokens));
	while (tokens.now.kind != TOKEN_END && !token_is(tokens.now, "func")) {
		if (!tokens_accept(&tokens, "import"))
			tokens_next(&tokens);
		else if (!tokens_accept(&tokens, "("))
			read_import(lexer, &tokens);
		else
			while (read_import(lexer, &tokens))
				continue;
	}
}

static const char *first_field(struct arena *arena, struct str text)
{
	text = str_trim(text);
	const char *ends = str_skip(&text, "\"") ? "\"" : " \t";
	char *field = str_dup(arena, text);
	field[strcspn(field, ends)] = '\0';
	return field;
}

static void read_directive(struct arena *arena, struct manifest *manifest, const char *dir, const char *verb,
			   struct str rest)
{
	const char *first = first_field(arena, rest);
	struct str after;
	if (same(verb, "module")) {
		manifest->module = first;
	} else if (same(verb, "use")) {
		strings_add(arena, &manifest->used, path_normalize(arena, path_join(arena, dir, first)));
	} else if (same(verb, "replace") && str_cut(rest, "=>", NULL, &after)) {
		const char *target = first_field(arena, after);
		if (*target == '.')
			vec_push(arena, &manifest->replaced,
				 { first, path_normalize(arena, path_join(arena, dir, target)) });
	}
}

static const void *make_manifest(struct resolver *resolver, const char *path)
{
	struct arena *arena = resolver->arena;
	struct manifest *manifest = arena_new(arena, struct manifest);
	const char *dir = path_parent(arena, path), *block = NULL;
	struct str text, line;
	if (!resolver_read(resolver, path, &text))
		return manifest;
	while (str_next_line(&text, &line)) {
		str_cut(line, "//", &line, NULL);
		line = str_trim(line);
		if (str_is(line, ")")) {
			block = NULL;
		} else if (str_ends(line, "(")) {
			block = first_field(arena, str_take(line, line.len - 1));
		} else if (line.len) {
			const char *verb = block ? block : first_field(arena, line);
			read_directive(arena, manifest, dir, verb, str_drop(line, block ? 0 : strlen(verb)));
		}
	}
	return manifest;
}

static void add_module(struct resolver *resolver, struct modules *modules, const char *dir)
{
	const struct manifest *manifest =
		resolver_shared(resolver, make_manifest, path_join(resolver->arena, dir, "go.mod"));
	if (manifest->module)
		vec_push(resolver->arena, modules, { manifest->module, dir });
	vec_each(module, &manifest->replaced)
		vec_push(resolver->arena, modules, *module);
}

/* NULL if there is none. */
static const char *module_dir(struct resolver *resolver, const char *dir)
{
	size_t file = resolver_nearest(resolver, dir, "go.mod");
	return file == GRAPH_NONE ? NULL : path_parent(resolver->arena, resolver_path(resolver, file));
}

/* The modules of the project that code in `dir` can import from. */
static const void *make_visible(struct resolver *resolver, const char *dir)
{
	struct modules *modules = arena_new(resolver->arena, struct modules);
	const char *home = module_dir(resolver, dir);
	size_t file = resolver_nearest(resolver, dir, "go.work");
	if (file != GRAPH_NONE) {
		const struct manifest *work =
			resolver_shared(resolver, make_manifest, resolver_path(resolver, file));
		vec_each(module, &work->replaced)
			vec_push(resolver->arena, modules, *module);
		vec_each(used, &work->used)
			add_module(resolver, modules, *used);
	}
	if (home)
		add_module(resolver, modules, home);
	return modules;
}

static const void *make_package(struct resolver *resolver, const char *dir)
{
	struct file_ids *package = arena_new(resolver->arena, struct file_ids);
	struct file_ids files = resolver_files_in(resolver, dir);
	vec_each(file, &files)
		if (same(path_extension(resolver_path(resolver, *file)), ".go") &&
		    resolver_scan(resolver, *file)->declared.len)
			vec_push(resolver->arena, package, *file);
	return package;
}

/* The longest module path wins, and a module ends where a nested one begins. NULL if none holds it. */
static const char *package_dir(struct resolver *resolver, const char *name)
{
	struct arena *arena = resolver->arena;
	if (*name == '.')
		return path_normalize(arena, path_join(arena, resolver->dir, name));
	const struct modules *visible = resolver_shared(resolver, make_visible, resolver->dir);
	const struct module *best = NULL;
	const char *dir = NULL;
	vec_each(module, visible) {
		struct str rest = str_of(name);
		if (!str_skip(&rest, module->name) || (rest.len && !str_skip(&rest, "/")))
			continue;
		if (!best || strlen(module->name) > strlen(best->name)) {
			best = module;
			dir = path_normalize(arena, path_join(arena, module->dir, rest.len ? rest.ptr : "."));
		}
	}
	return best && resolver_has_dir(resolver, dir) && same(module_dir(resolver, dir), best->dir) ? dir
												     : NULL;
}

void go_resolve(struct resolver *resolver, const struct import *import)
{
	const char *dir = package_dir(resolver, import->name);
	const struct file_ids *package = dir ? resolver_shared(resolver, make_package, dir) : NULL;
	if (!package || !package->len) {
		resolver_external(resolver, import, import->name);
		return;
	}
	vec_each(file, package)
		resolver_edge(resolver, import, *file);
}
