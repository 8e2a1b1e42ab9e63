#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"

#define MAX_SYMLINKS 40

const char *path_join(struct arena *arena, const char *dir, const char *name)
{
	if (name[0] == '/' || same(dir, "."))
		return name;
	if (same(name, "."))
		return dir;
	struct buf out = { .arena = arena };
	buf_reserve(&out, strlen(dir) + 1 + strlen(name));
	buf_puts(&out, dir);
	if (!str_ends(str_of(dir), "/"))
		buf_putc(&out, '/');
	buf_puts(&out, name);
	return buf_cstr(&out);
}

const char *path_parent(struct arena *arena, const char *path)
{
	const char *slash = strrchr(path, '/');
	if (!slash)
		return ".";
	return slash == path ? "/" : str_dup(arena, (struct str){ path, (size_t)(slash - path) });
}

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
	const char *name = path_name(path);
	const char *dot = strrchr(name, '.');
	return dot && dot != name ? dot : "";
}

/* `out` holds "/a/b" for the segments a and b, and nothing for none. */
static void pop_segment(struct buf *out)
{
	while (out->len && out->ptr[--out->len] != '/')
		continue;
}

static void push_segment(struct buf *out, struct str segment)
{
	buf_putc(out, '/');
	buf_add(out, segment);
}

const char *path_normalize(struct arena *arena, const char *path)
{
	bool absolute = path[0] == '/';
	struct buf out = { .arena = arena };
	struct str rest = str_of(path);
	for (struct str segment; str_next(&rest, '/', &segment);) {
		if (!segment.len || str_is(segment, "."))
			continue;
		if (str_is(segment, "..") && (absolute || (out.len && !str_ends(buf_str(&out), "/.."))))
			pop_segment(&out);
		else
			push_segment(&out, segment);
	}
	if (!out.len)
		return absolute ? "/" : ".";
	return buf_cstr(&out) + !absolute;
}

const char *path_resolve(struct arena *arena, const char *path)
{
	struct buf out = { .arena = arena };
	struct str rest = str_of(path);
	int links = 0;
	for (struct str segment; str_next(&rest, '/', &segment);) {
		if (!segment.len || str_is(segment, "."))
			continue;
		if (str_is(segment, "..")) {
			pop_segment(&out);
			continue;
		}
		push_segment(&out, segment);
		char target[PATH_MAX];
		bool may_follow = links < MAX_SYMLINKS && out.len < PATH_MAX;
		ssize_t len = may_follow ? readlink(buf_cstr(&out), target, sizeof target) : -1;
		if (len <= 0)
			continue;
		links++;
		pop_segment(&out);
		if (target[0] == '/')
			out.len = 0;
		rest = str_of(str_format(arena, "%.*s/%.*s", (int)len, target, STR_ARG(rest)));
	}
	return out.len ? buf_cstr(&out) : "/";
}

const char *path_inside(const char *dir, const char *path)
{
	if (same(dir, path))
		return ".";
	if (same(dir, "."))
		return path[0] == '/' || same(path, "..") || str_starts(str_of(path), "../") ? NULL : path;
	size_t len = same(dir, "/") ? 0 : strlen(dir);
	return strncmp(dir, path, len) == 0 && path[len] == '/' ? path + len + 1 : NULL;
}

static bool is_program(const char *path)
{
	struct stat info;
	return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

const char *path_find_program(struct arena *arena, const char *name)
{
	if (strchr(name, '/'))
		return is_program(name) ? name : NULL;
	struct str rest = str_of(getenv("PATH"));
	for (struct str dir; str_next(&rest, ':', &dir);) {
		const char *candidate = path_join(arena, dir.len ? str_dup(arena, dir) : ".", name);
		if (is_program(candidate))
			return candidate;
	}
	return NULL;
}
