/* A deletion or discard inside the project is judged by what git could not give back. */
#include <fnmatch.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "core/git.h"
#include "gate/disposable.h"
#include "gate/inventory.h"
#include "gate/judge.h"
#include "records/protect.h"

#define MAX_SCOPED_INVENTORIES 1

struct loss {
	struct strings unsaved; /* from the root */
	struct strings precious; /* ignored, and made by no build; also nested repositories */
	struct strings settled; /* the same, but already refused as protected, or approved */
	size_t entries;
	bool holds_tracked;
};

/* Most calls name one path, for which git is quickest; a second one pays for the whole tree once. */
static const struct inventory *inventory_for(struct judge *judge, const struct repo *repo,
					     const char *relative)
{
	size_t earlier = 0;
	vec_each(known, &judge->inventories) {
		if (same((*known)->root, repo->root) && path_inside((*known)->scope, relative))
			return *known;
		earlier += same((*known)->root, repo->root);
	}
	struct inventory *inventory = inventory_take(
		judge->arena, repo->root, earlier < MAX_SCOPED_INVENTORIES ? relative : ".", judge->deadline);
	if (inventory)
		vec_push(judge->arena, &judge->inventories, inventory);
	return inventory;
}

static bool holds_tracked_files(struct judge *judge, const struct inventory *inventory, const char *dir)
{
	struct inventory_entries entries = inventory_under(judge->arena, inventory, dir);
	vec_each(entry, &entries)
		if (entry->holding <= MODIFIED)
			return true;
	return false;
}

static bool is_taken(struct judge *judge, const struct effect *effect, const struct inventory *inventory,
		     const char *relative, const struct inventory_entry *entry)
{
	if (effect->kind != EFFECT_DISCARD && effect->kind != EFFECT_CLEAN)
		return true;
	if (effect->pattern &&
	    fnmatch(effect->pattern, path_join(judge->arena, inventory->root, entry->path), 0) != 0)
		return false;
	if (effect->kind == EFFECT_DISCARD)
		return entry->holding == MODIFIED ||
		       (entry->holding == UNTRACKED && same(entry->path, relative));
	if (!(entry->holding == UNTRACKED ? effect->untracked
					  : entry->holding == IGNORED && effect->ignored) ||
	    glob_list_covers(&effect->spared, entry->path))
		return false;
	const char *dir = path_parent(judge->arena, entry->path);
	return effect->recursive ||
	       (!entry->whole_folder && (same(dir, relative) || holds_tracked_files(judge, inventory, dir)));
}

/* A program without an extension that git ignores is what a compiler left. */
static bool is_built_program(const char *path)
{
	struct stat info;
	return !path_extension(path)[0] && lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
	       info.st_mode & S_IXUSR && info.st_size > 8 * 1024;
}

static bool is_compiled(struct arena *arena, const char *path)
{
	static const char *const pairs[][2] = {
		{ ".js", ".ts" }, { ".js", ".tsx" }, { ".d.ts", ".ts" }, { ".css", ".scss" }
	};
	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		if (str_ends(str_of(path), pairs[i][0]) &&
		    file_exists(str_format(arena, "%.*s%s", (int)(strlen(path) - strlen(pairs[i][0])), path,
					   pairs[i][1])))
			return true;
	return false;
}

static bool is_output(const struct inventory_entry *entry)
{
	return entry->holding == IGNORED &&
	       disposable_if_ignored(entry->listed_as ? entry->listed_as : entry->path);
}

static bool is_precious(struct judge *judge, const struct inventory_entry *entry, const char *path)
{
	if (entry->holding == UNTRACKED)
		return entry->whole_folder;
	if (entry->holding != IGNORED || is_output(entry) || is_built_program(path) ||
	    is_compiled(judge->arena, path) || protect_is_lifted(judge->request->config, entry->path))
		return false;
	return !entry->whole_folder || dir_list(judge->arena, path).len;
}

/* Undoing its own change to a protected file is what an agent is asked to do, so that much may pass. */
static bool takes_protected(struct judge *judge, const struct effect *effect,
			    const struct inventory_entry *entry, const char *path)
{
	bool undoes = effect->kind == EFFECT_DISCARD || entry->holding == UNTRACKED;
	if ((entry->holding >= UNTRACKED && disposable_always(entry->path)) || is_output(entry) ||
	    (undoes && facts_was_clean(judge, MARK_TURN, entry->path)))
		return false;
	struct protection found;
	return protect_find_changed(judge->arena, judge->request->config, entry->path, true, &found) &&
	       judge_protection(judge, path);
}

static struct loss count_loss(struct judge *judge, const struct effect *effect,
			      const struct inventory *inventory, const char *relative)
{
	struct arena *arena = judge->arena;
	struct inventory_entries entries = inventory_under(arena, inventory, relative);
	struct loss loss = { .entries = entries.len };
	/* Another worktree goes as a whole, and the project keeps its own protected files. */
	bool spare_clean_files = same(relative, ".") && effect->kind != EFFECT_DISCARD;
	vec_each(entry, &entries) {
		loss.holds_tracked |= entry->holding <= MODIFIED;
		if (!is_taken(judge, effect, inventory, relative, entry))
			continue;
		const char *path = path_join(arena, inventory->root, entry->path);
		bool is_protected = (!spare_clean_files || entry->holding != HELD_BY_GIT) &&
				    takes_protected(judge, effect, entry, path);
		spare_clean_files |= is_protected;
		if (entry->holding == HELD_BY_GIT || effect->kind == EFFECT_MOVE || !file_exists(path) ||
		    (entry->holding != MODIFIED && disposable_always(entry->path)))
			continue;
		if (is_precious(judge, entry, path))
			strings_add(arena,
				    is_protected || judge_is_released(judge, path) ? &loss.settled
										   : &loss.precious,
				    entry->path);
		else if (entry->holding != IGNORED &&
			 !(effect->kind == EFFECT_DISCARD && file_is_real_dir(path)))
			strings_add(arena, &loss.unsaved, entry->path);
		if (is_protected && entry->holding == IGNORED)
			judge_raise(judge, IRREVERSIBLE);
	}
	return loss;
}

