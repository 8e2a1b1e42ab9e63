#include "improve/mounts.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"

#define SPARE_HOME "/home/trial"

static const char *const system_folders[] = { "/usr",	"/etc",	  "/bin",	"/sbin", "/lib",
					      "/lib32", "/lib64", "/nix/store", NULL };
static const char *const own_folders[] = { "/app", "/tests", "/logs", "/rein", "/proc", "/dev", NULL };

/* Beside a folder of programs, these are the rest of an installation. */
static const char *const siblings[] = { "lib",	    "lib64",	"libexec",    "include", "share",  "conf",
					"pkg",	    "src",	"jmods",      "release", "go.env", "VERSION",
					"versions", "installs", "pyvenv.cfg", "version", NULL };
static const char interpreters[] = "sh bash dash zsh node bun deno python python3 ruby perl php";

static const char *temp_folder(struct arena *arena)
{
	return path_resolve(arena, str_starts(str_of(getenv("TMPDIR")), "/") ? getenv("TMPDIR") : "/tmp");
}

static bool is_among(const char *const *folders, const char *path)
{
	for (; *folders; folders++)
		if (path_inside(*folders, path))
			return true;
	return false;
}

/* One that holds the home or other trials is too much to show, and the sandbox has some of its own. */
static bool is_showable(struct arena *arena, const struct lab_plan *plan, const char *real)
{
	return !path_inside(real, plan->home) && !path_inside(real, temp_folder(arena)) &&
	       !same(real, "/tmp") && !is_among(own_folders, real);
}

static bool add(struct arena *arena, struct lab_plan *plan, const char *path)
{
	const char *real = path_resolve(arena, path);
	if (!file_exists(real) || !is_showable(arena, plan, real))
		return false;
	strings_add_new(arena, &plan->mounts, real);
	if (!is_among(own_folders, path))
		strings_add_new(arena, &plan->mounts, path);
	return true;
}

static void add_siblings(struct arena *arena, struct lab_plan *plan, const char *programs)
{
	const char *prefix = path_parent(arena, programs);
	/* In ~/.local they hold the person's data, and in the project a task's answer. */
	if (!str_among(str_of(path_name(programs)), "bin sbin shims") || !is_showable(arena, plan, prefix) ||
	    same(path_name(prefix), ".local") || same(prefix, plan->project))
		return;
	if (same(path_name(prefix), ".cargo")) {
		add(arena, plan, path_join(arena, prefix, "registry"));
		add(arena, plan, path_join(arena, path_parent(arena, prefix), ".rustup"));
	}
	bool is_go = file_exists(path_join(arena, prefix, "pkg/tool"));
	for (const char *const *name = siblings; *name; name++)
		if (is_go || !same(*name, "src"))
			add(arena, plan, path_join(arena, prefix, *name));
}

const char *mounts_add_program(struct arena *arena, struct lab_plan *plan, const char *path)
{
	const char *real = path_resolve(arena, path), *packages = strstr(real, "/node_modules/");
	if (is_among(system_folders, real) && !path_inside(plan->home, real))
		return real;
	if (packages) {
		add(arena, plan, str_format(arena, "%.*s/node_modules", (int)(packages - real), real));
	} else {
		add(arena, plan, real);
		add_siblings(arena, plan, path_parent(arena, real));
	}
	return real;
}

static void add_path_entry(struct arena *arena, struct lab_plan *plan, const char *dir)
{
	add_siblings(arena, plan, dir);
	struct strings names = dir_list(arena, dir);
	vec_each(name, &names) {
		const char *path = path_join(arena, dir, *name);
		struct stat info;
		if (lstat(path, &info) == 0 && S_ISLNK(info.st_mode) && path_find_program(arena, path) &&
		    !path_inside(dir, path_resolve(arena, path)))
			mounts_add_program(arena, plan, path);
	}
}

/* For anyone but root, the permissions do this. */
static void hide_private(struct arena *arena, struct lab_plan *plan, const char *dir, int depth)
{
	struct strings names = dir_list(arena, dir);
	vec_each(name, &names) {
		const char *path = path_join(arena, dir, *name);
		struct stat info;
		if (lstat(path, &info) != 0)
			continue;
		if (!(info.st_mode & S_IROTH) && info.st_size)
			strings_add(arena, &plan->hidden, path);
		else if (S_ISDIR(info.st_mode) && depth > 0)
			hide_private(arena, plan, path, depth - 1);
	}
}

