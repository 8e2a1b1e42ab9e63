/* The folders that stand in for sys.path. */
#include <ctype.h>

#include "base/path.h"
#include "imports/python/python.h"

static const char standard_modules[] =
	"abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop "
	"base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs "
	"codeop collections colorsys compileall compression concurrent configparser contextlib "
	"contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis "
	"distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput "
	"fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip "
	"hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools "
	"json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap "
	"modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode "
	"operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib "
	"poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat "
	"queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select "
	"selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 "
	"sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess "
	"sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this "
	"threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle "
	"turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref "
	"webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";

static const char *const manifests[] = { "pyproject.toml", "setup.cfg", "setup.py", "pytest.ini" };

/* The settings by which setuptools, Poetry, Hatch, PDM, maturin, uv, pytest and mypy name a root. */
static const char root_keys[] =
	"where package_dir package-dir from sources python-source module-root pythonpath mypy_path";

struct root {
	const char *dir;
	bool certain; /* else it may as well be a namespace package */
};

struct roots {
	struct root *items;
	size_t len, cap;
};

static bool is_word_byte(char c)
{
	return isalnum((unsigned char)c) || (unsigned char)c >= 0x80 || (c && strchr("_-./", c));
}

/* Takes the next run of bytes that could be a key or a path. */
static bool next_word(struct str *rest, struct str *word)
{
	while (rest->len && !is_word_byte(rest->ptr[0]))
		*rest = str_drop(*rest, 1);
	size_t len = 0;
	while (len < rest->len && is_word_byte(rest->ptr[len]))
		len++;
	*word = str_take(*rest, len);
	*rest = str_drop(*rest, len);
	return len > 0;
}

/* The value that starts `text`: to its closing bracket, or else through its indented lines. */
static struct str value_of(struct str text)
{
	const char *closing = str_starts(text, "[") ? "]" : str_starts(text, "{") ? "}" : NULL;
	struct str value = text;
	if (closing) {
		str_cut(text, closing, &value, NULL);
		return value;
	}
	for (value.len = 0; value.len < text.len; value.len++) {
		const char *c = text.ptr + value.len;
		if (*c == '}' || *c == ')' || (*c == '\n' && c[1] != ' ' && c[1] != '\t'))
			break;
	}
	return value;
}

static bool is_package(struct resolver *resolver, const char *dir)
{
	return resolver_find(resolver, path_join(resolver->arena, dir, "__init__.py")) != GRAPH_NONE;
}

static void add_root(struct resolver *resolver, struct strings *roots, const char *project, struct str name)
{
	struct arena *arena = resolver->arena;
	const char *dir = path_normalize(arena, path_join(arena, project, str_dup(arena, name)));
	if (resolver_has_dir(resolver, dir) && (str_is(name, "src") || !is_package(resolver, dir)))
		strings_add_new(arena, roots, dir);
}

/* TOML, INI and setup.py all write KEY = VALUE. A word in the value counts if it is a folder. */
static void add_named_roots(struct resolver *resolver, struct strings *roots, const char *project,
			    struct str text)
{
	for (struct str key; next_word(&text, &key);) {
		bool is_table = str_is(key, "tool.setuptools.package-dir");
		if (!is_table && !str_among(key, root_keys))
			continue;
		struct str rest = str_trim(text);
		if (is_table)
			str_cut(rest, "\"\"", NULL, &rest);
		rest = str_trim(rest);
		if (!str_skip(&rest, "="))
			continue;
		struct str value = value_of(str_trim(rest));
		text = str_drop(text, (size_t)(value.ptr + value.len - text.ptr));
		for (struct str word; next_word(&value, &word);)
			add_root(resolver, roots, project, word);
	}
}

/* The roots of the project in `dir`; none if there is no project. The repository itself always is one. */
static const void *make_project_roots(struct resolver *resolver, const char *dir)
{
	struct strings *roots = arena_new(resolver->arena, struct strings);
	bool is_project = same(dir, ".");
	for (size_t i = 0; i < COUNT_OF(manifests); i++) {
		const char *path = path_join(resolver->arena, dir, manifests[i]);
		struct str text;
		if (resolver_find(resolver, path) == GRAPH_NONE || !resolver_read(resolver, path, &text))
			continue;
		/* Inside a package, setup.py is a module like any other. */
		if (same(manifests[i], "setup.py") && is_package(resolver, dir))
			continue;
		is_project = true;
		add_named_roots(resolver, roots, dir, text);
	}
	if (is_project) {
		add_root(resolver, roots, dir, str_of("src"));
		strings_add_new(resolver->arena, roots, dir);
	}
	return roots;
}

/* For the files in `dir`: each folder from there up that is no package, and each project's roots. */
static const void *make_own_roots(struct resolver *resolver, const char *dir)
{
	struct arena *arena = resolver->arena;
	struct roots *roots = arena_new(arena, struct roots);
	const struct strings *named = resolver_shared(resolver, make_project_roots, dir);
	if (named && named->len) {
		vec_each(root, named)
			vec_push(arena, roots, { *root, true });
	} else if (!is_package(resolver, dir)) {
		vec_push(arena, roots, { dir, false });
		const char *src = path_join(arena, dir, "src");
		if (resolver_has_dir(resolver, src))
			vec_push(arena, roots, { src, false });
	}
	const struct roots *above =
		same(dir, ".") ? NULL : resolver_shared(resolver, make_own_roots, path_parent(arena, dir));
	for (size_t i = 0; above && i < above->len; i++)
		vec_push(arena, roots, above->items[i]);
	return roots;
}

static const void *make_all_roots(struct resolver *resolver, const char *key)
{
	(void)key;
	struct strings *all = arena_new(resolver->arena, struct strings);
	for (size_t i = 0; i < COUNT_OF(manifests); i++) {
		struct file_ids files = resolver_files_named(resolver, manifests[i]);
		vec_each(file, &files) {
			const char *dir = path_parent(resolver->arena, resolver_path(resolver, *file));
			const struct strings *roots = resolver_shared(resolver, make_project_roots, dir);
			strings_add_all(resolver->arena, all, roots);
		}
	}
	strings_sort(all);
	return all;
}

struct top_module {
	bool standard;
	struct strings homes; /* the roots of any project that hold it */
};

static const void *make_top_module(struct resolver *resolver, const char *name)
{
	struct top_module *top = arena_new(resolver->arena, struct top_module);
	top->standard = str_among(str_of(name), standard_modules);
	if (top->standard)
		return top;
	const struct strings *all = resolver_shared(resolver, make_all_roots, "");
	struct arena scratch = { 0 };
	struct resolver prober = *resolver;
	prober.arena = &scratch;
	vec_each(root, all) {
		const char *stem = path_join(&scratch, *root, name);
		if (resolver_has_dir(&prober, stem) || python_module_at(&prober, stem) != GRAPH_NONE)
			strings_add(resolver->arena, &top->homes, *root);
	}
	arena_free(&scratch);
	return top;
}

struct strings python_roots(struct resolver *resolver, struct str top)
{
	const struct top_module *module =
		resolver_shared(resolver, make_top_module, str_dup(resolver->arena, top));
	const struct roots *own = resolver_shared(resolver, make_own_roots, resolver->dir);
	struct strings roots = { 0 };
	vec_each(root, own)
		if (root->certain || !module->standard)
			strings_add(resolver->arena, &roots, root->dir);
	strings_add_all(resolver->arena, &roots, &module->homes);
	return roots;
}
