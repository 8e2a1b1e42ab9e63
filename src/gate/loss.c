/* A deletion or discard inside the project is judged by what git could not give back. */
#include <fnmatch.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "gate/disposable.h"
#include "gate/inventory.h"
#include "gate/judge.h"
#include "records/protect.h"

#define MAX_SCOPED_INVENTORIES 1

enum worth {
	WORTHLESS, /* git or a build gives it back */
	UNSAVED,
	PRECIOUS,
};

struct loss {
	struct strings unsaved; /* from the root */
	struct strings precious; /* ignored, and made by no build; also nested repositories */
	struct strings settled; /* the same, but already refused as protected, or approved */
	struct strings exposed; /* not aimed at, but they may go as well, so they are copied */
	struct strings submodules; /* whose own files go too */
	size_t entries;
	bool holds_tracked, holds_submodule;
	bool skips_clean_files; /* they need not be looked up as protected */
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

static bool is_discarded(const struct effect *effect, const struct inventory_entry *entry,
			 const char *relative)
{
	/* What a submodule holds is judged apart. */
	if (entry->is_submodule)
		return false;
	if (effect->from_index && !effect->after_unstage && !entry->differs)
		return false;
	return entry->holding == MODIFIED || entry->unstaged ||
	       (entry->holding == UNTRACKED && same(entry->path, relative));
}

/* Where only ignored files go, a folder that is no longer ignored still loses those within it that are. */
static bool is_spared(struct arena *arena, const struct effect *effect, const struct inventory_entry *entry)
{
	return glob_list_covers(&effect->spared, entry->path) &&
	       (effect->untracked || (!entry->whole_folder &&
				      !glob_list_covers(&effect->spared, path_parent(arena, entry->path))));
}

static bool is_cleaned(struct judge *judge, const struct effect *effect, const struct inventory *inventory,
		       const char *relative, const struct inventory_entry *entry)
{
	bool is_wanted = (entry->holding == UNTRACKED && effect->untracked) ||
			 (entry->holding == IGNORED && effect->ignored);
	bool is_repository = entry->holding == UNTRACKED && entry->whole_folder;
	if (!is_wanted || (is_repository && !effect->into_repositories) ||
	    is_spared(judge->arena, effect, entry))
		return false;
	if (effect->recursive)
		return true;
	const char *dir = path_parent(judge->arena, entry->path);
	return !entry->whole_folder && (same(dir, relative) || holds_tracked_files(judge, inventory, dir));
}

static bool is_taken(struct judge *judge, const struct effect *effect, const struct inventory *inventory,
		     const char *relative, const struct inventory_entry *entry)
{
	if (effect->kind != EFFECT_DISCARD && effect->kind != EFFECT_CLEAN)
		return true;
	if (effect->pattern &&
	    fnmatch(effect->pattern, path_join(judge->arena, inventory->root, entry->path), 0) != 0)
		return false;
	return effect->kind == EFFECT_DISCARD ? is_discarded(effect, entry, relative)
					      : is_cleaned(judge, effect, inventory, relative, entry);
}

/* Whether git would take the file after all, once the earlier commands of the line have run. */
static bool is_exposed(const struct effect *effect, const struct inventory_entry *entry)
{
	if (entry->whole_folder || entry->is_submodule)
		return false;
	if (effect->kind == EFFECT_DISCARD)
		return effect->after_add && entry->holding == UNTRACKED && !disposable_always(entry->path);
	return effect->kind == EFFECT_CLEAN && effect->after_unstage && entry->holding == MODIFIED;
}

/* Placeholders aside, which keep an otherwise ignored folder in git. */
static bool holds_sources(struct judge *judge, const struct repo *repo, const char *dir)
{
	const struct inventory *inventory = inventory_for(judge, repo, dir);
	if (!inventory)
		return true;
	struct inventory_entries entries = inventory_under(judge->arena, inventory, dir);
	vec_each(entry, &entries) {
		struct str name = str_of(path_name(entry->path));
		if (entry->holding <= MODIFIED && !str_starts(name, ".") && !str_starts(name, "README"))
			return true;
	}
	return false;
}

/* A folder of sources may be called `cache` or `build` too, which says nothing of an ignored file in it. */
static bool is_output(struct judge *judge, const struct repo *repo, const struct inventory_entry *entry)
{
	const char *ignored = entry->listed_as ? entry->listed_as : entry->path;
	if (entry->holding != IGNORED || !disposable_if_ignored(ignored))
		return false;
	/* A compiler leaves files that end in .d, but a folder such as conf.d holds settings. */
	if (str_ends(str_of(ignored), ".d") && file_is_real_dir(repo_path(judge->arena, repo, ignored)))
		return disposable_if_ignored(path_parent(judge->arena, ignored));
	if (disposable_always(ignored) || disposable_if_ignored(path_name(ignored)))
		return true;
	const char *dir = path_parent(judge->arena, ignored);
	while (!same(dir, ".") && !disposable_if_ignored(path_name(dir)))
		dir = path_parent(judge->arena, dir);
	return !holds_sources(judge, repo, dir);
}

/* What the entry is worth, if it is not build output. */
static enum worth worth_of(struct judge *judge, const struct inventory_entry *entry, const char *path)
{
	struct arena *arena = judge->arena;
	if (entry->is_submodule && file_is_real_dir(path_join(arena, path, ".git")))
		return PRECIOUS;
	if (entry->holding == HELD_BY_GIT || !file_exists(path))
		return WORTHLESS;
	if (entry->holding != IGNORED)
		return entry->whole_folder ? PRECIOUS : UNSAVED;
	if (disposable_is_built(arena, path) || protect_is_lifted(judge->request->config, entry->path))
		return WORTHLESS;
	return entry->whole_folder && !dir_list(arena, path).len ? WORTHLESS : PRECIOUS;
}

/* Undoing its own change to a protected file is what an agent is asked to do, so that much may pass. */
static bool takes_protected(struct judge *judge, const struct effect *effect,
			    const struct inventory_entry *entry, const char *path)
{
	bool undoes = effect->kind == EFFECT_DISCARD || entry->holding == UNTRACKED;
	if (undoes && facts_was_clean(judge, MARK_TURN, entry->path))
		return false;
	struct protection found;
	return protect_find_changed(judge->arena, judge->request->config, entry->path, true, &found) &&
	       judge_protection(judge, path);
}

static void count_entry(struct judge *judge, const struct effect *effect, const struct repo *repo,
			const struct inventory_entry *entry, struct loss *loss)
{
	if ((entry->holding >= UNTRACKED && disposable_always(entry->path)) || is_output(judge, repo, entry))
		return;
	const char *path = repo_path(judge->arena, repo, entry->path);
	bool is_protected = (entry->holding != HELD_BY_GIT || !loss->skips_clean_files) &&
			    takes_protected(judge, effect, entry, path);
	loss->skips_clean_files |= is_protected;
	enum worth worth = effect->kind == EFFECT_MOVE ? WORTHLESS : worth_of(judge, entry, path);
	if (worth == UNSAVED)
		strings_add(judge->arena, &loss->unsaved, entry->path);
	if (worth != PRECIOUS)
		return;
	bool is_settled = is_protected || judge_is_released(judge, path);
	strings_add(judge->arena, is_settled ? &loss->settled : &loss->precious, entry->path);
	if (is_protected)
		judge_raise(judge, IRREVERSIBLE);
}

/* Files of another revision replace the untracked and ignored ones that have their names. */
static void count_arrivals(struct judge *judge, const struct effect *effect, const struct repo *repo,
			   const char *relative, struct loss *loss)
{
	struct strings paths = { 0 };
	inventory_arrivals(judge->arena, repo->root, relative, effect->revision, judge->deadline, &paths);
	vec_each(path, &paths)
		if (!disposable_always(*path) && file_exists(repo_path(judge->arena, repo, *path)))
			strings_add(judge->arena, &loss->exposed, *path);
}

/* One that is deleted and has changes counts as unsaved already; a clean one may still hold ignored files. */
static bool enters_submodule(const struct effect *effect, const struct inventory_entry *entry)
{
	return effect->kind == EFFECT_DELETE ? entry->holding == HELD_BY_GIT
					     : effect->kind == EFFECT_DISCARD && effect->into_repositories;
}

static struct loss count_loss(struct judge *judge, const struct effect *effect, const struct repo *repo,
			      const struct inventory *inventory, const char *relative)
{
	struct inventory_entries entries = inventory_under(judge->arena, inventory, relative);
	/* Another worktree goes as a whole, and the project keeps its own protected files. */
	struct loss loss = { .entries = entries.len,
			     .skips_clean_files = same(relative, ".") && effect->kind != EFFECT_DISCARD };
	bool holds_untracked = false;
	vec_each(entry, &entries) {
		loss.holds_tracked |= entry->holding <= MODIFIED;
		loss.holds_submodule |= entry->is_submodule;
		holds_untracked |= entry->holding >= UNTRACKED;
		if (entry->is_submodule && enters_submodule(effect, entry))
			strings_add(judge->arena, &loss.submodules, entry->path);
		if (is_taken(judge, effect, inventory, relative, entry))
			count_entry(judge, effect, repo, entry, &loss);
		else if (is_exposed(effect, entry))
			strings_add(judge->arena, &loss.exposed, entry->path);
	}
	if (effect->revision && holds_untracked)
		count_arrivals(judge, effect, repo, relative, &loss);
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
	bool is_one_file =
		loss->unsaved.len == 1 && same(loss->unsaved.items[0], relative) && !loss->holds_submodule;
	if (effect->kind == EFFECT_OVERWRITE || effect->work == WORK_ALL_SAVED ||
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
	judge_object(judge,
		     (struct objection){
			     IRREVERSIBLE, "lose-unsaved-work", RULE_SOURCE("loss.c"),
			     .fix = advice_for(effect),
			     .why = str_format(judge->arena, "It would destroy uncommitted work in %s.",
					       text_some(judge->arena, &judge->lost, MAX_NAMED)) });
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
	strings_add_all(judge->arena, &paths, &loss->exposed);
	vec_each(path, &paths)
		strings_add(judge->arena, &judge->decision.to_save, repo_path(judge->arena, repo, *path));
}

static void object_to_doubt(struct judge *judge, const char *why, const char *fix)
{
	judge_object(judge, (struct objection){ IRREVERSIBLE, "loss-unknown", RULE_SOURCE("loss.c"),
						.why = why, .fix = fix });
}

void judge_loss(struct judge *judge, const struct effect *effect, const struct repo *repo,
		const char *relative)
{
	struct arena *arena = judge->arena;
	const struct inventory *inventory = inventory_for(judge, repo, relative);
	if (!inventory) {
		object_to_doubt(judge, "git could not say in time what this would lose.",
				"See that `git status` works, or name fewer files.");
		return;
	}
	if (effect->work == WORK_RESTORED && effect->reach != REACH_NAMED && effect->kind != EFFECT_MOVE)
		object_to_doubt(judge,
				"It could destroy the work that this same line takes out of the stash.",
				"Run the two steps as separate commands.");
	struct loss loss = count_loss(judge, effect, repo, inventory, relative);
	ask_for_copies(judge, effect, repo, relative, &loss);
	if (loss.precious.len)
		judge_object(
			judge,
			(struct objection){
				IRREVERSIBLE, "lose-ignored-file", RULE_SOURCE("loss.c"),
				.why = str_format(
					arena,
					"It would destroy %s, which git does not keep and no known build makes.",
					text_some(judge->arena, &loss.precious, MAX_NAMED)),
				.fix = "Leave it out, or set it aside under another name with `mv`." });
	if (loss.unsaved.len && !copy_will_do(judge, effect, relative, &loss))
		object_to_loss(judge, effect, &loss.unsaved);
	vec_each(submodule, &loss.submodules)
		judge_loss_of_tree(judge, effect, repo_path(arena, repo, *submodule));
}

bool judge_loss_of_tree(struct judge *judge, const struct effect *effect, const char *root)
{
	const struct repo *tree = file_is_real_dir(root) ? repo_find(judge->arena, root) : NULL;
	if (!tree || !same(tree->root, root))
		return false;
	judge_loss(judge, effect, tree, ".");
	return true;
}

void judge_branch(struct judge *judge, const struct effect *effect, const struct repo *repo)
{
	struct arena *arena = judge->arena;
	/* A branch that the same line drops keeps nothing for this one. */
	strings_add(arena, &judge->dropped_branches, effect->name);
	long count;
	bool counted = inventory_lone_commits(arena, repo->root, &judge->dropped_branches, !effect->unsure,
					      judge->deadline, &count);
	if (counted && !count)
		return;
	const char *name = text_line(arena, str_of(effect->name), 100);
	const char *why =
		counted ? str_format(arena, "The branch %s has %s that no other branch, remote or tag has.",
				     name, text_count(arena, (size_t)count, "commit"))
			: str_format(arena, "rein cannot tell which branch %s is, or what only it holds.",
				     name);
	judge_object(
		judge,
		(struct objection){
			WRITE_DANGEROUS, "drop-unmerged-branch", RULE_SOURCE("loss.c"), .why = why,
			.fix = "Use `git branch -d`, which deletes only merged branches, or keep it under another name with `git branch -m`." });
}
