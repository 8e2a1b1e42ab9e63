#include "improve/sandbox.h"

#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "improve/harness_hook.h"

#define SCRATCH "rein-trial"
#define SCRATCH_LOCK "lock"
#define BEGAN "began"
#define PROGRAMS "/rein/bin"
#define PROOF_MS 60000

struct scratch {
	const char *dir;
	int lock;
};

static void release(void *object)
{
	struct scratch *scratch = object;
	close(scratch->lock);
	dir_remove(scratch->dir);
}

const char *sandbox_scratch(struct arena *arena, struct error *err)
{
	struct scratch *scratch = arena_new(arena, struct scratch);
	if (!(scratch->dir = dir_make_temporary(arena, SCRATCH, err)))
		return NULL;
	scratch->lock = file_try_lock(path_join(arena, scratch->dir, SCRATCH_LOCK));
	arena_defer(arena, release, scratch);
	return scratch->dir;
}

void sandbox_sweep(void)
{
	struct arena arena = { 0 };
	const char *own = sandbox_scratch(&arena, NULL), *temp = own ? path_parent(&arena, own) : "";
	struct strings names = dir_list(&arena, temp);
	vec_each(name, &names) {
		const char *dir = path_join(&arena, temp, *name),
			   *file = path_join(&arena, dir, SCRATCH_LOCK);
		struct stat info;
		/* A new one may be about to take its lock. */
		if (!str_starts(str_of(*name), SCRATCH "-") ||
		    str_of(*name).len != strlen(SCRATCH "-XXXXXX") || !file_is_real_dir(dir) ||
		    lstat(file, &info) != 0 || info.st_uid != geteuid() || info.st_mtime > time(NULL) - 60)
			continue;
		int lock = file_try_lock(file);
		if (lock >= 0)
			release(&(struct scratch){ dir, lock });
	}
	arena_free(&arena);
}

static void add(struct sandbox *box, const char *const *words)
{
	for (; *words; words++)
		strings_add(box->arena, &box->arguments, *words);
}

/* Parents come first, so that what is hidden within a mount, and shown within that, each lie on top. */
static void add_machine(struct sandbox *box)
{
	const struct lab_plan *plan = box->plan;
	struct strings paths = strings_of(box->arena, WORDS(plan->home));
	strings_add_all(box->arena, &paths, &plan->mounts);
	strings_add_all(box->arena, &paths, &plan->hidden);
	strings_sort(&paths);
	bool *shows = arena_alloc(box->arena, paths.len, sizeof *shows);
	for (size_t i = 0; i < paths.len; i++) {
		const char *path = paths.items[i];
		size_t above = i;
		while (above > 0 && !path_inside(paths.items[above - 1], path))
			above--;
		bool in_view = above > 0 && shows[above - 1];
		struct stat info;
		shows[i] = in_view;
		if (same(path, plan->home)) {
			add(box, WORDS("--bind", box->home, path));
			shows[i] = false;
		} else if (stat(path, &info) != 0) {
			continue;
		} else if (strings_have(&plan->hidden, path)) {
			if (in_view)
				add(box, S_ISDIR(info.st_mode) ? WORDS("--tmpfs", path)
							       : WORDS("--ro-bind", "/dev/null", path));
			shows[i] = false;
		} else if (!in_view) {
			const char *real = path_resolve(box->arena, path);
			add(box, WORDS(same(real, path) ? "--ro-bind" : "--symlink", real, path));
			shows[i] = true;
		}
	}
}

static bool add_workspace(struct sandbox *box, const char *const *layers, struct error *err)
{
	const char *work = path_join(box->arena, box->dir, "work");
	for (; *layers; layers++) {
		if (box->plan->overlay)
			add(box, WORDS("--overlay-src", *layers));
		else if (!tree_copy(*layers, box->workspace, NULL, err))
			return false;
	}
	if (box->plan->overlay)
		add(box, WORDS("--overlay", box->workspace, work, SANDBOX_WORKSPACE));
	else
		add(box, WORDS("--bind", box->workspace, SANDBOX_WORKSPACE));
	return !box->plan->overlay || dir_make(work, err);
}

static bool add_environment(struct sandbox *box, struct error *err)
{
	struct arena *arena = box->arena;
	const struct lab_plan *plan = box->plan;
	const char *programs = plan->isolated ? PROGRAMS : path_join(arena, box->dir, "bin");
	const char *temp = plan->isolated ? "/tmp" : path_join(arena, box->dir, "tmp");
	sandbox_set(box, "PATH", str_format(arena, "%s:%s", programs, plan->path));
	sandbox_set(box, "HOME", plan->isolated ? plan->home : box->home);
	sandbox_set(box, "TMPDIR", temp);
	sandbox_set(box, "LANG", "C.UTF-8");
	sandbox_set(box, "SHELL", file_exists("/bin/bash") ? "/bin/bash" : "/bin/sh");
	sandbox_set(box, "PWD", sandbox_workspace(box));
	sandbox_set(box, HARNESS_WORKSPACE, sandbox_workspace(box));
	sandbox_set(box, HARNESS_HOOK_RUNNER, sandbox_show(box, plan->rein, PROGRAMS "/rein", false));
	sandbox_pass(box, &plan->variables);
	return plan->isolated || (dir_make(temp, err) && dir_make(programs, err) &&
				  (symlink(plan->rein, path_join(arena, programs, "rein")) == 0 ||
				   error_errno(err, "cannot write in %s", programs)));
}