static bool is_sessions_own(struct judge *judge, const struct loss *loss)
{
	vec_each(path, &loss->unsaved)
		if (!facts_was_clean(judge, MARK_START, *path))
			return false;
	return !loss->holds_tracked;
}

/* Whether the command picks these files out so plainly that a copy is guard enough. */
static bool copy_will_do(struct judge *judge, const struct effect *effect, const char *relative,
			 const struct loss *loss)
{
	bool is_one_file = loss->unsaved.len == 1 && same(loss->unsaved.items[0], relative);
	if (effect->kind == EFFECT_OVERWRITE ||
	    (effect->kind == EFFECT_DISCARD && effect->work == WORK_SAVED))
		return true;
	return effect->reach == REACH_NAMED && !same(relative, ".") &&
	       (is_one_file || is_sessions_own(judge, loss));
}

static const char *advice_for(const struct effect *effect)
{
	if (effect->kind == EFFECT_DISCARD)
		return "Keep the work with `git stash push -u`, or name each file to put back: `git restore FILE`. rein keeps a copy of those.";
	if (effect->kind == EFFECT_DROP_WORKTREE)
		return "Commit or stash the work there, then run `git worktree remove` without --force.";
	return "Name each file to delete, `rm FILE...`, and rein keeps a copy of those; or put the work away with `git stash push -u`.";
}

static void object_to_loss(struct judge *judge, const struct effect *effect, const struct strings *files)
{
	/* The targets of one glob arrive one by one, and make one objection. */
	if (judge->lost_by != judge->part.ptr)
		judge->lost = (struct strings){ 0 };
	judge->lost_by = judge->part.ptr;
	strings_add_all(judge->arena, &judge->lost, files);
	judge_object(judge, (struct objection){ IRREVERSIBLE, "lose-unsaved-work", RULE_SOURCE("loss.c"),
						.fix = advice_for(effect),
						.why = str_format(judge->arena,
								  "It would destroy uncommitted work in %s.",
								  judge_name_some(judge, &judge->lost)) });
}

static void ask_for_copies(struct judge *judge, const struct effect *effect, const struct repo *repo,
			   const char *relative, const struct loss *loss)
{
	struct strings paths = { 0 };
	strings_add_all(judge->arena, &paths, &loss->unsaved);
	strings_add_all(judge->arena, &paths, &loss->precious);
	strings_add_all(judge->arena, &paths, &loss->settled);
	/* A folder that holds nothing else is copied as it is, with its modes and its empty folders. */
	if (effect->kind == EFFECT_DELETE && paths.len && paths.len == loss->entries)
		paths = strings_of(judge->arena, WORDS(relative));
	vec_each(path, &paths)
		strings_add(judge->arena, &judge->decision.to_save, repo_path(judge->arena, repo, *path));
}

void judge_loss(struct judge *judge, const struct effect *effect, const struct repo *repo,
		const char *relative)
{
	struct arena *arena = judge->arena;
	const struct inventory *inventory = inventory_for(judge, repo, relative);
	if (!inventory ||
	    (effect->work == WORK_RESTORED && effect->reach != REACH_NAMED && effect->kind != EFFECT_MOVE)) {
		judge_object(
			judge,
			(struct objection){
				IRREVERSIBLE, "loss-unknown", RULE_SOURCE("loss.c"),
				.why = inventory
					       ? "It could destroy the work that this same line takes out of the stash."
					       : "git could not say in time what this would lose.",
				.fix = inventory ? "Run the two steps as separate commands."
						 : "See that `git status` works, or name fewer files." });
		return;
	}
	struct loss loss = count_loss(judge, effect, inventory, relative);
	ask_for_copies(judge, effect, repo, relative, &loss);
	if (loss.precious.len)
		judge_object(
			judge,
			(struct objection){
				IRREVERSIBLE, "lose-ignored-file", RULE_SOURCE("loss.c"),
				.why = str_format(
					arena,
					"It would destroy %s, which git does not keep and no known build makes.",
					judge_name_some(judge, &loss.precious)),
				.fix = "Leave it out, or set it aside under another name with `mv`." });
	if (loss.unsaved.len && !copy_will_do(judge, effect, relative, &loss))
		object_to_loss(judge, effect, &loss.unsaved);
}

void judge_branch(struct judge *judge, const struct effect *effect, const struct repo *repo)
{
	struct arena *arena = judge->arena;
	const char *count =
		git_line(arena, repo->root,
			 WORDS("rev-list", "--count", str_format(arena, "refs/heads/%s", effect->name),
			       "--not", str_format(arena, "--exclude=%s", effect->name), "--branches",
			       "--remotes", "--tags", "--"));
	if (same(count, "0"))
		return;
	const char *name = text_line(arena, str_of(effect->name), 100);
	judge_object(
		judge,
		(struct objection){
			WRITE_DANGEROUS, "drop-unmerged-branch", RULE_SOURCE("loss.c"),
			.why = count ? str_format(arena,
						  "The branch %s has commits that are nowhere else: %s.",
						  name, count)
				     : str_format(
					       arena,
					       "rein cannot tell which branch %s is, or what only it holds.",
					       name),
			.fix = "Use `git branch -d`, which deletes only merged branches, or keep it under another name with `git branch -m`." });
}
