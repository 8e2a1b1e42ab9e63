#include "setup/plan.h"

#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

#define MAX_FILE_SIZE (16 * MB)

const char *plan_action_name(enum action action)
{
	static const char *const names[] = { "create", "change", "delete" };
	return names[action];
}

static const char *within_work_tree(struct arena *arena, const struct repo *repo, const char *path)
{
	const char *real = path_resolve(arena, repo_path(arena, repo, path));
	return path_inside(repo->common_dir, real) ? NULL : path_inside(repo->root, real);
}

/* A teammate's file system may take two such names for one, and lose a file at the checkout. */
static bool has_no_namesake(struct arena *arena, const char *path, struct error *err)
{
	struct strings names = dir_list(arena, path_parent(arena, path));
	vec_each(name, &names)
		if (strcasecmp(*name, path_name(path)) == 0 && !same(*name, path_name(path)))
			return error_fail(err, "%s is in its place, and must be spelt %s", *name,
					  path_name(path));
	return true;
}

bool plan_read(struct arena *arena, const struct repo *repo, const char *path, struct target *target,
	       struct error *err)
{
	*target = (struct target){ .path = within_work_tree(arena, repo, path), .text = str_of("") };
	if (!target->path)
		return error_fail(err, "it leads out of the project");
	struct error why;
	target->exists =
		file_read(arena, repo_path(arena, repo, target->path), MAX_FILE_SIZE, &target->text, &why);
	if (!target->exists && why.code == ENOENT)
		return has_no_namesake(arena, repo_path(arena, repo, target->path), err);
	if (!target->exists && why.code == EFBIG)
		return error_fail(err, "it is larger than 16 MB");
	return target->exists || error_fail(err, "it cannot be read: %s", strerror(why.code));
}

struct str plan_peek(struct arena *arena, const struct repo *repo, const char *path)
{
	struct str text;
	return file_read(arena, repo_path(arena, repo, path), MAX_FILE_SIZE, &text, NULL) ? text : str_of("");
}

void plan_write(struct plan *plan, const struct target *target, struct str content, const char *purpose)
{
	/* rein could not read such a file again, to update it or to take its part out. */
	if (content.len > MAX_FILE_SIZE)
		plan_leave(plan, target->path, "it would be larger than 16 MB", "Shorten it, and try again.");
	else if (!target->exists || !str_equal(target->text, content))
		vec_push(plan->arena, &plan->steps,
			 { target->exists ? ACTION_CHANGE : ACTION_CREATE, target->path, purpose, content });
}

void plan_delete(struct plan *plan, const char *path, const char *purpose)
{
	vec_push(plan->arena, &plan->steps, { ACTION_DELETE, path, purpose });
}

void plan_leave(struct plan *plan, const char *path, const char *why, const char *fix)
{
	vec_push(plan->arena, &plan->left,
		 { "left-alone", path, 0, str_format(plan->arena, "not changed: %s", why), fix });
}

void plan_note(struct plan *plan, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	strings_add_new(plan->arena, &plan->notes, str_vformat(plan->arena, format, args));
	va_end(args);
}

/* Where the file system has no locks, each write is still whole. */
void plan_lock(const struct repo *repo)
{
	file_lock(repo->root, NULL);
}

static bool apply_step(const struct plan *plan, const struct step *step, struct error *err)
{
	const char *path = repo_path(plan->arena, plan->repo, step->path);
	dir_sweep(path_parent(plan->arena, path));
	if (step->action != ACTION_DELETE)
		return file_replace(path, step->content, step->executable ? 0777 : 0666, err);
	return unlink(path) == 0 || errno == ENOENT || error_errno(err, "cannot delete %s", path);
}

/* In sorted order a folder comes before those in it. rmdir spares any that still holds something. */
static void remove_empty_folders(const struct plan *plan)
{
	for (size_t i = plan->folders.len; i-- > 0;) {
		const char *folder = plan->folders.items[i];
		if (!same(within_work_tree(plan->arena, plan->repo, folder), folder))
			continue;
		dir_sweep(repo_path(plan->arena, plan->repo, folder));
		rmdir(repo_path(plan->arena, plan->repo, folder));
	}
}

bool plan_apply(const struct plan *plan, struct error *err)
{
	vec_each(step, &plan->steps) {
		/* Not only at the end: the last step deletes the list of these folders. */
		if (step == &plan->steps.items[plan->steps.len - 1])
			remove_empty_folders(plan);
		if (!apply_step(plan, step, err))
			return false;
	}
	remove_empty_folders(plan);
	return true;
}