bool sandbox_make(struct sandbox *box, struct arena *arena, const struct lab_plan *plan, const char *dir,
		  const char *const *layers, struct error *err)
{
	*box = (struct sandbox){ arena,
				 plan,
				 dir,
				 path_join(arena, dir, "home"),
				 path_join(arena, dir, "app"),
				 path_join(arena, dir, "out") };
	add(box, WORDS("bwrap", "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent",
		       "--hostname", "localhost", "--proc", "/proc", "--dev", "/dev", "--perms", "1777",
		       "--tmpfs", "/tmp", "--chdir", SANDBOX_WORKSPACE));
	add_machine(box);
	sandbox_show(box, box->out, SANDBOX_OUT, true);
	return dir_make(box->home, err) && dir_make(box->workspace, err) && dir_make(box->out, err) &&
	       add_workspace(box, layers, err) && add_environment(box, err);
}

const char *sandbox_show(struct sandbox *box, const char *outer, const char *inner, bool writable)
{
	add(box, WORDS(writable ? "--bind" : "--ro-bind", outer, inner));
	return box->plan->isolated ? inner : outer;
}

const char *sandbox_workspace(const struct sandbox *box)
{
	return box->plan->isolated ? SANDBOX_WORKSPACE : box->workspace;
}

const char *sandbox_out(const struct sandbox *box, const char *name)
{
	return path_join(box->arena, box->plan->isolated ? SANDBOX_OUT : box->out, name);
}

void sandbox_set(struct sandbox *box, const char *name, const char *value)
{
	const char *entry = str_format(box->arena, "%s=%s", name, value);
	vec_each(old, &box->env) {
		if (strncmp(*old, entry, strlen(name) + 1) == 0) {
			*old = entry;
			return;
		}
	}
	strings_add(box->arena, &box->env, entry);
}

void sandbox_pass(struct sandbox *box, const struct strings *names)
{
	vec_each(name, names)
		if (getenv(*name))
			sandbox_set(box, *name, getenv(*name));
}

struct proc_spec sandbox_spec(struct sandbox *box, const char *const *argv)
{
	struct arena *arena = box->arena;
	const char *script = str_format(
		arena,
		"%scommand -v \"$1\" >/dev/null || { echo \"$1 is not installed in the sandbox\" >&2; exit 127; }\n"
		": >%s && exec \"$@\"",
		box->prelude ? box->prelude : "", text_shell_quote(arena, sandbox_out(box, BEGAN)));
	if (!box->plan->isolated)
		box->arguments.len = 0;
	add(box, WORDS("/bin/sh", "-c", script, "sh"));
	add(box, argv);
	strings_add(arena, &box->arguments, NULL);
	strings_add(arena, &box->env, NULL);
	/* Variables go through the environment, so that no key is on a command line. */
	return (struct proc_spec){ box->arguments.items, box->workspace, box->env.items,
				   .dies_with_us = !box->plan->isolated, .bare_env = true };
}

bool sandbox_began(const struct sandbox *box)
{
	return file_exists(path_join(box->arena, box->out, BEGAN));
}

bool sandbox_read(struct arena *arena, const char *dir, const char *name, size_t limit, struct str *text,
		  struct error *err)
{
	struct stat info;
	chmod(dir, S_IRWXU);
	int fd = open(path_join(arena, dir, name), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return errno == ELOOP ? error_fail(err, "%s is a symlink", name)
				      : error_errno(err, "cannot read %s", name);
	bool ok = fstat(fd, &info) == 0 && S_ISREG(info.st_mode) && (size_t)info.st_size <= limit
			  ? file_read_fd(arena, fd, limit, text, err)
			  : error_fail(err, "%s is not a file of at most %zu KB", name, limit / KB);
	close(fd);
	return ok;
}

/* An overlay is of use only if it can make a folder anew, and we can mark a deletion in it. */
static bool try_out(struct arena *arena, const struct lab_plan *plan, const char *dir, struct error *err)
{
	const char *lower = path_join(arena, dir, "lower");
	struct sandbox box;
	if (!dir_make(path_join(arena, lower, "folder"), err) ||
	    !sandbox_make(&box, arena, plan, dir, WORDS(lower), err) ||
	    (plan->overlay && mknod(path_join(arena, box.workspace, "deleted"), S_IFCHR, 0) != 0))
		return false;
	struct proc_spec spec = sandbox_spec(&box, WORDS("/bin/sh", "-c", "rmdir folder && mkdir folder"));
	spec.timeout_ms = PROOF_MS;
	spec.max_output = MB;
	struct proc_result result = proc_run(arena, &spec);
	if (result.end == PROC_NOT_STARTED)
		return error_fail(err, "bubblewrap (bwrap) is not installed");
	return (proc_ok(&result) && sandbox_began(&box)) ||
	       error_fail(err, "bubblewrap cannot make a sandbox here: %s",
			  text_line(arena, result.err, 300));
}

bool sandbox_prove(struct arena *arena, struct lab_plan *plan, const char *scratch, struct error *err)
{
	plan->overlay = plan->isolated;
	if (!plan->isolated || try_out(arena, plan, path_join(arena, scratch, "overlay"), NULL))
		return true;
	plan->overlay = false;
	return try_out(arena, plan, path_join(arena, scratch, "copy"), err);
}
