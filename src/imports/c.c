#include "imports/c.h"

#include <stdlib.h>

#include "base/path.h"
#include "imports/tokens.h"

enum {
	QUOTED,
	ANGLED
};

/* A project's file of such a name is rarely the one that is meant. The last two are mostly generated. */
static const char common_headers[] =
	"assert.h complex.h ctype.h dirent.h dlfcn.h endian.h err.h errno.h error.h fcntl.h features.h fenv.h "
	"float.h fnmatch.h getopt.h glob.h grp.h iconv.h inttypes.h io.h limits.h link.h locale.h malloc.h math.h "
	"memory.h netdb.h paths.h poll.h process.h pthread.h pwd.h regex.h sched.h search.h semaphore.h setjmp.h "
	"signal.h spawn.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h "
	"syslog.h termios.h threads.h time.h unistd.h utime.h wchar.h wctype.h windows.h config.h version.h";

static void read_directive(struct lexer *lexer, struct tokens *tokens)
{
	if (!str_among(tokens_word(tokens), "include include_next import"))
		return;
	const char *at = tokens->now.text.ptr;
	if (tokens->now.kind == TOKEN_STRING && tokens->now.text.len) {
		lexer_import(lexer, at, tokens->now.text)->kind = QUOTED;
	} else if (token_is(tokens->now, "<")) {
		struct str name = { at + 1, strcspn(at + 1, ">\n") };
		if (name.len && name.ptr[name.len] == '>')
			lexer_import(lexer, at, name)->kind = ANGLED;
	}
}

void c_lex(struct lexer *lexer)
{
	struct tokens tokens = tokens_open(DIALECT_C, lexer->text);
	while (tokens.now.kind != TOKEN_END) {
		bool starts_line = tokens.before.kind == TOKEN_END || token_is(tokens.before, "\n");
		if (starts_line && tokens_accept(&tokens, "#"))
			read_directive(lexer, &tokens);
		else
			tokens_next(&tokens);
	}
}

struct named_file {
	const char *name, *path;
};

struct name_index {
	struct named_file *items;
	size_t len;
};

static int by_name(const void *left, const void *right)
{
	const struct named_file *a = left, *b = right;
	int order = strcmp(a->name, b->name);
	return order ? order : strcmp(a->path, b->path);
}

static const void *make_index(struct resolver *resolver, const char *key)
{
	(void)key;
	const struct strings *files = graph_files(resolver->graph);
	struct name_index *index = arena_new(resolver->arena, struct name_index);
	index->items = arena_alloc(resolver->arena, files->len, sizeof *index->items);
	vec_each(path, files)
		index->items[index->len++] = (struct named_file){ path_name(*path), *path };
	qsort(index->items, index->len, sizeof *index->items, by_name);
	return index;
}

static size_t first_named(const struct name_index *index, const char *name)
{
	size_t low = 0, high = index->len;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (strcmp(index->items[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* How likely the compiler searches `folder`, which is empty or ends in a slash. 0 if it does not. */
static size_t rank_folder(const char *from, struct str folder, const struct import *import)
{
	size_t shared = 0, depth = 0;
	for (size_t i = 0; i < folder.len && folder.ptr[i] == from[i]; i++) {
		if (from[i] == '/') {
			shared = i + 1;
			depth++;
		}
	}
	struct str below = str_drop(folder, shared), name = str_of(import->name);
	bool public = str_among(below, "include/ inc/") || str_ends(folder, "/include/");
	bool usual = public || str_among(below, "src/ lib/ source/") || str_ends(folder, "/src/");
	bool quoted = import->kind == QUOTED, bare = !strchr(import->name, '/');
	if (bare && !quoted && !*path_extension(import->name))
		return public;
	if (str_among(name, common_headers) || str_starts(name, "sys/")) {
		bool own = quoted || str_among(name, "config.h version.h");
		if (!str_is(below, "include/") && !(own && (!below.len || str_is(below, "src/"))))
			return 0;
	}
	if (!below.len || usual)
		return 2 + 3 * depth + (below.len ? public : 2);
	return quoted || !bare ? 2 + 3 * depth : 0;
}

/* Folders that rank alike, such as one for each platform, all count. */
static bool search_folders(struct resolver *resolver, const struct import *import, const char *name)
{
	const struct name_index *index = resolver_shared(resolver, make_index, "");
	const char *base = path_name(name);
	struct file_ids found = { 0 };
	size_t best = 1;
	for (size_t i = first_named(index, base); i < index->len && same(index->items[i].name, base); i++) {
		struct str path = str_of(index->items[i].path);
		struct str folder = str_take(path, path.len - strlen(name));
		if (!str_ends(path, name) || (folder.len && !str_ends(folder, "/")))
			continue;
		size_t rank = rank_folder(resolver->path, folder, import);
		size_t file = rank < best ? GRAPH_NONE : resolver_find(resolver, path.ptr);
		if (file == GRAPH_NONE || file == resolver->file)
			continue;
		if (rank > best)
			found.len = 0;
		best = rank;
		vec_push(resolver->arena, &found, file);
	}
	vec_each(file, &found)
		resolver_edge(resolver, import, *file);
	return found.len;
}

static bool find_from(struct resolver *resolver, const struct import *import, const char *dir,
		      const char *name)
{
	struct arena *arena = resolver->arena;
	size_t file = resolver_find(resolver, path_normalize(arena, path_join(arena, dir, name)));
	resolver_edge(resolver, import, file);
	return file != GRAPH_NONE;
}

/* A name that climbs tells nothing of its include folder, so only those above the file are tried. */
static bool search_above(struct resolver *resolver, const struct import *import, const char *name)
{
	for (const char *dir = resolver->dir; !same(dir, "."); dir = path_parent(resolver->arena, dir))
		if (find_from(resolver, import, dir, name))
			return true;
	return false;
}

void c_resolve(struct resolver *resolver, const struct import *import)
{
	char *written = str_dup(resolver->arena, str_of(import->name));
	for (char *at = written; (at = strchr(at, '\\'));)
		*at = '/';
	const char *name = path_normalize(resolver->arena, written);
	if (import->kind == QUOTED && find_from(resolver, import, resolver->dir, name))
		return;
	if (!(str_starts(str_of(name), "../") ? search_above : search_folders)(resolver, import, name))
		resolver_external(resolver, import, import->name);
}