void mounts_begin(struct arena *arena, struct lab_plan *plan)
{
	const char *home = getenv("HOME");
	/* At the path of the real one, so that a toolchain mounted there is where it looks for itself. */
	plan->home = home && home[0] == '/' ? path_resolve(arena, home) : "/";
	if (same(plan->home, "/") || same(plan->home, "/tmp") || is_among(own_folders, plan->home) ||
	    words_have(system_folders, plan->home) ||
	    (is_among(system_folders, plan->home) && !file_is_dir(plan->home)))
		plan->home = SPARE_HOME;
	for (const char *const *folder = system_folders; *folder; folder++)
		if (file_exists(*folder))
			strings_add(arena, &plan->mounts, *folder);
	if (geteuid() == 0)
		hide_private(arena, plan, "/etc", 2);

	struct strings path = { 0 };
	struct str rest = str_of(str_format(arena, "%s:/usr/bin:/bin", str_of(getenv("PATH")).ptr));
	for (struct str entry; str_next(&rest, ':', &entry);) {
		const char *dir = str_starts(entry, "/") ? path_resolve(arena, str_dup(arena, entry)) : NULL;
		if (!dir || strings_have(&path, dir) || !file_is_dir(dir) ||
		    (plan->isolated && !add(arena, plan, dir)))
			continue;
		strings_add(arena, &path, dir);
		if (!words_have(WORDS("/usr/bin", "/usr/sbin", "/bin", "/sbin"), dir))
			add_path_entry(arena, plan, dir);
	}
	plan->path = strings_join(arena, &path, ":");
}

static const char *locate(struct arena *arena, const char *root, const char *path)
{
	const char *in_home = path_inside("~", path);
	return path_normalize(arena, in_home && getenv("HOME") ? path_join(arena, getenv("HOME"), in_home)
							       : path_join(arena, root, path));
}

bool mounts_add_named(struct arena *arena, struct lab_plan *plan, const char *path, struct error *err)
{
	const char *found = locate(arena, plan->project, path);
	if (!file_exists(path_resolve(arena, found)))
		return error_fail(err, "%s, under trials.mounts, does not exist", found);
	return add(arena, plan, found) ||
	       error_fail(err,
			  "%s, under trials.mounts, holds the home or the temporary folder, or is a folder "
			  "that the sandbox has of its own",
			  found);
}

const char *mounts_add_line(struct arena *arena, struct lab_plan *plan, const char *line,
			    struct strings *files)
{
	struct regex *words =
		regex_builtin(arena, "'([^']*)'|\"([^\"$`\\\\]*)\"|([^\\s'\";&|<>()]+)|[;&|(\\n]");
	struct buf out = { .arena = arena };
	struct str text = str_of(line);
	size_t copied = 0;
	bool runs = true; /* the next word is a program, or the script of an interpreter */
	for (struct regex_match match = { 0 }; regex_next(words, text, &match);) {
		struct str *groups = match.groups;
		struct str found = groups[1].ptr ? groups[1] : groups[2].ptr ? groups[2] : groups[3];
		const char *word = str_dup(arena, found), *file = locate(arena, plan->project, word);
		if (!found.ptr || same(word, "exec") || same(word, "env") || (runs && strchr(word, '='))) {
			runs |= !found.ptr;
			continue;
		}
		bool is_relative = word[0] != '/' && word[0] != '~';
		bool on_path = runs && !strchr(word, '/') && path_find_program(arena, word);
		if (on_path) {
			strings_add(arena, files, path_find_program(arena, word));
		} else if (file_is_regular(file) && (runs || !is_relative)) {
			const char *real = mounts_add_program(arena, plan, file);
			strings_add(arena, files, real);
			buf_add(&out, (struct str){ line + copied, (size_t)(groups[0].ptr - line) - copied });
			buf_puts(&out, text_shell_quote(arena, real));
			copied = (size_t)(groups[0].ptr - line) + groups[0].len;
		}
		runs = runs && str_among(str_of(path_name(word)), interpreters);
	}
	buf_add(&out, str_drop(text, copied));
	return buf_cstr(&out);
}

void mounts_hide(struct arena *arena, struct lab_plan *plan, const char *path)
{
	const char *real = path_resolve(arena, path);
	vec_each(mount, &plan->mounts) {
		if (path_inside(*mount, real)) {
			strings_add_new(arena, &plan->hidden, real);
			return;
		}
	}
}
